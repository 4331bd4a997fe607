package dev.firn.runtime.session;

import dev.firn.persistence.arrow.Spool;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session's latest statements, for LAST_QUERY_ID, RESULT_SCAN and time travel to a statement. */
public final class PastStatements {
    public static final int MAX_STATEMENTS = 1000;
    /** Older results are let go once so many cells are held. The latest is always held. */
    private static final long MAX_CELLS = 1_000_000;

    private static final long MAX_BYTES = 64 << 20;

    /**
     * A statement that has ended.
     *
     * @param result none if it failed, or if the result is no longer held
     * @param stamp of its commit, or else of its start
     */
    public record Past(String queryId, @Nullable Rows result, long stamp) {}

    private final List<Past> latest = new ArrayList<>();
    private long forgotten;
    /** The place of the oldest whose result is held. */
    private int firstHeld;

    private long cells;
    private long bytes;

    void add(Past statement) {
        if (latest.size() == MAX_STATEMENTS) {
            if (firstHeld == 0) {
                letGo();
            }
            latest.remove(0);
            firstHeld--;
            forgotten++;
        }
        latest.add(statement);
        spool(statement).ifPresent(Spool::hold);
        count(statement, 1);
        while (firstHeld < latest.size() - 1 && (cells > MAX_CELLS || bytes > MAX_BYTES)) {
            letGo();
        }
    }

    /** A result on disk costs nothing more while its reader has it open, and can be scanned until then. */
    private void letGo() {
        Past old = latest.get(firstHeld);
        count(old, -1);
        spool(old).ifPresent(Spool::close);
        Rows kept = spool(old)
                .filter(Spool::onDisk)
                .map(spool -> new Rows(spool.columns(), spool.values()))
                .orElse(null);
        latest.set(firstHeld++, new Past(old.queryId(), kept, old.stamp()));
    }

    void clear() {
        while (firstHeld < latest.size()) {
            letGo();
        }
    }

    private void count(Past statement, int sign) {
        Rows rows = statement.result();
        if (rows != null) {
            cells += (long) sign * rows.values().size() * rows.columns().size();
            bytes += sign * rows.spool().map(Spool::bytes).orElse(0L);
        }
    }

    private static Optional<Spool> spool(Past statement) {
        return Optional.ofNullable(statement.result()).flatMap(Rows::spool);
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
