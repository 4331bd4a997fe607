package dev.firn.runtime.statement.metadata;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.QueryRecord;
import dev.firn.actors.protocol.QueryRecord.Compute;
import dev.firn.actors.protocol.QueryRecord.Effort;
import dev.firn.actors.protocol.QueryRecord.RowCounts;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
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
import org.jspecify.annotations.Nullable;

/** QUERY_HISTORY, and its forms for one session, user or warehouse. */
public record QueryHistory(Node node, QueryExecutor queries) {
    private static final Duration WINDOW = Duration.ofDays(7);
    private static final long SILENCE = 2 * TimeUnit.MICROSECONDS.convert(StatementMetrics.HEARTBEAT);
    private static final Problem LOST =
            new Problem(ErrorCode.UNAVAILABLE, "The statement's node stopped before its end was recorded.", null);

    public void register() {
        add(VirtualTable.QUERY_HISTORY, arguments -> query -> true);
        add(VirtualTable.QUERY_HISTORY_BY_SESSION, arguments -> {
            Long session = arguments.given().get("SESSION_ID") instanceof BigDecimal id
                    ? id.longValue()
                    : arguments.context().session().id();
            return query -> session.equals(query.origin().session());
        });
        add(VirtualTable.QUERY_HISTORY_BY_USER, arguments -> {
            String user = arguments
                    .text("USER_NAME")
                    .orElse(arguments.context().view().user());
            return query -> query.origin().user().equalsIgnoreCase(user);
        });
        add(VirtualTable.QUERY_HISTORY_BY_WAREHOUSE, arguments -> {
            String warehouse = arguments
                    .text("WAREHOUSE_NAME")
                    .orElse(arguments.context().session().scope().warehouse());
            return query -> query.warehouse().equalsIgnoreCase(warehouse);
        });
    }

    private void add(VirtualTable table, Function<MonitoringArguments, Predicate<QueryRecord>> selection) {
        queries.functions().virtualTable(table, (context, given) -> {
            MonitoringArguments arguments = new MonitoringArguments(context, given);

            RowLimit limit = arguments.historyLimit();
            List<QueryRecord> found =
                    find(arguments, selection.apply(arguments).and(visible(arguments)), limit.toRead());
            return columns().rows(Lists.map(limit.cut(table, found), query -> new Row(query, context.startedAt())));
        });
    }

    /**
     * A caller sees its own statements, background ones that ran under one of its roles, and those of warehouses it
     * monitors.
     */
    private static Predicate<QueryRecord> visible(MonitoringArguments arguments) {
        String user = arguments.context().view().user();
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
                                    .map(Effort::compute)
                                    .filter(slot -> arguments.monitors(slot.warehouseId()))
                                    .isPresent());
        };
    }

    private List<QueryRecord> find(MonitoringArguments arguments, Predicate<QueryRecord> selected, int limit) {
        Optional<Long> end = arguments.instant("END_TIME_RANGE_END");
        long start = arguments.instant("END_TIME_RANGE_START").orElse(arguments.startBefore(end, WINDOW));

        Set<String> seen = new HashSet<>();
        // Only the last report of a statement counts.
        Predicate<QueryRecord> wanted = query -> {
            arguments.context().progress().cancellation().check();
            return selected.test(query)
                    && seen.add(query.id())
                    && query.at() >= start
                    && query.at() <= end.orElse(Long.MAX_VALUE);
        };
        return Stream.of(QueryRecord.STATEMENTS, QueryRecord.REFRESHES)
                .flatMap(log -> node.histories().read(log, start, wanted, limit).stream())
                .sorted(Comparator.comparingLong(QueryRecord::at).reversed())
                .limit(limit)
                .toList();
    }

    /** A statement as it stands at one instant. Its effort is recorded when it ends. */
    public record Row(QueryRecord query, long now) {
        boolean running() {
            return query.effort() == null && now - query.at() < SILENCE;
        }

        @Nullable
        Problem problem() {
            return query.effort() == null && !running() ? LOST : query.problem();
        }

        long elapsed() {
            return Math.max(0, (running() ? now : query.at()) - query.startedAt());
        }

        @Nullable
        Effort effort() {
            return query.effort();
        }

        @Nullable
        Compute compute() {
            return query.effort() == null ? null : query.effort().compute();
        }

        @Nullable
        RowCounts counts() {
            return query.effort() == null ? null : query.effort().rows();
        }

        @Nullable
        Long compilationMicros() {
            Effort took = query.effort();
            return took == null
                    ? null
                    : Math.max(0, elapsed() - took.queuedMicros() - took.blockedMicros() - took.executionMicros());
        }
    }

    public static Columns<Row> columns() {
        return new Columns<Row>()
                .text("QUERY_ID", row -> row.query.id())
                .text("QUERY_TEXT", row -> row.query.text())
                .text("DATABASE_NAME", row -> row.query.origin().database())
                .text("SCHEMA_NAME", row -> row.query.origin().schema())
                .text("QUERY_TYPE", row -> row.query.type())
                .integer("SESSION_ID", row -> row.query.origin().session())
                .text("USER_NAME", row -> row.query.origin().user())
                .text("ROLE_NAME", row -> row.query.origin().role())
                .text("WAREHOUSE_ID", Row::compute, Compute::warehouseId)
                .text("WAREHOUSE_NAME", row -> row.query.warehouse())
                .text("WAREHOUSE_SIZE", Row::compute, Compute::size)
                .text("WAREHOUSE_TYPE", Row::compute, compute -> "STANDARD")
                .integer("CLUSTER_NUMBER", Row::compute, Compute::cluster)
                .text("QUERY_TAG", row -> row.query.origin().tag())
                .text("EXECUTION_STATUS", row -> row.running() ? "RUNNING" : row.problem() == null ? "SUCCESS" : "FAIL")
                .text("ERROR_CODE", Row::problem, problem -> problem.code().number())
                .text("ERROR_MESSAGE", Row::problem, Problem::text)
                .time("START_TIME", row -> row.query.startedAt())
                .time("END_TIME", row -> row.running() ? null : row.query.at())
                .integer("TOTAL_ELAPSED_TIME", row -> row.elapsed() / 1000)
                .integer("BYTES_SCANNED", Row::effort, Effort::bytesRead)
                .integer("BYTES_WRITTEN", Row::effort, Effort::bytesWritten)
                .integer("ROWS_PRODUCED", Row::counts, RowCounts::produced)
                .integer("ROWS_INSERTED", Row::counts, RowCounts::inserted)
                .integer("ROWS_UPDATED", Row::counts, RowCounts::updated)
                .integer("ROWS_DELETED", Row::counts, RowCounts::deleted)
                .integer("PARTITIONS_SCANNED", Row::effort, Effort::filesRead)
                .integer("PARTITIONS_TOTAL", row -> null)
                .integer("BYTES_SPILLED_TO_LOCAL_STORAGE", row -> null)
                .integer("COMPILATION_TIME", Row::compilationMicros, micros -> micros / 1000)
                .integer("EXECUTION_TIME", Row::effort, took -> took.executionMicros() / 1000)
                .integer("QUEUED_PROVISIONING_TIME", row -> 0)
                .integer("QUEUED_OVERLOAD_TIME", Row::effort, took -> took.queuedMicros() / 1000)
                .integer("TRANSACTION_BLOCKED_TIME", Row::effort, took -> took.blockedMicros() / 1000)
                .decimal("CREDITS_USED_CLOUD_SERVICES", row -> 0.0)
                .text("TRANSACTION_ID", row -> row.query.origin().transaction());
    }
}
