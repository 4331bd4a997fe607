package dev.firn.actors.protocol;

import dev.firn.planner.error.Problem;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One row of the query history: a statement, or a refresh that ran on a warehouse.
 *
 * @param warehouse the name of the current one, also if no slot was taken
 * @param at when it ended, or was last seen running
 * @param effort none while it runs
 */
public record QueryRecord(
        String id,
        String text,
        String type,
        Origin origin,
        String warehouse,
        long startedAt,
        long at,
        @Nullable Problem problem,
        @Nullable Effort effort) {
    public static final HistoryLog<QueryRecord> STATEMENTS =
            new HistoryLog<>("statements", 1, QueryRecord.class, Duration.ofDays(365));

    /** A log of its own, so that busy dynamic tables do not push users' statements out of the history. */
    public static final HistoryLog<QueryRecord> REFRESHES =
            new HistoryLog<>("refreshes", 1, QueryRecord.class, Duration.ofDays(365));

    /** The user of refreshes, and of all else that runs with an owner's rights alone. */
    public static final String SYSTEM = "SYSTEM";

    /** Who ran it, and where. A refresh has no session. */
    public record Origin(
            String account,
            String user,
            String role,
            @Nullable Long session,
            @Nullable String database,
            @Nullable String schema,
            String tag,
            @Nullable String transaction) {}

    /** The slot that it ran in. */
    public record Compute(String warehouseId, String size, int cluster) {}

    /** Rows returned and changed. */
    public record RowCounts(long produced, long inserted, long updated, long deleted) {}

    /** What it took. Compilation is the rest of the elapsed time. */
    public record Effort(
            @Nullable Compute compute,
            long queuedMicros,
            long blockedMicros,
            long executionMicros,
            long filesRead,
            long bytesRead,
            long bytesWritten,
            RowCounts rows) {}
}
