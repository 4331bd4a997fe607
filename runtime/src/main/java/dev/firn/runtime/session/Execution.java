package dev.firn.runtime.session;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.protocol.Trigger;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.catalog.WarehouseSettings;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a statement's bound plans: at one timestamp, with its transaction's own writes, in one slot. */
public final class Execution {
    /** An exhausted heap would stop the whole node, refreshes included. */
    private static final long MAX_RESULT_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final Context context;

    Execution(Context context) {
        this.context = context;
    }

    /** Rows on the heap, for a statement's own use. */
    public Rows query(Plan plan) {
        return new Rows(fields(plan), run(List.of(plan), run -> collect(run.workspace(), run.ready(plan))));
    }

    /** Rows for the caller, however many. They last until the statement ends, unless someone holds their spool. */
    public Rows result(Plan plan) {
        List<Field> fields = fields(plan);
        Spool spool = run(List.of(plan), run -> Spool.of(run.workspace(), run.ready(plan), fields, run.givesFew(plan)));
        context.atEnd(spool::close);
        return new Rows(fields, spool.values());
    }

    private static List<Field> fields(Plan plan) {
        List<Column> columns = plan.columns();
        return IntStream.range(0, columns.size())
                .mapToObj(i ->
                        Field.of(i + 1, columns.get(i).name(), columns.get(i).type()))
                .toList();
    }

    private static List<List<@Nullable Object>> collect(Workspace workspace, Plan plan) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        workspace.forEachRow(plan, row -> {
            if (bytes.addAndGet(Rows.bytes(row)) > MAX_RESULT_BYTES) {
                throw new SqlException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "A query inside the statement gives too much: its first " + rows.size()
                                + " rows fill a quarter of the Java heap. Add a LIMIT, or raise -Xmx.");
            }
            rows.add(row);
        });
        return rows;
    }

    /** The value of an expression that reads no column. The subject names it in the refusal of one that does. */
    public @Nullable Object constant(Expr value, String subject) {
        if (value instanceof Expr.Literal literal) {
            return literal.value();
        }
        if (!Exprs.columns(value).isEmpty()) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS, subject + " must be a constant, and cannot read a column.");
        }
        Plan row = new Plan.Project(Plan.Values.ONE_ROW, List.of(Assignment.fresh("value", value)));
        return query(row).values().get(0).get(0);
    }

    /** Work that reads what these plans read. It may be repeated at a greater width. */
    public <T> T run(List<Plan> plans, Function<Run, T> work) {
        return run(plans, 0, work);
    }

    /** The same, for work that reads about so many rows from elsewhere, such as from files. */
    public <T> T run(List<Plan> plans, long otherRows, Function<Run, T> work) {
        try (Materializations views = new Materializations(context, plans)) {
            return run(views, otherRows, work);
        }
    }

    private <T> T run(Materializations views, long otherRows, Function<Run, T> work) {
        List<Plan> operators = views.overTables().stream()
                .flatMap(plan -> Plans.operators(plan).stream())
                .toList();
        Map<Source.Virtual, Rows> virtual = new HashMap<>();
        Map<Source.Table, OptionalLong> tables = new LinkedHashMap<>();
        long rows = otherRows + context.supplied().rows();
        for (Plan operator : operators) {
            if (operator instanceof Plan.Series series) {
                rows += Math.min(series.rows(), Integer.MAX_VALUE);
            } else if (operator instanceof Plan.Scan scan && scan.source() instanceof Source.Virtual source) {
                rows += virtual.computeIfAbsent(source, this::fill)
                        .spool()
                        .map(Spool::rows)
                        .orElse(0);
            } else if (operator instanceof Plan.Scan scan && scan.source() instanceof Source.Table source) {
                tables.computeIfAbsent(source, this::instant);
            }
        }
        ChangeSources changes = new ChangeSources(context, operators);
        changes.tables().forEach(source -> tables.computeIfAbsent(source, this::instant));
        if (tables.isEmpty()) {
            return execute(Map.of(), virtual, views, rows, work);
        }
        List<CatalogObject> objects =
                tables.keySet().stream().map(this::object).distinct().toList();
        pull(objects);
        try (Snapshot snapshot = context.node().tables().read(objects)) {
            Lists.filter(objects, snapshot::predates).forEach(table -> OutdatedRows.notice(context, table));
            Map<Source.Table, Version> versions = new HashMap<>();
            tables.forEach((source, instant) -> versions.put(source, version(snapshot, source.id(), instant)));
            rows += changes.supply(snapshot, versions);
            views.catchUp(snapshot, versions);
            return execute(versions, virtual, views, rows + views.rowsRead(versions), work);
        }
    }

    private <T> T execute(
            Map<Source.Table, Version> versions,
            Map<Source.Virtual, Rows> virtual,
            Materializations views,
            long rows,
            Function<Run, T> work) {
        Executor.Size size = Executor.Size.of(rows);
        Supplier<T> running = () -> context.engine().executor().run(size, context.cancellation(), workspace -> {
            context.engine().store().attach(workspace, versions, context.usage().reads());
            context.supplied().attachTo(workspace);
            return work.apply(new Run(context, workspace, versions, virtual, views));
        });
        return versions.isEmpty() && size == Executor.Size.SMALL
                ? context.usage().executing(running)
                : inSlot(running);
    }

    /** Holds a slot of the current warehouse during work that calls the executor itself. */
    public <T> T inSlot(Supplier<T> work) {
        if (context.session().isServerless()) {
            return context.usage().executing(work);
        }
        CatalogObject warehouse = context.view().requireWarehouse();
        String activity = context.activity();
        context.activity("Queued on " + warehouse.name());
        try (Warehouses.Slot slot = context.usage()
                .queued(warehouse, () -> context.node().warehouses().acquire(warehouse.id(), context.cancelled()))) {
            context.activity(activity);
            return TimeLimit.within(
                    context,
                    WarehouseSettings.of(warehouse).timeout(),
                    "Raise the STATEMENT_TIMEOUT_IN_SECONDS of the warehouse " + warehouse.name() + ".",
                    () -> context.usage().executing(work));
        }
    }

    private CatalogObject object(Source.Table source) {
        return context.catalog()
                .byId(source.id())
                .or(() -> context.lastingCatalog().byId(source.id()))
                .orElseThrow();
    }

    private Rows fill(Source.Virtual source) {
        Map<String, Object> arguments = new HashMap<>();
        source.arguments()
                .forEach((name, argument) ->
                        Optional.ofNullable(constant(argument, name)).ifPresent(value -> arguments.put(name, value)));
        Supplier<Rows> rows =
                () -> context.session().handlers().filler(source.name()).rows(context, arguments);
        return arguments.remove(VirtualTable.ROLE_ARGUMENT) instanceof String role
                ? context.view().actingAs(Identity.ofRole(context.catalog().account(), role), rows)
                : rows.get();
    }

    /** Refreshes the dynamic tables that have REFRESH_ON_QUERY. */
    private void pull(List<CatalogObject> tables) {
        List<CatalogObject> pulled = Lists.filter(
                tables,
                table -> table.definition() instanceof DynamicTableDefinition dynamic && dynamic.refreshesOnQuery());
        List<CatalogObject> shared = Lists.filter(pulled, context.catalog().rights()::isForeign);
        List<CatalogObject> own = Lists.minus(pulled, shared);
        if (!own.isEmpty()) {
            context.node()
                    .dynamicTables()
                    .refresh(Lists.map(own, CatalogObject::id), Trigger.MANUAL, context.cancelled());
        }
        if (!shared.isEmpty()) {
            pullShared(shared, context.view().requireWarehouse());
        }
    }

    /** The consumer pays. Why a refresh failed is the provider's affair, and could tell of rows that are not shared. */
    private void pullShared(List<CatalogObject> tables, CatalogObject warehouse) {
        try {
            context.node()
                    .dynamicTables()
                    .refreshOn(warehouse.id(), Lists.map(tables, CatalogObject::id), context.cancelled());
        } catch (SqlException e) {
            context.cancellation().check();
            context.notice("A shared dynamic table could not be refreshed, so its last good version was read.");
        }
    }

    /** The instant that the scan travels to, if it does. */
    public OptionalLong instant(Source.Table source) {
        if (source.asOf() == null) {
            return OptionalLong.empty();
        }
        if (!(constant(source.asOf(), "The point of AT or BEFORE") instanceof Instant point)) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENTS, "The point of AT or BEFORE cannot be NULL.");
        }
        CatalogObject table = object(source);
        int days = ((Definition.Stored) table.definition()).retention().days();
        Instant now = Micros.toInstant(context.node().now());
        String obstacle = null;
        if (point.isAfter(now.plusSeconds(2))) {
            obstacle = "lies in the future";
        } else if (point.isBefore(Micros.toInstant(table.createdOn()))) {
            obstacle = "is before the table was created";
        } else if (point.isBefore(Micros.toInstant(context.startedAt()).minus(Duration.ofDays(days)))) {
            obstacle = "is beyond its DATA_RETENTION_TIME_IN_DAYS of " + days;
        }
        if (obstacle != null) {
            throw new SqlException(
                    ErrorCode.HISTORY_EXPIRED,
                    "Time travel data is not available for " + source.name() + ": "
                            + Values.render(point, SqlType.TIMESTAMP_LTZ, context.settings()) + " " + obstacle + ".");
        }
        return OptionalLong.of(Micros.of(point));
    }

    private Version version(Snapshot snapshot, String table, OptionalLong instant) {
        Version committed = Objects.requireNonNull(snapshot.versions().get(table));
        if (instant.isPresent()) {
            return context.engine().store().at(committed, instant.getAsLong());
        }
        return context.session().transaction().map(open -> open.over(committed)).orElse(committed);
    }
}
