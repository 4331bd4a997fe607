package dev.firn.runtime.session;

import com.google.common.collect.MapMaker;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session's latest statements, for LAST_QUERY_ID, RESULT_SCAN and time travel to a statement. */
public final class PastStatements {
    private static final int MAX_STATEMENTS = 1000;
    private static final long MAX_DISK = 64 << 20;

    /** So many asynchronous statements can wait for their results to be collected. */
    public static final int MAX_AWAITED = 10_000;

    private static final long MAX_AWAITED_DISK = 8L << 30;

    /**
     * A statement that has ended.
     *
     * @param stamp of its commit, or else of its start
     */
    public record Past(String queryId, long stamp) {}

    private final List<Past> latest = new ArrayList<>();
    private long forgotten;

    // Three budgets, so that a loop's own statements cannot push out the result that it is going through.
    private final ResultCache recent = new ResultCache(MAX_STATEMENTS, MAX_DISK);
    private final ResultCache scanned = new ResultCache(MAX_STATEMENTS, MAX_DISK);
    private final ResultCache awaited = new ResultCache(MAX_AWAITED, MAX_AWAITED_DISK);

    /** A result on disk costs nothing more while its reader has it open, and can be scanned until then. */
    private final Map<String, Spool> open = new MapMaker().weakValues().makeMap();

    /** Remembers a statement. It has no result if it failed. */
    public void add(String queryId, @Nullable Rows result, long stamp) {
        if (latest.size() == MAX_STATEMENTS) {
            latest.remove(0);
            forgotten++;
        }
        latest.add(new Past(queryId, stamp));
        if (result != null) {
            recent.put(queryId, result);
            result.spool().filter(spool -> spool.diskBytes() > 0).ifPresent(spool -> open.put(queryId, spool));
        }
    }

    /** Keeps a result that was just made until it is scanned, which is how drivers collect an asynchronous one. */
    public void keepUntilScanned(String queryId) {
        recent.get(queryId).ifPresent(rows -> awaited.put(queryId, rows));
    }

    /** The result, if it is still there. The caller must close its spool, if it has one. */
    public Optional<Rows> scan(String queryId) {
        String id = queryId.toLowerCase(Locale.ROOT);
        Optional<Rows> result = recent.get(id)
                .or(() -> scanned.get(id))
                .or(() -> awaited.get(id))
                .or(() -> Optional.ofNullable(open.get(id)).map(spool -> new Rows(spool.columns(), spool.values())))
                .filter(rows -> rows.spool().map(Spool::hold).orElse(true));
        result.ifPresent(rows -> scanned.put(id, rows));
        awaited.remove(id);
        return result;
    }

    void clear() {
        List.of(recent, scanned, awaited).forEach(ResultCache::clear);
    }

    /** Counts from 1 for the session's first statement, or from -1 for its last. */
    public Optional<Past> at(long place) {
        long index = place < 0 ? latest.size() + place : place - 1 - forgotten;
        return index >= 0 && index < latest.size() ? Optional.of(latest.get((int) index)) : Optional.empty();
    }

    public Optional<Past> byId(String queryId) {
        return Lists.find(latest, past -> past.queryId().equalsIgnoreCase(queryId));
    }
}
