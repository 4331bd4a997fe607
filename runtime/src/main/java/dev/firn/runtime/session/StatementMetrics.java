package dev.firn.runtime.session;

import dev.firn.actors.client.Warehouses;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.protocol.QueryRecord;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.WarehouseSettings;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.runtime.transaction.Transaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one statement waits for and does, on its way into the query history. */
public final class StatementMetrics {
    /** A statement that has run for a second is reported so often, so that one whose node has died can be told. */
    public static final Duration HEARTBEAT = Duration.ofSeconds(30);

    private static final String UNKNOWN_TYPE = "UNKNOWN";

    private final Session session;
    private final String queryId;
    private final String sql;
    private final long startedAt;
    private final ReadCounter reads = new ReadCounter();

    private final String warehouse;
    private volatile QueryRecord.Origin origin;
    private volatile String type = UNKNOWN_TYPE;
    private QueryRecord.@Nullable Compute compute;
    private long queuedMicros;
    private long blockedMicros;
    private long executionMicros;
    private long bytesWritten;
    private int executing;
    private boolean cut;
    private boolean ended;
    private volatile @Nullable CompletableFuture<Boolean> heartbeat;

    StatementMetrics(Session session, String queryId, String sql, long startedAt) {
        this.session = session;
        this.queryId = queryId;
        this.sql = sql;
        this.startedAt = startedAt;
        warehouse = session.scope().warehouse();
        origin = origin("", session.identity().role());
    }

    private QueryRecord.Origin origin(String user, String role) {
        return new QueryRecord.Origin(
                session.identity().account(),
                user,
                role,
                session.id(),
                session.scope().database().orElse(null),
                session.scope().schema().orElse(null),
                HistoryLog.clip(session.parameters().get(SessionParameters.Parameter.QUERY_TAG), 2000),
                session.transaction().map(Transaction::id).orElse(null));
    }

    void begin(String user, String role) {
        origin = origin(user, role);
        reportAfter(Duration.ofSeconds(1));
    }

    private void reportAfter(Duration wait) {
        CompletableFuture<Boolean> due =
                new CompletableFuture<Boolean>().completeOnTimeout(true, wait.toMillis(), TimeUnit.MILLISECONDS);
        heartbeat = due;
        var unused = due.thenRun(this::reportRunning);
    }

    /** Never behind the report of the end, since the last one counts. */
    private synchronized void reportRunning() {
        if (!ended) {
            report(null, null);
            reportAfter(HEARTBEAT);
        }
    }

    /** The first statement that runs gives the whole its type. */
    public void runs(String queryType) {
        if (type.equals(UNKNOWN_TYPE)) {
            type = queryType;
        }
    }

    public Warehouses.Slot queued(CatalogObject on, Supplier<Warehouses.Slot> wait) {
        Warehouses.Slot slot = timed(wait, micros -> queuedMicros += micros);
        compute = new QueryRecord.Compute(on.id(), WarehouseSettings.of(on).size(), slot.cluster());
        return slot;
    }

    public void blocked(Runnable wait) {
        timed(
                () -> {
                    wait.run();
                    return true;
                },
                micros -> blockedMicros += micros);
    }

    /** Work of the executor, or refreshes that the statement waits for. It may be nested. */
    public <T> T executing(Supplier<T> work) {
        executing++;
        return timed(work, micros -> executionMicros += --executing == 0 ? micros : 0);
    }

    private static <T> T timed(Supplier<T> work, LongConsumer micros) {
        long start = System.nanoTime();
        try {
            return work.get();
        } finally {
            micros.accept((System.nanoTime() - start) / 1000);
        }
    }

    /** Notes that a monitoring function or view gave only some of its rows. */
    public void noteCut() {
        cut = true;
    }

    public boolean wasCut() {
        return cut;
    }

    public ReadCounter reads() {
        return reads;
    }

    public void wrote(List<Edit> edits) {
        bytesWritten += edits.stream().mapToLong(written -> written.bytes()).sum();
    }

    /** The statement has given a result, or has failed. */
    synchronized void end(@Nullable Rows result, @Nullable Problem problem) {
        ended = true;
        Optional.ofNullable(heartbeat).ifPresent(due -> due.complete(false));
        report(
                result == null && problem == null
                        ? new Problem(ErrorCode.INTERNAL, "Firn failed unexpectedly.", null)
                        : problem,
                new QueryRecord.Effort(
                        compute,
                        queuedMicros,
                        blockedMicros,
                        executionMicros,
                        reads.files(),
                        reads.bytes(),
                        bytesWritten,
                        counts(result)));
    }

    private QueryRecord.RowCounts counts(@Nullable Rows result) {
        if (result == null || type.equals("SELECT")) {
            return new QueryRecord.RowCounts(
                    result == null ? 0 : result.values().size(), 0, 0, 0);
        }
        return new QueryRecord.RowCounts(
                result.values().size(),
                sum(result, "number of rows inserted") + sum(result, "rows_loaded"),
                sum(result, "number of rows updated"),
                sum(result, "number of rows deleted"));
    }

    /** Over the columns whose names begin so: an INSERT into several tables has one for each. */
    private static long sum(Rows result, String name) {
        long sum = 0;
        for (int place = 0; place < result.columns().size(); place++) {
            if (result.columns().get(place).name().startsWith(name)) {
                for (List<@Nullable Object> row : result.values()) {
                    sum += row.get(place) instanceof BigDecimal count ? count.longValue() : 0;
                }
            }
        }
        return sum;
    }

    private void report(@Nullable Problem problem, QueryRecord.@Nullable Effort effort) {
        if (!session.isRecorded()) {
            return;
        }

        session.node()
                .histories()
                .add(
                        QueryRecord.STATEMENTS,
                        new QueryRecord(
                                queryId,
                                HistoryLog.clip(sql),
                                type,
                                origin,
                                warehouse,
                                startedAt,
                                session.node().now(),
                                problem == null
                                        ? null
                                        : new Problem(problem.code(), Problems.shorten(problem.text()), null),
                                effort));
    }
}
