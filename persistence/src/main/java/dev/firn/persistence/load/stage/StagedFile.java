package dev.firn.persistence.load.stage;

import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.ForeignFormat;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.CancelScope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/**
 * A file in a stage.
 *
 * @param name its path within the stage
 * @param shown its name in results and messages
 * @param identity the same for the same file, through whichever stage it is reached
 */
public record StagedFile(String name, String shown, String identity, Bytes bytes) {
    /** The file's content, in a folder or a bucket. Most methods back those of the same name in {@link StagedFile}. */
    interface Bytes {
        Path path() throws IOException;

        long size();

        Instant modified();

        long checksum() throws IOException;

        boolean hasChecksum(long checksum) throws IOException;

        String md5() throws IOException;

        boolean unchanged() throws IOException;

        void delete() throws IOException;
    }

    /** A file outside any stage. */
    public static StagedFile local(Path path) {
        String shown = path.toString();
        return Io.get(
                () -> new StagedFile(String.valueOf(path.getFileName()), shown, shown, LocalBytes.of(path)),
                e -> FileErrors.cannot("read", shown, e));
    }

    /** Where this machine can read it. */
    public Path path() {
        return read(bytes::path);
    }

    public long size() {
        return bytes.size();
    }

    public Instant modified() {
        return bytes.modified();
    }

    /** Checks for the magic bytes that end a Parquet file. */
    public boolean isParquet() {
        ByteBuffer end = ByteBuffer.allocate(5);
        try (FileChannel channel = FileChannel.open(path())) {
            channel.read(end, Math.max(0, channel.size() - end.capacity()));
        } catch (IOException e) {
            throw FileErrors.cannot("read", shown, e);
        }
        return end.get(0) < '\t' && new String(end.array(), StandardCharsets.US_ASCII).endsWith("PAR1");
    }

    /** What the file is, beneath any compression, if it is of a kind that Firn knows and does not read. */
    public Optional<ForeignFormat> foreignFormat() {
        try (InputStream packed = Files.newInputStream(path());
                InputStream in = Compression.detect(path(), name).unpack(packed)) {
            return ForeignFormat.of(in.readNBytes(ForeignFormat.START_BYTES));
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }

    /** Tells a changed file from an unchanged one. */
    public long checksum() {
        return read(bytes::checksum);
    }

    /** Also for the checksum that the same bytes have in the other kind of storage: a folder, or a bucket. */
    public boolean hasChecksum(long checksum) {
        return read(() -> bytes.hasChecksum(checksum));
    }

    public String md5() {
        return read(bytes::md5);
    }

    /** Whether the file still is as it was when listed. */
    public boolean unchanged() {
        return read(bytes::unchanged);
    }

    public void delete() {
        Io.run(bytes::delete, e -> FileErrors.cannot("remove", shown, e));
    }

    private <T> T read(Io.Call<T> reading) {
        CancelScope.current().check();
        return Io.get(reading, e -> FileErrors.cannot("read", shown, e));
    }
}
