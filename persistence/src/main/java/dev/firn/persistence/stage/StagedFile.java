package dev.firn.persistence.stage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A file in a stage.
 *
 * @param name its path within the stage
 * @param shown its name in results and messages
 * @param identity the same for the same file, through whichever stage it is reached
 */
public record StagedFile(String name, String shown, String identity, Path path, long size, Instant modified) {
    /** A file outside any stage. */
    public static StagedFile local(Path path) {
        String shown = path.toString();
        try {
            return new StagedFile(
                    String.valueOf(path.getFileName()),
                    shown,
                    shown,
                    path,
                    Files.size(path),
                    Files.getLastModifiedTime(path).toInstant());
        } catch (IOException e) {
            throw FileErrors.cannot("read", shown, e);
        }
    }

    /** Judges by the mark with which such a file ends. */
    public boolean isParquet() {
        ByteBuffer end = ByteBuffer.allocate(5);
        try (FileChannel channel = FileChannel.open(path)) {
            channel.read(end, Math.max(0, channel.size() - end.capacity()));
        } catch (IOException e) {
            throw FileErrors.cannot("read", shown, e);
        }
        return end.get(0) < '\t' && new String(end.array(), StandardCharsets.US_ASCII).endsWith("PAR1");
    }

    /** Tells a changed file from an unchanged one. Two unlike CRCs give 64 bits at the speed of memory. */
    public long checksum() {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(size + 1, 256 * 1024));
        try (FileChannel channel = FileChannel.open(path)) {
            while (channel.read(buffer.clear()) >= 0) {
                high.update(buffer.flip());
                low.update(buffer.rewind());
            }
        } catch (IOException e) {
            throw FileErrors.cannot("read", shown, e);
        }
        return high.getValue() << 32 | low.getValue();
    }

    public String md5() {
        try (DigestInputStream in =
                new DigestInputStream(Files.newInputStream(path), MessageDigest.getInstance("MD5"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (IOException e) {
            throw FileErrors.cannot("read", shown, e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has MD5", e);
        }
    }

    /** Whether the file still is as it was when listed. */
    public boolean unchanged() {
        try {
            return Files.size(path) == size
                    && Files.getLastModifiedTime(path).toInstant().equals(modified);
        } catch (IOException e) {
            return false;
        }
    }

    public void delete() {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw FileErrors.cannot("remove", shown, e);
        }
    }
}
