package dev.firn.runtime.statement.dynamic;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Lags;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import dev.firn.runtime.statement.metadata.RowLimit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** DYNAMIC_TABLES, as a function and as a view. */
public final class TableStates {
    /** The order of the rows: what needs attention comes first. */
    private static final List<RefreshRecord.State> URGENCY = List.of(
            RefreshRecord.State.FAILED,
            RefreshRecord.State.UPSTREAM_FAILED,
            RefreshRecord.State.SUCCEEDED,
            RefreshRecord.State.CANCELLED);

    private static final int MAX_MEASURED_REFRESHES = 1_000_000;

    /** Only its name is shown of a table that the caller may not monitor. */
    public record Row(List<String> path, @Nullable Measured measured) {}

    /** A table with its measured lags. {@code againstTarget} is null if they were measured under another target lag. */
    record Measured(
            TableStates states,
            ObservedTable table,
            long now,
            Lags.@Nullable Day lag,
            Lags.@Nullable Day againstTarget) {
        DynamicTableStatus status() {
            return table.status();
        }

        @Nullable
        Double lagSeconds() {
            Long reached = status().dataTimestamp();
            return reached == null ? null : Math.max(0, now - Math.max(reached, status().idleUntil())) / 1e6;
        }
    }

    private final Node node;
    private final OperationContext context;
    private final MonitoringArguments arguments;
    private final Dependencies graph;

    private TableStates(Node node, MonitoringArguments arguments) {
        this.node = node;
        this.arguments = arguments;
        context = arguments.context();
        graph = new Dependencies(node, context);
    }

    static Rows rows(Node node, OperationContext context, Map<String, Object> given) {
        TableStates states = new TableStates(node, new MonitoringArguments(context, given));
        return columns().rows(Lists.map(states.chosen(), table -> new Row(table.path(), states.measure(table))));
    }

    private List<ObservedTable> chosen() {
        List<CatalogObject> tables = MonitoredTables.named(arguments);
        Optional<RowLimit> limit = arguments.resultLimit();
        if (arguments.flag("INCLUDE_CONNECTED")) {
            if (arguments.text("NAME").isEmpty() || limit.isPresent()) {
                throw MonitoringArguments.invalid("INCLUDE_CONNECTED needs NAME, and excludes RESULT_LIMIT.");
            }
            Set<String> connected = graph.connected(Lists.map(tables, CatalogObject::id));
            tables = Lists.filter(MonitoredTables.all(arguments), table -> connected.contains(table.id()));
        }
        List<ObservedTable> found = ObservedTable.all(node, context, tables).stream()
                .sorted(Comparator.comparingInt(
                        table -> Optional.ofNullable(table.status().last())
                                .map(last -> URGENCY.indexOf(last.state()))
                                .orElse(URGENCY.size())))
                .toList();
        return limit.map(given -> given.cut(VirtualTable.DYNAMIC_TABLES, found)).orElse(found);
    }

    private @Nullable Measured measure(ObservedTable table) {
        if (!arguments.monitors(table.object().id())) {
            return null;
        }
        long now = node.now();
        Lags lags = arguments
                .instant("REFRESH_DATA_TIMESTAMP_START")
                .map(start -> lagsSince(table, start))
                .orElse(table.status().lags());
        Lags.Day lag = lags.total(now, table.status().idleUntil()).orElse(null);
        Double target = table.definition().lagSeconds();
        return new Measured(this, table, now, lag, target != null && target.equals(lags.targetSeconds()) ? lag : null);
    }

    public static Columns<Row> columns() {
        Columns<Lags.Day> againstTarget = new Columns<Lags.Day>()
                .seconds("TIME_ABOVE_TARGET_LAG_SEC", Lags.Day::above)
                .decimal("TIME_WITHIN_TARGET_LAG_RATIO", Lags.Day::shareWithinTarget);
        Columns<Measured> measures = new Columns<Measured>()
                .integer("TARGET_LAG_SEC", row -> row.states.lagSeconds(row.table), Math::ceil)
                .text(
                        "TARGET_LAG_TYPE",
                        row -> row.table.definition(),
                        table -> TargetLag.type(table.lagSeconds(), table.isScheduled()))
                .add("SCHEDULING_STATE", SqlType.OBJECT, row -> row.states.schedulingState(row.status()))
                .from(Measured::lag, MonitoredTables.lags())
                .from(Measured::againstTarget, againstTarget)
                .time("LATEST_DATA_TIMESTAMP", row -> row.status().dataTimestamp())
                .text("LAST_COMPLETED_REFRESH_STATE", row -> row.status().last(), RefreshRecord::state)
                .text("LAST_COMPLETED_REFRESH_STATE_CODE", row -> row.status().last(), MonitoredTables::code)
                .text(
                        "LAST_COMPLETED_REFRESH_STATE_MESSAGE",
                        row -> row.states.message(row.status().last()))
                .text("EXECUTING_REFRESH_QUERY_ID", row -> row.status().executing(), RefreshRecord::queryId)
                .add("RECOMMENDATIONS", SqlType.OBJECT, row -> row.states.recommendations(row.table))
                .text("TABLE_NAME", row -> row.table.object().name())
                .text("TABLE_SCHEMA", row -> row.table.schema())
                .text("TABLE_CATALOG", row -> row.table.database())
                .text("TARGET_LAG", row -> row.table.targetLag())
                .time("DATA_TIMESTAMP", row -> row.status().dataTimestamp())
                .text("REFRESH_MODE", row -> row.table.mode())
                .text("STATE", row -> row.table.state())
                .time("LAST_REFRESH", row -> row.status().last(), RefreshRecord::endedAt)
                .time("SCHEDULED_TIME", row -> row.status().nextTick())
                .seconds("LAG_SEC", Measured::lagSeconds)
                .text("WAREHOUSE", row -> row.table.definition().warehouse())
                .integer("ROW_COUNT", row -> row.status().rows())
                .integer("BYTES", row -> row.status().bytes())
                .text("ID", row -> row.table.object().id())
                .integer("TARGET_LAG_MS", row -> row.states.lagSeconds(row.table), TargetLag::millis);
        return MonitoredTables.names(Row::path).from(Row::measured, measures);
    }

    private @Nullable Double lagSeconds(ObservedTable table) {
        return graph.lagSeconds(table.object().id()).orElse(null);
    }

    private Object schedulingState(DynamicTableStatus status) {
        return MonitoredTables.schedulingState(arguments, status.suspension(), status.lastResumedAt());
    }

    private @Nullable String message(@Nullable RefreshRecord last) {
        return last == null ? null : MonitoredTables.message(arguments, last);
    }

    private Lags lagsSince(ObservedTable table, long start) {
        List<RefreshRecord> refreshes = node.dynamicTables()
                .history(
                        table.object().id(),
                        table.status(),
                        0,
                        refresh -> refresh.dataTimestamp() >= start,
                        MAX_MEASURED_REFRESHES);
        if (refreshes.size() == MAX_MEASURED_REFRESHES) {
            context.notice("Lags are measured over a table's newest " + MAX_MEASURED_REFRESHES + " refreshes.");
        }
        Lags lags = Lags.NONE;
        for (int i = refreshes.size() - 1; i >= 0; i--) {
            lags = lags.plus(refreshes.get(i));
        }
        return lags;
    }

    private @Nullable Object recommendations(ObservedTable table) {
        DynamicTableDefinition definition = table.definition();
        ObjectNode hints = VariantCells.object();
        if (definition.fullReason() != null && definition.mode() != RefreshMode.FULL) {
            hints.put("refresh_mode", "Every refresh recomputes. " + definition.fullReason());
        }
        if (definition.isScheduled() && !definition.refreshesOnQuery() && lagSeconds(table) == null) {
            hints.put(
                    "target_lag", "No consumer has a target lag, so nothing refreshes this table. Set its TARGET_LAG.");
        }
        return hints.isEmpty() ? null : VariantCells.cell(hints);
    }
}
