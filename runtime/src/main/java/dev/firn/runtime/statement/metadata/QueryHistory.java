package dev.firn.runtime.statement.metadata;

import dev.firn.actors.protocol.QueryRecord;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.StatementMetrics;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** QUERY_HISTORY, and its forms for one session, user or warehouse. */
public final class QueryHistory {
    private static final Duration WINDOW = Duration.ofDays(7);
    private static final long SILENCE = 2 * TimeUnit.MICROSECONDS.convert(StatementMetrics.HEARTBEAT);
    private static final Problem LOST =
            new Problem(ErrorCode.UNAVAILABLE, "The statement's node stopped before its end was recorded.", null);

    private QueryHistory() {}

    public static void register(Handlers handlers) {
        add(handlers, VirtualTable.QUERY_HISTORY, arguments -> query -> true);
        add(handlers, VirtualTable.QUERY_HISTORY_BY_SESSION, arguments -> {
            Long session = arguments.given().get("SESSION_ID") instanceof BigDecimal id
                    ? id.longValue()
                    : arguments.context().session().id();
            return query -> session.equals(query.origin().session());
        });
        add(handlers, VirtualTable.QUERY_HISTORY_BY_USER, arguments -> {
            String user = arguments.text("USER_NAME").orElse(arguments.context().user());
            return query -> query.origin().user().equalsIgnoreCase(user);
        });
        add(handlers, VirtualTable.QUERY_HISTORY_BY_WAREHOUSE, arguments -> {
            String warehouse = arguments
                    .text("WAREHOUSE_NAME")
                    .orElse(arguments.context().session().warehouse());
            return query -> query.warehouse().equalsIgnoreCase(warehouse);
        });
    }

    private static void add(
            Handlers handlers, VirtualTable table, Function<MonitoringArguments, Predicate<QueryRecord>> selection) {
        handlers.virtualTable(table.name(), (context, given) -> {
            MonitoringArguments arguments = new MonitoringArguments(context, given);
            Rows.Builder rows = new Rows.Builder(table.columns());
            RowLimit limit = arguments.historyLimit();
            limit.cut(table, find(arguments, selection.apply(arguments).and(visible(arguments)), limit.toRead()))
                    .forEach(query -> add(rows, query, context.startedAt()));
            return rows.build();
        });
    }

    /** A user's own, those that ran unattended under one of the caller's roles, and those of a monitored warehouse. */
    private static Predicate<QueryRecord> visible(MonitoringArguments arguments) {
        String user = arguments.context().user();
        boolean all = arguments.coversAccount()
                || arguments.context().catalog().rights().allows(Privilege.IMPORTED);
        return query -> {
            QueryRecord.Origin origin = query.origin();
            boolean own = origin.user().equals(QueryRecord.SYSTEM)
                    ? arguments.hasRole(origin.role())
                    : origin.user().equals(user);
            return arguments.isOwnAccount(origin.account())
                    && (all
                            || own
                            || Optional.ofNullable(query.effort())
                                    .map(QueryRecord.Effort::compute)
                                    .filter(slot -> arguments.monitors(slot.warehouseId()))
                                    .isPresent());
        };
    }

    private static List<QueryRecord> find(MonitoringArguments arguments, Predicate<QueryRecord> selected, int limit) {
        Optional<Long> end = arguments.instant("END_TIME_RANGE_END");
        long start = arguments.instant("END_TIME_RANGE_START").orElse(arguments.startBefore(end, WINDOW));

        Set<String> seen = new HashSet<>();
        // Only the last report of a statement counts.
        Predicate<QueryRecord> wanted = query -> {
            arguments.context().cancellation().check();
            return selected.test(query)
                    && seen.add(query.id())
                    && query.at() >= start
                    && query.at() <= end.orElse(Long.MAX_VALUE);
        };
        return Stream.of(QueryRecord.STATEMENTS, QueryRecord.REFRESHES)
                .flatMap(log -> arguments.context().node().histories().read(log, start, wanted, limit).stream())
                .sorted(Comparator.comparingLong(QueryRecord::at).reversed())
                .limit(limit)
                .toList();
    }

    private static void add(Rows.Builder rows, QueryRecord query, long now) {
        Optional<QueryRecord.Effort> effort = Optional.ofNullable(query.effort());
        Optional<QueryRecord.Compute> compute = effort.map(QueryRecord.Effort::compute);
        Optional<QueryRecord.RowCounts> counts = effort.map(QueryRecord.Effort::rows);
        boolean running = effort.isEmpty() && now - query.at() < SILENCE;
        Problem problem = effort.isEmpty() && !running ? LOST : query.problem();
        long elapsed = Math.max(0, (running ? now : query.at()) - query.startedAt());
        QueryRecord.Origin origin = query.origin();
        rows.add(
                query.id(),
                query.text(),
                origin.database(),
                origin.schema(),
                query.type(),
                origin.session(),
                origin.user(),
                origin.role(),
                compute.map(QueryRecord.Compute::warehouseId).orElse(null),
                query.warehouse(),
                compute.map(QueryRecord.Compute::size).orElse(null),
                compute.isPresent() ? "STANDARD" : null,
                compute.map(QueryRecord.Compute::cluster).orElse(null),
                origin.tag(),
                running ? "RUNNING" : problem == null ? "SUCCESS" : "FAIL",
                problem == null ? null : problem.code().number(),
                problem == null ? null : problem.text(),
                query.startedAt(),
                running ? null : query.at(),
                elapsed / 1000,
                effort.map(QueryRecord.Effort::bytesRead).orElse(null),
                effort.map(QueryRecord.Effort::bytesWritten).orElse(null),
                counts.map(QueryRecord.RowCounts::produced).orElse(null),
                counts.map(QueryRecord.RowCounts::inserted).orElse(null),
                counts.map(QueryRecord.RowCounts::updated).orElse(null),
                counts.map(QueryRecord.RowCounts::deleted).orElse(null),
                effort.map(QueryRecord.Effort::filesRead).orElse(null),
                null,
                null,
                effort.map(took -> Math.max(
                                        0,
                                        elapsed - took.queuedMicros() - took.blockedMicros() - took.executionMicros())
                                / 1000)
                        .orElse(null),
                effort.map(took -> took.executionMicros() / 1000).orElse(null),
                0,
                effort.map(took -> took.queuedMicros() / 1000).orElse(null),
                effort.map(took -> took.blockedMicros() / 1000).orElse(null),
                0.0,
                origin.transaction());
    }
}
