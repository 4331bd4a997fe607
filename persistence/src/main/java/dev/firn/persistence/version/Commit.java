package dev.firn.persistence.version;

import java.util.List;

/**
 * Edits that took effect together.
 *
 * @param sequence counts every commit of the table, from 1
 * @param version the version that it made, or left in place if no edit is visible
 * @param stamp its commit stamp, or a refresh's data timestamp
 */
public record Commit(long sequence, long version, long stamp, List<Edit> edits) {
    public boolean visible() {
        return edits.stream().anyMatch(Edit::visible);
    }
}
