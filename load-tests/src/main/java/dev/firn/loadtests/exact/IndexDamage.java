package dev.firn.loadtests.exact;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Harms one file among a folder's indexes: deletes it, cuts it short, or changes a byte. */
final class IndexDamage {
    private IndexDamage() {}

    static void to(Path folder, Dice dice) {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> all = Files.walk(folder)) {
            // The folder's own file is RocksDB's library, which this process has mapped.
            List<Path> files = all.filter(file -> Files.isRegularFile(file) && !folder.equals(file.getParent()))
                    .sorted()
                    .toList();
            if (!files.isEmpty()) {
                harm(dice.pick(files), dice);
            }
        } catch (IOException | UncheckedIOException e) {
            // An open index may have deleted the file itself.
            if (!(Throwables.getRootCause(e) instanceof NoSuchFileException)) {
                throw new IllegalStateException("An index could not be harmed.", e);
            }
        }
    }

    static void harm(Path file, Dice dice) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        if (bytes.length == 0 || dice.oneIn(3)) {
            Files.delete(file);
        } else if (dice.oneIn(2)) {
            Files.write(file, Arrays.copyOf(bytes, dice.below(bytes.length)));
        } else {
            int place = dice.below(bytes.length);
            bytes[place] = (byte) (bytes[place] ^ (1 << dice.below(8)));
            Files.write(file, bytes);
        }
    }
}
