package dev.firn.runtime.query;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.protocol.Trigger;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.version.Version;
import dev.firn.planner.bind.Binder;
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
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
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

/** Binds and runs an operation's plans: at one timestamp, with its transaction's own writes, in one warehouse slot. */
public final class QueryExecutor {
    /** An exhausted heap would stop the whole node, refreshes included. */
    private static final long MAX_RESULT_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final Engine engine;
    private final FunctionRegistry functions = new FunctionRegistry();

    public QueryExecutor(Engine engine) {
        this.engine = engine;
    }

    /** Where handlers add the functions and virtual tables that they answer. */
    public FunctionRegistry functions() {
        return functions;
    }

    public Binder binder(OperationContext context) {
        return new Binder(new SessionBinding(this, context));
    }

    public StreamReads streams(OperationContext context) {
        return new StreamReads(engine, this, context);
    }

    /** Rows on the heap, for a statement's own use. */
    public Rows query(OperationContext context, Plan plan) {
        return new Rows(fields(plan), run(context, List.of(plan), run -> collect(run.workspace(), run.ready(plan))));
    }

    /** Rows for the caller, however many. They last until the statement ends, unless someone holds their spool. */
    public Rows result(OperationContext context, Plan plan) {
        List<Field> fields = fields(plan);
        Spool spool = run(
                context, List.of(plan), run -> Spool.of(run.workspace(), run.ready(plan), fields, run.givesFew(plan)));
        context.resources().atEnd(spool::close);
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
    public @Nullable Object constant(OperationContext context, Expr value, String subject) {
        if (value instanceof Expr.Literal literal) {
            return literal.value();
        }
        if (!Exprs.columns(value).isEmpty()) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS, subject + " must be a constant, and cannot read a column.");
        }
        Plan row = new Plan.Project(Plan.Values.ONE_ROW, List.of(Assignment.fresh("value", value)));
        return query(context, row).values().get(0).get(0);
    }

    /** Work that reads what these plans read. It may be repeated at a greater width. */
    public <T> T run(OperationContext context, List<Plan> plans, Function<QueryRun, T> work) {
        return run(context, plans, 0, work);
    }

    /** The same, for work that reads about so many rows from elsewhere, such as from files. */
    public <T> T run(OperationContext context, List<Plan> plans, long otherRows, Function<QueryRun, T> work) {
        try (Materializations views = new Materializations(engine, context, plans)) {
            return run(context, views, otherRows, work);
        }
    }

    private <T> T run(OperationContext context, Materializations views, long otherRows, Function<QueryRun, T> work) {
        List<Plan> operators = views.overTables().stream()
                .flatMap(plan -> Plans.operators(plan).stream())
                .toList();
        Map<Source.Virtual, Rows> virtual = new HashMap<>();
        Map<Source.Table, OptionalLong> tables = new LinkedHashMap<>();
        long rows = otherRows + context.resources().externalRows().rows();
        for (Plan operator : operators) {
            if (operator instanceof Plan.Series series) {
                rows += Math.min(series.rows(), Integer.MAX_VALUE);
            } else if (operator instanceof Plan.Scan scan && scan.source() instanceof Source.Virtual source) {
                rows += virtual.computeIfAbsent(source, each -> fill(context, each))
                        .spool()
                        .map(Spool::rows)
                        .orElse(0);
            } else if (operator instanceof Plan.Scan scan && scan.source() instanceof Source.Table source) {
                tables.computeIfAbsent(source, each -> instant(context, each));
            }
        }
        ChangeSources changes = new ChangeSources(streams(context), operators);
        changes.tables().forEach(source -> tables.computeIfAbsent(source, each -> instant(context, each)));
        if (tables.isEmpty()) {
            return execute(context, Map.of(), virtual, views, rows, work);
        }
        List<CatalogObject> objects = tables.keySet().stream()
                .map(each -> object(context, each))
                .distinct()
                .toList();
        pull(context, objects);
        try (Snapshot snapshot = engine.node().tables().read(objects)) {
            Lists.filter(objects, snapshot::predates)
                    .forEach(table -> OutdatedRows.notice(engine.node(), context, table));
            Map<Source.Table, Version> versions = new HashMap<>();
            tables.forEach((source, instant) -> versions.put(source, version(context, snapshot, source.id(), instant)));
            rows += changes.supply(engine.store(), context.resources().externalRows(), snapshot, versions);
            views.catchUp(snapshot, versions);
            return execute(context, versions, virtual, views, rows + views.rowsRead(versions), work);
        }
    }

    private <T> T execute(
            OperationContext context,
            Map<Source.Table, Version> versions,
            Map<Source.Virtual, Rows> virtual,
            Materializations views,
            long rows,
            Function<QueryRun, T> work) {
        Executor.Size size = Executor.Size.of(rows);
        Supplier<T> running =
                () -> engine.executor().run(size, context.progress().cancellation(), workspace -> {
                    engine.store()
                            .attach(
                                    workspace,
                                    versions,
                                    context.progress().metrics().reads());
                    context.resources().externalRows().attachTo(workspace);
                    return work.apply(new QueryRun(engine, context, workspace, versions, virtual, views));
                });
        return versions.isEmpty() && size == Executor.Size.SMALL
                ? context.progress().metrics().executing(running)
                : inSlot(context, running);
    }

    /** Holds a slot of the current warehouse during work that calls the executor itself. */
    public <T> T inSlot(OperationContext context, Supplier<T> work) {
        if (context.session().scope().warehouse().isEmpty()) {
            return context.progress().metrics().executing(work);
        }
        CatalogObject warehouse = context.view().requireWarehouse();
        String activity = context.progress().activity();
        context.progress().activity("Queued on " + warehouse.name());
        try (Warehouses.Slot slot = context.progress()
                .metrics()
                .queued(
                        warehouse,
                        () -> engine.node()
                                .warehouses()
                                .acquire(warehouse.id(), context.progress().cancelled()))) {
            context.progress().activity(activity);
            return context.progress()
                    .within(
                            WarehouseSettings.of(warehouse).timeout(),
                            "Raise the STATEMENT_TIMEOUT_IN_SECONDS of the warehouse " + warehouse.name() + ".",
                            () -> context.progress().metrics().executing(work));
        }
    }

    private CatalogObject object(OperationContext context, Source.Table source) {
        return context.catalog()
                .byId(source.id())
                .or(() -> context.view().lasting().byId(source.id()))
                .orElseThrow();
    }

    private Rows fill(OperationContext context, Source.Virtual source) {
        Map<String, Object> arguments = new HashMap<>();
        source.arguments()
                .forEach((name, argument) -> Optional.ofNullable(constant(context, argument, name))
                        .ifPresent(value -> arguments.put(name, value)));
        Supplier<Rows> rows = () -> functions.filler(source.name()).rows(context, arguments);
        return arguments.remove(VirtualTable.ROLE_ARGUMENT) instanceof String role
                ? context.view()
                        .within(
                                context.session()
                                        .scope()
                                        .as(Identity.ofRole(context.catalog().account(), role)),
                                rows)
                : rows.get();
    }

    /** Refreshes the dynamic tables that have REFRESH_ON_QUERY. */
    private void pull(OperationContext context, List<CatalogObject> tables) {
        List<CatalogObject> pulled = Lists.filter(
                tables,
                table -> table.definition() instanceof DynamicTableDefinition dynamic && dynamic.refreshesOnQuery());
        List<CatalogObject> shared = Lists.filter(pulled, context.catalog().rights()::isForeign);
        List<CatalogObject> own = Lists.minus(pulled, shared);
        if (!own.isEmpty()) {
            engine.node()
                    .dynamicTables()
                    .refresh(
                            Lists.map(own, CatalogObject::id),
                            Trigger.MANUAL,
                            context.progress().cancelled());
        }
        if (!shared.isEmpty()) {
            pullShared(context, shared, context.view().requireWarehouse());
        }
    }

    /** The consumer pays. Why a refresh failed is the provider's affair, and could tell of rows that are not shared. */
    private void pullShared(OperationContext context, List<CatalogObject> tables, CatalogObject warehouse) {
        try {
            engine.node()
                    .dynamicTables()
                    .refreshOn(
                            warehouse.id(),
                            Lists.map(tables, CatalogObject::id),
                            context.progress().cancelled());
        } catch (SqlException e) {
            context.progress().cancellation().check();
            context.notice("A shared dynamic table could not be refreshed, so its last good version was read.");
        }
    }

    /** The instant that the scan travels to, if it does. */
    public OptionalLong instant(OperationContext context, Source.Table source) {
        if (source.asOf() == null) {
            return OptionalLong.empty();
        }
        if (!(constant(context, source.asOf(), "The point of AT or BEFORE") instanceof Instant point)) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENTS, "The point of AT or BEFORE cannot be NULL.");
        }
        CatalogObject table = object(context, source);
        int days = ((Definition.Stored) table.definition()).retention().days();
        Instant now = Micros.toInstant(engine.node().now());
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

    private Version version(OperationContext context, Snapshot snapshot, String table, OptionalLong instant) {
        Version committed = Objects.requireNonNull(snapshot.versions().get(table));
        if (instant.isPresent()) {
            return engine.store().at(committed, instant.getAsLong());
        }
        return context.session().transaction().map(open -> open.over(committed)).orElse(committed);
    }
}
