package dev.firn.persistence.version;

import java.util.List;

/**
 * Edits that took effect together. Its bytes are what the journal stores and what consumers' inboxes get.
 *
 * @param sequence counts every commit of the table, from 1
 * @param version the version that it made, or left in place if no edit is visible
 * @param stamp its commit stamp, or a refresh's data timestamp
 * @param firstPosition where the positions of its rows start
 */
public record Commit(long sequence, long version, long stamp, long firstPosition, List<Edit> edits) {
    public static Commit decode(byte[] bytes) {
        return StoredCbor.decode(bytes, Commit.class);
    }

    public byte[] encode() {
        return StoredCbor.encode(this);
    }

    public EditTotals totals() {
        return EditTotals.of(edits);
    }
}
