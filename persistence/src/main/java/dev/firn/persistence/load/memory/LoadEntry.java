package dev.firn.persistence.load.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * One load of one file, or one TRUNCATE. Instants are epoch microseconds.
 *
 * @param stamp of its commit, or {@link LoadMemory#UNCOMMITTED}
 * @param content a file's checksum; of a TRUNCATE, the instant of the first load that it cleared
 */
public record LoadEntry(Key key, long stamp, long size, long content, long expires) {
    static final int BYTES = 6 * Long.BYTES;

    /** By key, and then the latest first. */
    static final Comparator<LoadEntry> ORDER = Comparator.comparingLong(
                    (LoadEntry entry) -> entry.key().high())
            .thenComparingLong(entry -> entry.key().low())
            .thenComparingLong(entry -> -entry.stamp());

    /** Half of a SHA-256, which no two names share. Each TRUNCATE starts a generation, in which all keys are new. */
    public record Key(long high, long low) {
        public static Key ofFile(long generation, String identity) {
            ByteBuffer hash = ByteBuffer.wrap(Hashing.sha256()
                    .newHasher()
                    .putLong(generation)
                    .putString(identity, UTF_8)
                    .hash()
                    .asBytes());
            return new Key(hash.getLong(), hash.getLong());
        }

        /** Of the TRUNCATE that ended a generation. */
        static Key ofTruncate(long generation) {
            return ofFile(generation, "");
        }
    }

    static LoadEntry readFrom(ByteBuffer in) {
        return new LoadEntry(
                new Key(in.getLong(), in.getLong()), in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }

    void writeTo(ByteBuffer out) {
        out.putLong(key.high()).putLong(key.low());
        out.putLong(stamp).putLong(size).putLong(content).putLong(expires);
    }

    LoadEntry committedAt(long commit) {
        return stamp == LoadMemory.UNCOMMITTED ? new LoadEntry(key, commit, size, content, expires) : this;
    }
}
