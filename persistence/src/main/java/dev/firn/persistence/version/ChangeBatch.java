package dev.firn.persistence.version;

import org.jspecify.annotations.Nullable;

/**
 * A commit that made a version, as a table pushes it to its consumers.
 *
 * @param commit the bytes of the {@link Commit}, as the journal has them; none if they are too many
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record ChangeBatch(String table, long version, byte @Nullable [] commit) {
    public static final int MAX_BYTES = Edit.MAX_RECORD_BYTES + (64 << 10);

    public static ChangeBatch of(String table, long version, byte[] commit) {
        return new ChangeBatch(table, version, commit.length <= MAX_BYTES ? commit : null);
    }
}
