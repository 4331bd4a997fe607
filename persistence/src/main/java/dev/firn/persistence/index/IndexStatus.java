package dev.firn.persistence.index;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One index of this node, as monitoring shows it.
 *
 * @param reason why it was refused
 * @param lookups the keys that it was asked for
 * @param scans the lookups that it could have spared a scan, and did not
 */
public record IndexStatus(
        String table,
        int part,
        String key,
        List<String> columns,
        State state,
        @Nullable String reason,
        long rows,
        long bytes,
        long lookups,
        long rowsFound,
        long scans) {

    public enum State {
        /** Scans are counting towards its build. */
        WANTED,
        BUILDING,
        READY,
        REFUSED
    }
}
