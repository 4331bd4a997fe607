package dev.firn.persistence.load.stage;

import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.thread.CancellableInput;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PUT: copies local files into a stage. */
public final class Uploads {
    /** A file that was put, or passed over because the stage already has one of its name. */
    public record Upload(
            StagedFile source,
            Compression sourceCompression,
            StagedFile target,
            Compression targetCompression,
            boolean skipped) {}

    private Uploads() {}

    /** The last segment of the URL may have the wildcards * and ?, unless a file has exactly that name. */
    public static List<StagedFile> sources(String url) {
        Path path = FileUrls.path(url);
        Path folder = Objects.requireNonNullElse(path.getParent(), path);
        String wanted = String.valueOf(path.getFileName());
        String regex = wanted.chars()
                .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(String.valueOf((char) c)))
                .collect(Collectors.joining());
        try (Stream<Path> entries = Files.isRegularFile(path)
                ? Stream.of(path)
                : Files.list(folder)
                        .filter(entry -> Pattern.matches(
                                regex,
                                CancelScope.current()
                                        .checking(entry.getFileName().toString())))) {
            List<StagedFile> files = new ArrayList<>();
            for (Path entry : entries.filter(Files::isRegularFile).sorted().toList()) {
                files.add(StagedFile.local(entry));
            }
            if (files.isEmpty()) {
                throw new SqlException(
                        ErrorCode.NOT_FOUND,
                        "No file matches '" + url + "'. For a folder's files, end the URL with /*.");
            }
            return files;
        } catch (IOException e) {
            throw FileErrors.cannot("list", folder, e);
        }
    }

    /** The files that lie in a folder. */
    public static List<StagedFile> allIn(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().map(StagedFile::local).toList();
        } catch (IOException e) {
            throw FileErrors.cannot("list", folder, e);
        }
    }

    public static Upload put(StagedFile source, StageLocation folder, boolean compress, boolean overwrite) {
        Compression found = Io.get(
                () -> Compression.detect(source.path(), source.name()),
                e -> FileErrors.cannot("read", source.shown(), e));
        Compression added =
                compress && found == Compression.NONE && !source.isParquet() ? Compression.GZIP : Compression.NONE;
        StageLocation place = folder.under(source.name() + added.extension());
        Optional<StagedFile> kept = place.exact().filter(existing -> !overwrite);
        StagedFile target = kept.orElseGet(() -> place.write(out -> {
            try (OutputStream packed = added.pack(out)) {
                CancellableInput.copy(source.path(), packed);
            }
        }));
        return new Upload(source, found, target, added == Compression.NONE ? found : added, kept.isPresent());
    }
}
