package dev.firn.persistence.store;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Immutable files that every node reaches. A file is named by the path at which this node writes and reads it, which is
 * the file itself in a folder, and a cached copy where the store is remote.
 */
public interface Store {
    /** Makes a file written here durable and visible to all nodes. For a folder, it syncs the names of its entries. */
    void keep(Path written) throws IOException;

    /** Keeps the files at their paths until the returned action is run. A file that the store lacks is left missing. */
    Runnable borrow(List<Path> files) throws IOException;

    /** Replaces this node's copy of a file with the original, and says whether there are two. */
    default boolean fetchAgain(Path file) throws IOException {
        return false;
    }

    /** Reads a file where it is durable, and leaves the cache alone. */
    default InputStream openOriginal(Path file) throws IOException {
        return Files.newInputStream(file);
    }

    /**
     * Has the next {@link #borrow} of the files check them, even if an earlier one has. Call it before their bytes are
     * copied, since damage would pass for sound under a new checksum.
     */
    default void distrust(List<Path> files) {}

    /** Tells whoever listens of damage that a reader has met, and gives the error to throw. */
    default SqlException report(Damage damage) {
        return damage.error();
    }

    /** Reports a file as {@link Damage#LOST} or {@link Damage#CHANGED}. */
    default SqlException damaged(Path file, String state) {
        return report(Damage.ofFile(file, state));
    }

    /** When a file was written, where it is durable. */
    default Instant modified(Path file) throws IOException {
        return Files.getLastModifiedTime(file).toInstant();
    }

    /** The names of the entries of a folder; none if it is missing. */
    List<String> list(Path folder) throws IOException;

    /** Every file beneath a folder, at any depth. */
    List<Path> walk(Path folder) throws IOException;

    /** Gives a durable file a second name, which is deleted independently. Call {@link #keep} on its folder afterwards. */
    void share(Path file, Path name) throws IOException;

    /** Deletes a file, if it is there. */
    void delete(Path file) throws IOException;

    /** Deletes a folder with all that is in it, if it is there. */
    void drop(Path folder) throws IOException;

    /** A small file's content; none if it is missing. */
    default Optional<byte[]> read(Path file) throws IOException {
        Runnable giveBack = borrow(List.of(file));
        try {
            return Optional.of(Files.readAllBytes(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } finally {
            giveBack.run();
        }
    }

    /** The content of a small file whose loss is damage. */
    default byte[] require(Path file) throws IOException {
        return read(file).orElseThrow(() -> damaged(file, Damage.LOST));
    }

    /** Writes a small file and keeps it. Readers see all of it or none. */
    default void write(Path file, byte[] content) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        FolderStore.createSynced(folder);
        Path draft = folder.resolve(FolderStore.UNFINISHED + UUID.randomUUID());
        try {
            Files.write(draft, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        keep(file);
        keep(folder);
    }
}
