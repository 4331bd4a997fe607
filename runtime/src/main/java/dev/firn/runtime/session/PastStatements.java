package dev.firn.runtime.session;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session's latest statements, for LAST_QUERY_ID, RESULT_SCAN and time travel to a statement. */
public final class PastStatements {
    public static final int MAX_STATEMENTS = 1000;
    /** Older results are forgotten once so many cells are held. The latest is always kept. */
    private static final long MAX_CELLS = 1_000_000;

    /**
     * A statement that has ended.
     *
     * @param result none if it failed, or if the result is no longer held
     * @param stamp of its commit, or else of its start
     */
    public record Past(String queryId, @Nullable Rows result, long stamp) {}

    private final List<Past> latest = new ArrayList<>();
    private long forgotten;
    private long cells;

    void add(Past statement) {
        if (latest.size() == MAX_STATEMENTS) {
            cells -= cells(latest.remove(0));
            forgotten++;
        }
        cells += cells(statement);
        for (int i = 0; i < latest.size() && cells > MAX_CELLS; i++) {
            Past old = latest.get(i);
            cells -= cells(latest.set(i, new Past(old.queryId(), null, old.stamp())));
        }
        latest.add(statement);
    }

    private static long cells(Past statement) {
        Rows rows = statement.result();
        return rows == null ? 0 : (long) rows.values().size() * rows.columns().size();
    }

    /** Counts from 1 for the session's first statement, or from -1 for its last. */
    public Optional<Past> at(long place) {
        long index = place < 0 ? latest.size() + place : place - 1 - forgotten;
        return index >= 0 && index < latest.size() ? Optional.of(latest.get((int) index)) : Optional.empty();
    }

    public Optional<Past> byId(String queryId) {
        return latest.stream()
                .filter(past -> past.queryId().equalsIgnoreCase(queryId))
                .findFirst();
    }
}
