package dev.firn.persistence.version;

import java.util.List;

/** The change batches that have reached a consumer, as its refresh reads them. */
public interface PendingChanges {
    PendingChanges NONE = (table, after, upTo) -> List.of();

    /** The batches of a table with a version in (after, upTo], each once and in order. Any may be missing. */
    List<ChangeBatch> between(String table, long after, long upTo);
}
