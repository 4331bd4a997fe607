package dev.firn.persistence.stage;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** A file on this machine, as it was when listed. */
record LocalBytes(Path path, long size, Instant modified) implements StagedFile.Bytes {
    static LocalBytes of(Path path) throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        return new LocalBytes(path, file.size(), file.lastModifiedTime().toInstant());
    }

    /** Two unlike CRCs give 64 bits at the speed of memory. */
    @Override
    public long checksum() throws IOException {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(size + 1, 256 * 1024));
        try (FileChannel channel = FileChannel.open(path)) {
            while (channel.read(buffer.clear()) >= 0) {
                high.update(buffer.flip());
                low.update(buffer.rewind());
            }
        }
        return high.getValue() << 32 | low.getValue();
    }

    @Override
    public long checksumElsewhere() throws IOException {
        return ofTag(md5());
    }

    /** A bucket's checksum comes from its tag, which for a file put in one piece is the MD5. */
    static long ofTag(String tag) {
        return Hashing.sha256().hashString(tag, StandardCharsets.UTF_8).asLong();
    }

    @Override
    public String md5() throws IOException {
        try (DigestInputStream in =
                new DigestInputStream(Files.newInputStream(path), MessageDigest.getInstance("MD5"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has MD5", e);
        }
    }

    @Override
    public boolean unchanged() {
        try {
            return equals(of(path));
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void delete() throws IOException {
        Files.deleteIfExists(path);
    }
}
