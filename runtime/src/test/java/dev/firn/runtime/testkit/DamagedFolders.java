package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.io.MoreFiles;
import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.frontend.cli.backup.CheckCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** Copies data folders, harms their files, and runs commands on them. */
final class DamagedFolders {
    private DamagedFolders() {}

    /** All that is stored. Ids are random, so the files are sorted by kind and size, which a seed can rely on. */
    static List<Path> files(Path folder) throws IOException {
        return new FolderStore()
                .walk(folder).stream()
                        .filter(file -> !folder.relativize(file).toString().matches("local/.*|lock|.*-shm"))
                        .sorted(Comparator.comparing(MoreFiles::getFileExtension)
                                .thenComparingLong(file -> file.toFile().length()))
                        .toList();
    }

    /** Of a Firn that is idle, this is what {@code kill -9} would leave. */
    static Path copy(Path from, Path to) throws IOException {
        for (Path file : files(from)) {
            Path copy = to.resolve(from.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
        return to;
    }

    /** As a disk would, which leaves the modification time alone. */
    static void flip(Path file, int bit) throws IOException {
        FileTime modified = Files.getLastModifiedTime(file);
        byte[] bytes = Files.readAllBytes(file);
        bytes[bit / 8] ^= (byte) (1 << (bit % 8));
        Files.setLastModifiedTime(Files.write(file, bytes), modified);
    }

    /** Why {@code firn check} exits with 1, if it does. */
    static Optional<String> check(Path folder) {
        return failure(new CheckCommand(), "--data", folder.toString());
    }

    static Optional<String> failure(Subcommand command, String... arguments) {
        new CommandLine(command).setOut(new PrintWriter(new StringWriter())).parseArgs(arguments);
        Throwable failure = catchThrowable(() -> assertThat(command.call()).isZero());
        if (failure != null) {
            assertThat(failure).isInstanceOf(SqlException.class);
        }
        return Optional.ofNullable(failure).map(Throwable::getMessage);
    }
}
