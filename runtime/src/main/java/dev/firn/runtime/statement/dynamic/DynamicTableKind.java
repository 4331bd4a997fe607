package dev.firn.runtime.statement.dynamic;

import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.FunctionRegistry;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns.Accessor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.access.UpstreamPrivileges;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.QueryColumns;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import dev.firn.runtime.statement.ddl.StorageOptions;
import java.util.List;
import java.util.function.Predicate;

/** Dynamic tables. */
public record DynamicTableKind(Engine engine, QueryExecutor queries) implements KindHandler {
    /** Adds this kind, its statements and its monitoring functions. */
    public void register(StatementRunner statements, Kinds kinds) {
        kinds.add(ObjectKind.DYNAMIC_TABLE, this);
        kinds.add(ObjectKind.MATERIALIZED_VIEW, new MaterializedViewKind(engine, queries));
        statements.handle(Statement.Refresh.class, new Refreshes(engine, queries)::refresh);
        new Explanations(engine, queries).register(statements);
        FunctionRegistry functions = queries.functions();
        functions.virtualTable(
                VirtualTable.DYNAMIC_TABLES, (context, given) -> TableStates.rows(engine.node(), context, given));
        functions.virtualTable(
                VirtualTable.DYNAMIC_TABLE_REFRESH_HISTORY,
                (context, given) -> RefreshRows.rows(engine.node(), context, given));
        functions.virtualTable(
                VirtualTable.DYNAMIC_TABLE_GRAPH_HISTORY,
                (context, given) -> GraphHistory.rows(engine.node(), context, given));
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        DynamicTableDeclaration declared = DynamicTableDeclaration.of(queries, context, creation);
        DynamicTableDefinition table = declared.definition();
        String name = creation.statement().name().toString();
        declared.backfill().ifPresent(backfill -> backfill.fill(engine, queries, context, creation.draft(table)));
        if (creation.altered().isEmpty() && declared.loadNow()) {
            UpstreamPrivileges.checkInputs(
                    context,
                    Lists.map(declared.query().inputs(), Source.Table::id),
                    creation.statement().name().position());
            context.progress().activity("Loading " + name);
            String draft = creation.draft(table).id();
            context.progress()
                    .metrics()
                    .executing(() -> engine.node()
                            .dynamicTables()
                            .refresh(
                                    List.of(draft),
                                    Trigger.CREATION,
                                    context.progress().cancelled()));
        }
        if (table.fullReason() != null && table.mode() != RefreshMode.FULL) {
            creation.remark("FULL refresh mode was selected because: " + table.fullReason());
        }
        if (table.lagSeconds() == null
                && table.isScheduled()
                && !table.refreshesOnQuery()
                && creation.isFirstOfItsName()) {
            creation.remark(
                    "Its TARGET_LAG is DOWNSTREAM, so it will not refresh by itself until another dynamic table reads it.");
        }
        return table;
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        DynamicTableDefinition table = (DynamicTableDefinition) object.definition();
        options.take("REFRESH_MODE").ifPresent(option -> {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "ALTER cannot change REFRESH_MODE. Use CREATE OR ALTER DYNAMIC TABLE.",
                    option.position());
        });
        DynamicTableDefinition next =
                RefreshOptions.of(table).with(context, options, object.parent()).applyTo(table);
        if (next.frozenWhere().isPresent() && !next.frozenWhere().equals(table.frozenWhere())) {
            DynamicTableBinder.frozen(
                    next, DynamicTableBinder.query(context.view().lasting().seenByOwnerOf(object), next));
        }
        return next;
    }

    @Override
    public Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        Alter.Action action = statement.action();
        if (action == Alter.Command.VERIFY) {
            return new Refreshes(engine, queries).verify(context, object);
        } else if (action == Alter.Command.SUSPEND) {
            engine.node().dynamicTables().suspend(object.id());
        } else if (action instanceof Alter.Command) {
            new Refreshes(engine, queries).resume(context, object);
        } else {
            CatalogEdits.update(context, object, current -> {
                DynamicTableDefinition table = (DynamicTableDefinition) current.definition();
                return current.with(
                        action instanceof Alter.ClusterBy keys
                                ? table.with(
                                        table.fields(),
                                        Clustering.checked(queries.binder(context), keys.expressions(), table.fields()),
                                        table.options())
                                : table.with(
                                        QueryColumns.commented(current, statement),
                                        table.clusterBy(),
                                        table.options()));
            });
        }
        return Rows.done();
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> objects) {
        Predicate<ObservedTable> monitored = table -> context.catalog().rights().showsDefinition(table.object());
        Accessor<ObservedTable, DynamicTableDefinition> ifMonitored =
                table -> monitored.test(table) ? table.definition() : null;
        return ShowValues.located(context, ObservedTable::object)
                .text("cluster_by", ObservedTable::definition, ShowValues::clusterBy)
                .integer("rows", table -> table.status().rows())
                .integer("bytes", table -> table.status().bytes())
                .text("owner", table -> table.object().owner())
                .text("target_lag", ObservedTable::targetLag)
                .text("scheduler", ObservedTable::definition, DynamicTableDefinition::scheduling)
                .text("refresh_mode", ObservedTable::mode)
                .text("refresh_mode_reason", ifMonitored, DynamicTableDefinition::fullReason)
                .text("warehouse", ifMonitored, DynamicTableDefinition::warehouse)
                .text("comment", table -> ShowValues.comment(table.object()))
                .text("text", table -> ShowValues.text(context, table.object()))
                .text("automatic_clustering", table -> "OFF")
                .text("scheduling_state", table -> monitored.test(table) ? table.state() : null)
                .time(
                        "last_suspended_on",
                        table -> monitored.test(table) ? table.status().lastSuspendedAt() : null)
                .text("is_clone", table -> table.definition().options().has(OptionKey.CLONE))
                .text("is_replica", table -> false)
                .text("is_iceberg", table -> false)
                .time("data_timestamp", table -> table.status().dataTimestamp())
                .text("owner_role_type", table -> "ROLE")
                .text(
                        "immutable_where",
                        ifMonitored,
                        table -> table.frozenWhere()
                                .map(text -> "IMMUTABLE WHERE (" + text + ")")
                                .orElse(null))
                .unused("execute_as_user")
                .text(
                        "initialization_warehouse",
                        ifMonitored,
                        table -> table.initializationWarehouse().orElse(null))
                .rows(ObservedTable.all(engine.node(), context, objects));
    }

    /** With today's options, and the column list of the CREATE, whose types may differ from the query's. */
    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        DynamicTableDefinition table = (DynamicTableDefinition) object.definition();
        List<ColumnDefinition> declared =
                ((Create.DynamicTable) ((Create) SqlParser.statement(table.text())).body()).columns();
        boolean typed = declared.stream().anyMatch(column -> column.type() != null);
        String columns = DdlText.lines(Lists.map(
                table.fields(),
                field -> DdlText.name(field.name()) + (typed ? " " + field.type() : "") + DdlText.comment(field)));
        return "create or replace " + (object.isTransient() ? "transient " : "") + "dynamic table " + name
                + columns
                + (table.isScheduled()
                        ? " target_lag = " + DdlText.quote(TargetLag.text(table.lagSeconds()))
                        : " scheduler = DISABLE")
                + " refresh_mode = " + table.mode()
                + " warehouse = " + DdlText.name(table.warehouse())
                + table.initializationWarehouse()
                        .map(warehouse -> " initialization_warehouse = " + DdlText.name(warehouse))
                        .orElse("")
                + table.frozenWhere()
                        .map(text -> " frozen where (" + text + ")")
                        .orElse("")
                + (table.refreshesOnQuery() ? " refresh_on_query = TRUE" : "")
                + StorageOptions.ddl(table) + DdlText.comment(object) + "\nas "
                + table.query().sql() + ";";
    }
}
