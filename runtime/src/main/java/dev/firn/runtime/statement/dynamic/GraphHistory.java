package dev.firn.runtime.statement.dynamic;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.Lags;
import dev.firn.actors.protocol.Suspension;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import dev.firn.runtime.statement.metadata.RowLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** DYNAMIC_TABLE_GRAPH_HISTORY. Each table's versions are found by undoing its changes, from the present backwards. */
public final class GraphHistory {
    /** Only its name is shown of a table that the caller may not monitor. */
    public record Row(List<String> path, @Nullable Period period) {}

    /** A time during which a table had one shape and one scheduling state. */
    record Period(
            String table,
            GraphChange.Shape shape,
            long from,
            long to,
            Object inputs,
            Object state,
            Object triggers,
            @Nullable Double lagSeconds,
            Lags.@Nullable Day lag) {}

    private final Node node;
    private final MonitoringArguments arguments;
    private final OperationContext context;
    private final Dependencies graph;
    private final List<Row> rows = new ArrayList<>();
    private final long start;
    private final long end;

    private GraphHistory(Node node, MonitoringArguments arguments) {
        this.node = node;
        this.arguments = arguments;
        context = arguments.context();
        graph = new Dependencies(node, context);
        Optional<Long> first = arguments.instant("HISTORY_START");
        Optional<Long> last = arguments.instant("HISTORY_END");
        if (first.isEmpty() ? last.isPresent() : arguments.instant("AS_OF").isPresent()) {
            throw MonitoringArguments.invalid("Give AS_OF, or HISTORY_START with or without HISTORY_END.");
        }
        long asOf = arguments
                .instant("AS_OF")
                .filter(instant -> instant < context.startedAt())
                .orElse(Long.MAX_VALUE - 1);
        start = first.orElse(arguments.isView() ? 0 : asOf);
        end = last.orElse(asOf);
    }

    /**
     * Each table's changes, newest first. They go back to the instant, or to the creation of the oldest of these
     * tables.
     */
    static Map<String, List<GraphChange>> changes(
            Node node, OperationContext context, long since, List<ObservedTable> tables) {
        long start =
                tables.stream().mapToLong(table -> table.object().createdOn()).reduce(since, Math::min);
        RowLimit limit = RowLimit.greatest(context);
        List<GraphChange> found = node.histories().read(GraphChange.LOG, start, change -> true, limit.toRead());
        return limit.cut(VirtualTable.DYNAMIC_TABLE_GRAPH_HISTORY, found).stream()
                .sorted(Comparator.comparingLong(GraphChange::at).reversed())
                .collect(Collectors.groupingBy(GraphChange::table));
    }

    static Rows rows(Node node, OperationContext context, Map<String, Object> given) {
        MonitoringArguments arguments = new MonitoringArguments(context, given);
        GraphHistory history = new GraphHistory(node, arguments);
        List<ObservedTable> tables = ObservedTable.all(node, context, MonitoredTables.all(arguments));
        Map<String, List<GraphChange>> changes =
                changes(node, context, history.start < context.startedAt() ? 0 : context.startedAt(), tables);
        tables.forEach(table ->
                history.addLiving(table, changes.getOrDefault(table.object().id(), List.of())));
        changes.forEach((table, past) -> {
            if (context.view().lasting().byId(table).isEmpty()) {
                history.addDropped(table, past);
            }
        });
        return columns().rows(history.rows);
    }

    public static Columns<Row> columns() {
        Columns<Period> periods = new Columns<Period>()
                .add("INPUTS", SqlType.ARRAY, Period::inputs)
                .text("TARGET_LAG_TYPE", period -> TargetLag.type(period.shape.lagSeconds(), period.shape.scheduled()))
                .integer("TARGET_LAG_SEC", Period::lagSeconds, Math::ceil)
                .text("QUERY_TEXT", period -> period.shape.query())
                .time("VALID_FROM", Period::from)
                .time("VALID_TO", period -> period.to == Long.MAX_VALUE ? null : period.to)
                .add("SCHEDULING_STATE", SqlType.OBJECT, Period::state)
                .add("ALTER_TRIGGER", SqlType.ARRAY, Period::triggers)
                .from(Period::lag, MonitoredTables.lags())
                .integer("TARGET_LAG_MS", Period::lagSeconds, TargetLag::millis)
                .text("WAREHOUSE", period -> period.shape.warehouse())
                .text("ID", Period::table);
        return MonitoredTables.names(Row::path).from(Row::period, periods);
    }

    private void addLiving(ObservedTable table, List<GraphChange> changes) {
        String id = table.object().id();
        if (!arguments.monitors(id)) {
            rows.add(new Row(table.path(), null));
            return;
        }
        GraphChange.Shape shape = GraphChange.Shape.of(context.catalog(), table.object(), graph.inputs(id));
        Suspension suspension = table.status().suspension();
        List<GraphChange> all = new ArrayList<>(changes);
        if (suspension != null
                && suspension.upstream() != null
                && all.stream().allMatch(change -> change.at() < suspension.since())) {
            // An inherited suspension is in no log.
            all.add(
                    0,
                    new GraphChange(
                            id,
                            Math.max(suspension.since(), shape.createdOn()),
                            List.of("SUSPEND"),
                            null,
                            null,
                            suspension));
        }
        addVersions(id, shape, suspension, Long.MAX_VALUE, all, table);
    }

    private void addDropped(String table, List<GraphChange> changes) {
        GraphChange drop = changes.get(0);
        if (drop.before() != null
                && arguments.isOwnAccount(drop.before().account())
                && (arguments.coversAccount() || arguments.hasRole(drop.before().owner()))) {
            Suspension suspension = Lists.find(changes, change -> change.before() == null)
                    .map(GraphChange::suspendedAfter)
                    .orElse(null);
            addVersions(table, drop.before(), suspension, drop.at(), changes.subList(1, changes.size()), null);
        }
    }

    private void addVersions(
            String table,
            GraphChange.Shape latest,
            @Nullable Suspension latestSuspension,
            long until,
            List<GraphChange> changes,
            @Nullable ObservedTable living) {
        GraphChange.Shape shape = latest;
        Suspension suspension = latestSuspension;
        long to = until;
        for (GraphChange change : changes) {
            List<String> triggers =
                    Lists.map(change.triggers(), trigger -> trigger.equals("DROP") ? "UNDROP" : trigger);
            add(table, shape, suspension, change.at(), to, triggers, to == Long.MAX_VALUE ? living : null);
            to = change.at();
            shape = Objects.requireNonNullElse(change.before(), shape);
            suspension = change.before() == null ? change.suspendedBefore() : suspension;
        }
        add(
                table,
                shape,
                suspension,
                shape.createdOn(),
                to,
                List.of("CREATE_DYNAMIC_TABLE"),
                to == Long.MAX_VALUE ? living : null);
    }

    private void add(
            String table,
            GraphChange.Shape shape,
            @Nullable Suspension suspension,
            long from,
            long to,
            List<String> triggers,
            @Nullable ObservedTable current) {
        if (from > end || to <= start) {
            return;
        }
        ArrayNode inputs = VariantCells.array();
        for (GraphChange.Input input : shape.inputs()) {
            ObjectNode json = inputs.addObject()
                    .put(
                            "name",
                            arguments.sees(input.id())
                                            || context.catalog()
                                                    .byId(input.id())
                                                    .isEmpty()
                                    ? input.name()
                                    : "(hidden)")
                    .put("kind", input.kind().name());
            if (input.insideBoundary()) {
                json.put("insideRefreshBoundary", true);
            }
        }
        ArrayNode began = VariantCells.array();
        triggers.forEach(began::add);
        Optional<DynamicTableStatus> status = Optional.ofNullable(current).map(ObservedTable::status);
        Long resumedAt = triggers.contains("RESUME")
                ? Long.valueOf(from)
                : status.map(DynamicTableStatus::lastResumedAt).orElse(null);
        Period period = new Period(
                table,
                shape,
                from,
                to,
                VariantCells.cell(inputs),
                MonitoredTables.schedulingState(arguments, suspension, resumedAt),
                VariantCells.cell(began),
                current == null ? shape.lagSeconds() : graph.lagSeconds(table).orElse(null),
                status.flatMap(now -> now.lags().total(node.now(), now.idleUntil()))
                        .orElse(null));
        rows.add(new Row(shape.path(), period));
    }
}
