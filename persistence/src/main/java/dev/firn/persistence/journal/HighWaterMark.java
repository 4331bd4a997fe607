package dev.firn.persistence.journal;

import dev.firn.persistence.store.Io;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file with the number of SQLite's last synced commit. SQLite takes a log that is cut or damaged for one that a crash
 * left unfinished, and drops its end in silence; a database that is behind this number shows that. The file is written
 * after the sync and never synced itself, so a crash can leave it behind the database or torn, but not ahead.
 */
final class HighWaterMark implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HighWaterMark.class);
    private static final int FORMAT = 1;
    private static final int BYTES = 16;

    private final Path file;
    private @Nullable RandomAccessFile out;

    HighWaterMark(Path database) {
        file = database.resolveSibling("high-water");
    }

    Path file() {
        return file;
    }

    /** The number; 0 if the file is missing or torn. */
    long read() throws IOException {
        byte[] bytes = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
        long number = bytes.length == BYTES ? ByteBuffer.wrap(bytes).getLong(Integer.BYTES) : 0;
        return Arrays.equals(bytes, encode(number)) ? number : 0;
    }

    /** The commit is durable whatever happens here, so a failure is no reason to fail it. */
    void write(long number) {
        try {
            if (out == null) {
                out = new RandomAccessFile(file.toFile(), "rw");
                out.setLength(BYTES);
            }
            out.getChannel().write(ByteBuffer.wrap(encode(number)), 0);
        } catch (IOException e) {
            LOG.debug("Cannot write {}", file, e);
        }
    }

    private static byte[] encode(long number) {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES).putInt(FORMAT).putLong(number);
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, bytes.position());
        return bytes.putInt((int) crc.getValue()).array();
    }

    @Override
    public void close() {
        if (out != null) {
            Io.run(out::close, UncheckedIOException::new);
        }
    }
}
