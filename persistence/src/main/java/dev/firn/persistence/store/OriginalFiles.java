package dev.firn.persistence.store;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** A store as a check reads it: past every cache, and without reporting what it finds. */
public record OriginalFiles(Store store, Path root) implements ForwardingStore {
    /** What reading a whole file has shown. */
    public record Verdict(long bytes, boolean lost, Optional<Damage> damage) {}

    /** Reads a file, and compares it with its checksum if it has one. It throws if the store cannot be reached. */
    public Verdict inspect(Path file) {
        CRC32C crc = new CRC32C();
        try (InputStream in = new CheckedInputStream(store.openOriginal(file), crc)) {
            byte[] buffer = new byte[64 << 10];
            long bytes = 0;
            for (int read = 0; read >= 0; read = in.read(buffer)) {
                CancelScope.current().check();
                bytes += read;
            }
            return new Verdict(
                    bytes,
                    false,
                    matches(file, (int) crc.getValue())
                            ? Optional.empty()
                            : Optional.of(Damage.ofFile(root, file, Damage.CHANGED)));
        } catch (NoSuchFileException e) {
            return new Verdict(0, true, Optional.of(Damage.ofFile(root, file, Damage.LOST)));
        } catch (IOException e) {
            throw Io.failure(e, "Cannot read " + file + ": " + e.getMessage());
        }
    }

    @Override
    public Optional<byte[]> read(Path file) throws IOException {
        try (InputStream in = store.openOriginal(file)) {
            byte[] content = in.readAllBytes();
            if (!matches(file, FileChecksum.of(content))) {
                throw damaged(file, Damage.CHANGED);
            }
            return Optional.of(content);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private static boolean matches(Path file, int checksum) {
        return FileChecksum.in(String.valueOf(file.getFileName())).orElse(checksum) == checksum;
    }

    @Override
    public SqlException damaged(Path file, String state) {
        return Damage.ofFile(root, file, state).error();
    }
}
