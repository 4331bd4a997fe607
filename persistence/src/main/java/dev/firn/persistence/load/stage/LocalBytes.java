package dev.firn.persistence.load.stage;

import com.google.common.hash.Hashing;
import dev.firn.persistence.thread.CancellableInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A file on this machine, as it was when listed.
 *
 * @param inode tells it from another file that is moved into its place
 */
record LocalBytes(
        Path path, long size, Instant modified, @Nullable Object inode) implements StagedFile.Bytes {
    static LocalBytes of(Path path) throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        return new LocalBytes(path, file.size(), file.lastModifiedTime().toInstant(), file.fileKey());
    }

    /** The same file, once it has been renamed. */
    LocalBytes at(Path renamed) {
        return new LocalBytes(renamed, size, modified, inode);
    }

    @Override
    public long checksum() throws IOException {
        return Checksums.SHARED.of(path);
    }

    @Override
    public boolean hasChecksum(long checksum) throws IOException {
        return checksum() == checksum || ofTag(md5()) == checksum;
    }

    /** A bucket's checksum comes from its tag, which for a file put in one piece is the MD5. */
    static long ofTag(String tag) {
        return Hashing.sha256().hashString(tag, StandardCharsets.UTF_8).asLong();
    }

    @Override
    public String md5() throws IOException {
        try (DigestInputStream in = new DigestInputStream(CancellableInput.open(path), newMd5())) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        }
    }

    static MessageDigest newMd5() {
        try {
            return MessageDigest.getInstance("MD5");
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
