package dev.firn.persistence.store;

import dev.firn.planner.error.CancelScope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The CRC32C that a stored file has in its name, as in {@code name.c1a2b3c4d.parquet}. Whatever refers to a file thus
 * vouches for its bytes, and any copy of the store can be checked without knowing what its files mean.
 */
public final class FileChecksum {
    private static final Pattern NAME = Pattern.compile(".*\\.c([0-9a-f]{8})\\.[a-z]+");
    private static final int BUFFER_BYTES = 256 << 10;

    private FileChecksum() {}

    /** The name under which to store the content, given a plain one such as {@code name.manifest}. */
    public static String named(String plain, byte[] content) {
        return named(plain, of(content));
    }

    public static String named(String plain, int checksum) {
        int dot = plain.lastIndexOf('.');
        return plain.substring(0, dot) + ".c" + HexFormat.of().toHexDigits(checksum) + plain.substring(dot);
    }

    /** Renames a file that has just been written, and gives its new path. */
    public static Path seal(Path written) throws IOException {
        return Files.move(
                written, written.resolveSibling(named(written.getFileName().toString(), of(written))));
    }

    /** The checksum that a name has, if it has one. */
    public static OptionalInt in(String name) {
        Matcher matcher = NAME.matcher(name);
        return matcher.matches() ? OptionalInt.of(HexFormat.fromHexDigits(matcher.group(1))) : OptionalInt.empty();
    }

    public static int of(byte[] content) {
        CRC32C crc = new CRC32C();
        crc.update(content);
        return (int) crc.getValue();
    }

    public static int of(Path file) throws IOException {
        CRC32C crc = new CRC32C();
        try (FileChannel in = FileChannel.open(file)) {
            ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, in.size() + 1));
            while (in.read(buffer.clear()) >= 0) {
                CancelScope.current().check();
                crc.update(buffer.flip());
            }
        }
        return (int) crc.getValue();
    }
}
