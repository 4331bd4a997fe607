package dev.firn.persistence.journal;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import org.jspecify.annotations.Nullable;

/**
 * An event, or a snapshot of the state after one.
 *
 * @param sequence counts an actor's events from 1
 * @param format says what the payload is, and in which version
 * @param commit what an event brings along to be stored with it. Reads leave it out
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record JournalEntry(
        long sequence,
        String format,
        byte[] payload,
        @Nullable StoredCommit commit) {
    public JournalEntry(long sequence, String format, byte[] payload) {
        this(sequence, format, payload, null);
    }

    /** The refusal of an entry whose format this release does not have. */
    public static SqlException unknown(String format) {
        return new SqlException(
                ErrorCode.STORAGE,
                "The journal has an entry in the format " + format
                        + ", which this Firn cannot read. Use the newer Firn that wrote it.");
    }
}
