package dev.firn.runtime.statement.dynamic;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.Action;
import dev.firn.actors.protocol.RefreshRecord.Work;
import dev.firn.persistence.version.ExecutorUse;
import dev.firn.persistence.version.IndexUse;
import dev.firn.persistence.version.RefreshOutcome.Statistics;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import dev.firn.runtime.statement.metadata.RowLimit;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** DYNAMIC_TABLE_REFRESH_HISTORY. An instance is one row. */
public final class RefreshRows {
    /** How far a data timestamp can be ahead of the clock of the node that refreshes to it. */
    private static final long SKEW = 60 * Micros.PER_SECOND;

    private record Entry(ObservedTable table, RefreshRecord refresh) {
        /** A refresh that is still running counts as the newest. */
        long endedAt() {
            return Objects.requireNonNullElse(refresh.endedAt(), Long.MAX_VALUE);
        }
    }

    private final MonitoringArguments arguments;
    private final OperationContext context;
    private final ObservedTable table;
    private final RefreshRecord refresh;
    /** Those of its table, newest first. */
    private final List<GraphChange> changes;

    private RefreshRows(MonitoringArguments arguments, Entry entry, Map<String, List<GraphChange>> allChanges) {
        this.arguments = arguments;
        context = arguments.context();
        table = entry.table();
        refresh = entry.refresh();
        changes = allChanges.getOrDefault(table.object().id(), List.of());
    }

    static Rows rows(Node node, OperationContext context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        RowLimit limit = arguments.historyLimit();
        List<Entry> entries =
                limit.cut(VirtualTable.DYNAMIC_TABLE_REFRESH_HISTORY, newest(node, arguments, limit.toRead()));
        Map<String, List<GraphChange>> changes =
                GraphHistory.changes(node, context, context.startedAt(), Lists.map(entries, Entry::table));
        return columns().rows(Lists.map(entries, entry -> new RefreshRows(arguments, entry, changes)));
    }

    /** Reads the most recently active tables first, and skips entries too old to be among the newest. */
    private static List<Entry> newest(Node node, MonitoringArguments arguments, int limit) {
        OperationContext context = arguments.context();

        Optional<Long> end = arguments.instant("DATA_TIMESTAMP_END").or(() -> arguments.instant("DATE_RANGE_END"));
        long start = arguments
                .instant("DATA_TIMESTAMP_START")
                .or(() -> arguments.instant("DATE_RANGE_START"))
                .orElse(arguments.startBefore(end, Duration.ofDays(1)));
        boolean errorsOnly = arguments.flag("ERROR_ONLY");
        Predicate<RefreshRecord> wanted = refresh -> refresh.dataTimestamp() >= start
                && refresh.dataTimestamp() <= end.orElse(Long.MAX_VALUE)
                && (!errorsOnly
                        || refresh.state() == RefreshRecord.State.FAILED
                        || refresh.state() == RefreshRecord.State.CANCELLED);
        List<ObservedTable> tables = new ArrayList<>(ObservedTable.all(
                node,
                context,
                Lists.filter(MonitoredTables.named(arguments), table -> arguments.monitors(table.id()))));
        tables.sort(Comparator.comparingLong(table -> -table.status().newestEntry()));
        Comparator<Entry> byEnd = Comparator.comparingLong(Entry::endedAt);
        PriorityQueue<Entry> kept = new PriorityQueue<>(byEnd);
        for (ObservedTable table : tables) {
            context.progress().cancellation().check();
            long since = kept.size() < limit ? start - SKEW : kept.element().endedAt();
            if (table.status().newestEntry() >= since || table.status().executing() != null) {
                node.dynamicTables()
                        .history(table.object().id(), table.status(), since, wanted, limit)
                        .forEach(refresh -> kept.add(new Entry(table, refresh)));
            }
            while (kept.size() > limit) {
                kept.remove();
            }
        }
        return kept.stream().sorted(byEnd.reversed()).toList();
    }

    public static Columns<RefreshRows> columns() {
        return new Columns<RefreshRows>()
                .text("NAME", row -> row.table.object().name())
                .text("SCHEMA_NAME", row -> row.table.schema())
                .text("DATABASE_NAME", row -> row.table.database())
                .text("STATE", row -> row.refresh.state())
                .text("STATE_CODE", row -> MonitoredTables.code(row.refresh))
                .text("STATE_MESSAGE", row -> MonitoredTables.message(row.arguments, row.refresh))
                .text("QUERY_ID", row -> row.refresh.queryId())
                .time("DATA_TIMESTAMP", row -> row.refresh.dataTimestamp())
                .time("REFRESH_START_TIME", row -> row.refresh.startedAt())
                .time("REFRESH_END_TIME", row -> row.refresh.endedAt())
                .time("COMPLETION_TARGET", RefreshRows::completionTarget)
                .text("QUALIFIED_NAME", row -> Name.spell(row.table.path()))
                .add(
                        "LAST_COMPLETED_DEPENDENCY",
                        SqlType.OBJECT,
                        row -> row.work()
                                .map(work -> work.waits().lastInput())
                                .map(row::lastDependency)
                                .orElse(null))
                .add("STATISTICS", SqlType.OBJECT, row -> statistics(row.refresh))
                .text("REFRESH_ACTION", row -> row.refresh.action())
                .text("REINIT_REASON", row -> row.refresh.action() == Action.REINITIALIZE ? row.refresh.reason() : null)
                .text("REFRESH_TRIGGER", row -> row.refresh.trigger())
                .integer("TARGET_LAG_SEC", row -> row.refresh.lagSeconds(), Math::ceil)
                .add("GRAPH_HISTORY_VALID_FROM", SqlType.TIMESTAMP_NTZ, RefreshRows::validFrom)
                .add(
                        "INPUTS_WITH_CHANGED_DATA",
                        SqlType.ARRAY,
                        row -> row.work().map(row::changedInputs).orElse(null))
                .text("TABLE_NAME", row -> row.table.object().name())
                .text("REFRESH_MODE", row -> row.table.mode())
                .text("REFRESH_REASON", RefreshRows::reason)
                .text("SCHEDULING_STATE", row -> row.table.state())
                .integer("ROWS_INSERTED", row -> row.work().map(Work::inserted).orElse(0L))
                .integer("ROWS_DELETED", row -> row.work().map(Work::deleted).orElse(0L))
                .integer("BATCHES_FROM_INBOX", row -> row.read(Statistics::batchesFromInbox))
                .integer("BATCHES_FROM_VERSIONS", row -> row.read(Statistics::batchesFromVersions))
                .integer("FILES_READ", row -> row.read(Statistics::filesRead))
                .integer("ROWS_READ", row -> row.read(Statistics::rowsRead))
                .integer(
                        "BYTES_WRITTEN",
                        row -> row.work().map(Work::bytesWritten).orElse(0L))
                .text("WAREHOUSE_NAME", row -> row.work().map(Work::warehouse).orElse(null))
                .seconds("LAG_BEFORE_SEC", row -> row.lagAtEnd(row.refresh.lagOrigin()))
                .seconds("LAG_AFTER_SEC", row -> row.lagAtEnd(row.reached()))
                .text("ID", row -> row.table.object().id())
                .text("SCHEMA_ID", row -> row.table.object().parent())
                .text("DATABASE_ID", RefreshRows::databaseId)
                .text("WIDTH", row -> row.work().map(Work::width).orElse(null))
                .integer("TARGET_LAG_MS", row -> row.refresh.lagSeconds(), TargetLag::millis)
                .text(
                        "EXECUTOR",
                        row -> row.executors().map(ExecutorUse::executor).orElse(null))
                .integer(
                        "DUCKDB_STATEMENTS",
                        row -> row.executors()
                                .map(use -> (long) use.statements())
                                .orElse(null))
                .text(
                        "DUCKDB_REASON",
                        row -> row.executors()
                                .map(use -> Strings.emptyToNull(String.join(", ", use.reasons())))
                                .orElse(null))
                .add(
                        "INDEXES",
                        SqlType.ARRAY,
                        row -> row.executors().map(row::indexes).orElse(null));
    }

    private Object indexes(ExecutorUse executors) {
        ArrayNode indexes = VariantCells.array();
        for (IndexUse use : executors.indexes()) {
            if (use.table().equals(table.object().id()) || arguments.monitors(use.table())) {
                indexes.addObject()
                        .put("table", MonitoredTables.name(arguments, use.table()))
                        .put("part", use.part())
                        .put("key", use.key())
                        .put("bytes", use.bytes())
                        .put("lookups", use.lookups())
                        .put("rowsFound", use.rowsFound());
            }
        }
        return VariantCells.cell(indexes);
    }

    private Optional<Work> work() {
        return Optional.ofNullable(refresh.work());
    }

    private Optional<ExecutorUse> executors() {
        return work().map(done -> done.reads().executors());
    }

    private long read(Function<Statistics, Long> count) {
        return work().map(Work::reads).map(count).orElse(0L);
    }

    private @Nullable Long completionTarget() {
        Long previous = refresh.lagOrigin();
        Double lag = refresh.lagSeconds();
        return previous == null || lag == null ? null : previous + Math.round(lag * Micros.PER_SECOND);
    }

    /** What the table's lag counts from once the refresh has ended. */
    private @Nullable Long reached() {
        return refresh.state() == RefreshRecord.State.SUCCEEDED
                ? Long.valueOf(refresh.dataTimestamp())
                : refresh.lagOrigin();
    }

    private @Nullable Double lagAtEnd(@Nullable Long dataTimestamp) {
        Long end = refresh.endedAt();
        return dataTimestamp == null || end == null ? null : Math.max(0, end - dataTimestamp) / 1e6;
    }

    private @Nullable String databaseId() {
        return context.catalog()
                .byId(table.object().parent())
                .map(CatalogObject::parent)
                .orElse(null);
    }

    private LocalDateTime validFrom() {
        long from = changes.stream()
                .mapToLong(GraphChange::at)
                .filter(at -> at <= refresh.startedAt())
                .findFirst()
                .orElse(table.object().createdOn());
        return LocalDateTime.ofInstant(
                Micros.toInstant(from), context.settings().zone());
    }

    private @Nullable String reason() {
        if (refresh.reason() != null || refresh.action() == null) {
            return refresh.reason();
        }
        if (refresh.work() == null) {
            return "No input had changed.";
        }
        List<String> changed =
                Lists.map(refresh.work().changedInputs(), input -> MonitoredTables.name(arguments, input.input()));
        return changed.isEmpty()
                ? "No input had changed: only the clock, or the table's definition."
                : "Applied the changes of " + String.join(", ", changed) + ".";
    }

    private Object lastDependency(String input) {
        return VariantCells.cell(VariantCells.object()
                .put("qualified_name", MonitoredTables.name(arguments, input))
                .put("data_timestamp", Micros.toInstant(refresh.dataTimestamp()).toString()));
    }

    private Object changedInputs(Work work) {
        ArrayNode inputs = VariantCells.array();
        for (RefreshRecord.ChangedInput changed : work.changedInputs()) {
            ObjectNode input = inputs.addObject().put("name", MonitoredTables.name(arguments, changed.input()));
            context.catalog()
                    .byId(changed.input())
                    .ifPresent(found -> input.put("kind", found.kind().name()));
            if (changed.inserted() != null) {
                input.putObject("statistics")
                        .put("numRegisteredRows", changed.inserted())
                        .put("numUnregisteredRows", changed.deleted());
            }
        }
        return VariantCells.cell(inputs);
    }

    private static Object statistics(RefreshRecord refresh) {
        Work work = refresh.work();
        ObjectNode json = VariantCells.object();
        if (refresh.state() == RefreshRecord.State.SUCCEEDED) {
            json.put("numInsertedRows", work == null ? 0 : work.inserted())
                    .put("numDeletedRows", work == null ? 0 : work.deleted())
                    .put("numCopiedRows", 0);
        }
        // One that did not run spent its time finding out about its inputs.
        long whole = Math.max(0, Objects.requireNonNullElse(refresh.endedAt(), 0L) - refresh.startedAt());
        RefreshRecord.Waits waits = work == null ? new RefreshRecord.Waits(0, whole, null, 0) : work.waits();
        return VariantCells.cell(json.put("compilationTimeMs", waits.compilationMicros() / 1000)
                .put("inputWaitTimeMs", waits.inputMicros() / 1000)
                .put("queuedTimeMs", waits.queuedMicros() / 1000)
                .put("executionTimeMs", work == null ? 0 : work.executionMicros() / 1000));
    }
}
