package dev.firn.persistence.load.stage;

import com.google.common.base.Suppliers;
import com.google.common.io.CountingOutputStream;
import dev.firn.persistence.store.FileChecksum;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * What the stored name of a file in an internal stage says: {@code FILE/WRITTEN-SIZE-MD5.cCRC.staged}. The names of a
 * file's versions sort by age.
 *
 * @param file its name within the stage
 * @param written epoch microseconds
 */
public record StagedVersion(String file, long written, long size, String md5, int crc) {
    private static final String WITNESS = ".listed";
    private static final Pattern NAME =
            Pattern.compile("(?s)(.+)/(\\d{18})-(\\d{1,18})-([0-9a-f]{32})\\.c[0-9a-f]{8}\\.staged");

    public static Optional<StagedVersion> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new StagedVersion(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        parts.group(4),
                        FileChecksum.in(name.substring(parts.start(2))).orElseThrow()))
                : Optional.empty();
    }

    /** The version that a witness stands for, if the name is that of a witness. */
    public static Optional<StagedVersion> witnessedBy(String name) {
        return name.endsWith(WITNESS) ? parse(name.substring(0, name.length() - WITNESS.length())) : Optional.empty();
    }

    /** The path of an empty file that is written after it and deleted before it, so that its loss does not pass for a REMOVE. */
    public String witness() {
        return name() + WITNESS;
    }

    /** Its path within the stage. */
    public String name() {
        String plain = String.format(Locale.ROOT, "%018d-%d-%s.staged", written, size, md5);
        return file + "/" + FileChecksum.named(plain, crc);
    }

    /** What a table remembers of the content. */
    public long checksum() {
        return LocalBytes.ofTag(md5);
    }

    /** Learns what a version's name needs from the content that passes through it. */
    public static final class Digest {
        private final MessageDigest md5 = LocalBytes.newMd5();
        private final CRC32C crc = new CRC32C();
        private final Supplier<String> tag =
                Suppliers.memoize(() -> HexFormat.of().formatHex(md5.digest()));
        private CountingOutputStream counted = new CountingOutputStream(OutputStream.nullOutputStream());

        public OutputStream of(OutputStream out) {
            counted = new CountingOutputStream(out);
            return new CheckedOutputStream(new DigestOutputStream(counted, md5), crc);
        }

        public StagedVersion version(String file, long written) {
            return new StagedVersion(file, written, counted.getCount(), tag.get(), (int) crc.getValue());
        }
    }
}
