package dev.firn.runtime.statement.dynamic;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Lags;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.Context;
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
final class TableStates {
    /** The order of the rows: what needs attention comes first. */
    private static final List<RefreshRecord.State> URGENCY = List.of(
            RefreshRecord.State.FAILED,
            RefreshRecord.State.UPSTREAM_FAILED,
            RefreshRecord.State.SUCCEEDED,
            RefreshRecord.State.CANCELLED);

    private static final int MAX_MEASURED_REFRESHES = 1_000_000;

    private final Context context;
    private final MonitoringArguments arguments;
    private final Dependencies graph;

    private TableStates(MonitoringArguments arguments) {
        this.arguments = arguments;
        context = arguments.context();
        graph = new Dependencies(context);
    }

    static Rows rows(Context context, Map<String, Object> given) {
        TableStates states = new TableStates(new MonitoringArguments(context, given));
        Rows.Builder rows = new Rows.Builder(VirtualTable.DYNAMIC_TABLES.columns());
        states.chosen().forEach(table -> states.add(rows, table));
        return rows.build();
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
        List<ObservedTable> found = ObservedTable.all(context, tables).stream()
                .sorted(Comparator.comparingInt(
                        table -> Optional.ofNullable(table.status().last())
                                .map(last -> URGENCY.indexOf(last.state()))
                                .orElse(URGENCY.size())))
                .toList();
        return limit.map(given -> given.cut(VirtualTable.DYNAMIC_TABLES, found)).orElse(found);
    }

    private void add(Rows.Builder rows, ObservedTable table) {
        if (!arguments.monitors(table.object().id())) {
            MonitoredTables.addNameOnly(rows, VirtualTable.DYNAMIC_TABLES, table.path());
            return;
        }
        DynamicTableStatus status = table.status();
        DynamicTableDefinition definition = table.definition();
        long now = context.node().now();
        Optional<RefreshRecord> last = Optional.ofNullable(status.last());
        Lags lags = arguments
                .instant("REFRESH_DATA_TIMESTAMP_START")
                .map(start -> lagsSince(table, start))
                .orElse(status.lags());
        Optional<Lags.Day> lag = lags.total(now);
        Optional<Lags.Day> againstTarget = lag.filter(total ->
                definition.lagSeconds() != null && definition.lagSeconds().equals(lags.targetSeconds()));
        rows.add(
                table.object().name(),
                table.schema(),
                table.database(),
                Name.spell(table.path()),
                graph.lagSeconds(table.object().id()).orElse(null),
                TargetLag.type(definition.lagSeconds(), definition.isScheduled()),
                MonitoredTables.schedulingState(arguments, status.suspension(), status.lastResumedAt()),
                lag.map(Lags.Day::mean).orElse(null),
                lag.map(Lags.Day::greatest).orElse(null),
                againstTarget.map(Lags.Day::above).orElse(null),
                againstTarget.map(Lags.Day::shareWithinTarget).orElse(null),
                status.dataTimestamp(),
                last.map(RefreshRecord::state).orElse(null),
                last.map(MonitoredTables::code).orElse(null),
                last.map(refresh -> MonitoredTables.message(arguments, refresh)).orElse(null),
                Optional.ofNullable(status.executing())
                        .map(RefreshRecord::queryId)
                        .orElse(null),
                recommendations(table),
                table.object().name(),
                table.schema(),
                table.database(),
                table.targetLag(),
                status.dataTimestamp(),
                table.mode(),
                table.state(),
                last.map(RefreshRecord::endedAt).orElse(null),
                status.nextTick(),
                Optional.ofNullable(status.dataTimestamp())
                        .map(reached -> Math.max(0, now - reached) / 1e6)
                        .orElse(null),
                definition.warehouse(),
                status.rows(),
                status.bytes(),
                table.object().id());
    }

    private Lags lagsSince(ObservedTable table, long start) {
        List<RefreshRecord> refreshes = context.node()
                .dynamicTables()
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
        if (definition.isScheduled()
                && !definition.refreshesOnQuery()
                && graph.lagSeconds(table.object().id()).isEmpty()) {
            hints.put(
                    "target_lag", "No consumer has a target lag, so nothing refreshes this table. Set its TARGET_LAG.");
        }
        return hints.isEmpty() ? null : VariantCells.cell(hints);
    }
}
