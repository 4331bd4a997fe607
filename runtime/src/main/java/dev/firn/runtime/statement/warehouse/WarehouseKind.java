package dev.firn.runtime.statement.warehouse;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.catalog.WarehouseSettings;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.query.FunctionRegistry;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Alterations;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Warehouses. A warehouse limits how much work runs at once, and counts the credits for the time that it is on. */
public record WarehouseKind(Node node, QueryExecutor queries) implements KindHandler {
    private static final int MAX_CLUSTERS = 300;
    private static final long WEEK = Duration.ofDays(7).toSeconds();
    private static final List<String> KEYWORDS = List.of(
            "XSMALL", "SMALL", "MEDIUM", "LARGE", "XLARGE", "XXLARGE", "XXXLARGE", "X4LARGE", "X5LARGE", "X6LARGE");
    private static final List<String> WITHOUT_EFFECT = List.of(
            "WAREHOUSE_TYPE",
            "ENABLE_QUERY_ACCELERATION",
            "QUERY_ACCELERATION_MAX_SCALE_FACTOR",
            "RESOURCE_CONSTRAINT",
            "GENERATION",
            "WAIT_FOR_COMPLETION");

    /** Adds this kind and the views of its cost. */
    public void register(Kinds kinds) {
        kinds.add(ObjectKind.WAREHOUSE, this);
        Credits credits = new Credits(node.warehouses());
        FunctionRegistry functions = queries.functions();
        functions.virtualTable(VirtualTable.WAREHOUSE_METERING_HISTORY, credits::ofWarehouses);
        functions.virtualTable(VirtualTable.DYNAMIC_TABLE_METERING_HISTORY, credits::ofTables);
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        StoredOptions stored =
                creation.options().apply(StoredOptions.NONE, OptionKey.INITIALLY_SUSPENDED, Option::flag);
        return configure(new Definition.Warehouse(0, stored), creation.options());
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        return configure((Definition.Warehouse) object.definition(), options);
    }

    private static Definition configure(Definition.Warehouse current, StatementOptions options) {
        int size = options.value("SIZE", WarehouseKind::size, 0, current.size());
        StoredOptions stored = current.options();
        stored = options.apply(
                stored,
                OptionKey.AUTO_SUSPEND,
                option -> option.keyword().equals("NULL") ? 0 : option.integer(0, Integer.MAX_VALUE));
        stored = options.apply(stored, OptionKey.AUTO_RESUME, Option::flag);
        stored = options.apply(stored, OptionKey.MIN_CLUSTERS, option -> option.integer(1, MAX_CLUSTERS));
        stored = options.apply(stored, OptionKey.MAX_CLUSTERS, option -> option.integer(1, MAX_CLUSTERS));
        stored = options.apply(
                stored,
                OptionKey.SCALING_POLICY,
                option -> option.choice(WarehouseSettings.ScalingPolicy.class, "STANDARD or ECONOMY"));
        stored = options.apply(stored, OptionKey.CONCURRENCY, option -> option.integer(1, 2048));
        stored = options.apply(stored, OptionKey.STATEMENT_TIMEOUT, option -> option.integer(0, WEEK));
        stored = options.apply(stored, OptionKey.QUEUED_TIMEOUT, option -> option.integer(0, WEEK));
        options.ignore(WITHOUT_EFFECT);
        Definition.Warehouse warehouse =
                new Definition.Warehouse(options.value("WAREHOUSE_SIZE", WarehouseKind::size, 0, size), stored);
        WarehouseSettings settings = new WarehouseSettings(warehouse);
        if (settings.minClusters() > settings.maxClusters()) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "MIN_CLUSTER_COUNT (" + settings.minClusters() + ") cannot exceed MAX_CLUSTER_COUNT ("
                            + settings.maxClusters() + "). Set both.");
        }
        return warehouse;
    }

    private static int size(Option option) {
        String word = option.keyword().replace("-", "").replaceFirst("^(\\d)X", "X$1");
        int size = KEYWORDS.indexOf(word.replace("X2", "XX").replace("X3", "XXX"));
        if (size < 0) {
            throw option.invalid("one of " + String.join(", ", KEYWORDS));
        }
        return size;
    }

    @Override
    public Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        Alter.Action action = statement.action();
        if (!(action instanceof Alter.Command) || action == Alter.Command.VERIFY) {
            throw Alterations.notApplicable(statement);
        }
        boolean running = action != Alter.Command.SUSPEND;
        if (!node.warehouses().setRunning(object.id(), running) && action != Alter.Command.RESUME_IF_SUSPENDED) {
            context.notice("The warehouse " + Name.spell(object.name()) + " was already "
                    + (running ? "running." : "suspended."));
        }
        return Rows.done();
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> warehouses) {
        record Row(CatalogObject object, WarehouseSettings settings, WarehouseStatus status) {}
        Map<String, WarehouseStatus> statuses = node.warehouses().status(Lists.map(warehouses, CatalogObject::id));
        return new Columns<Row>()
                .text("name", row -> row.object.name())
                .text("state", row -> row.status.state())
                .text("type", row -> "STANDARD")
                .text("size", row -> row.settings.size())
                .integer("min_cluster_count", row -> row.settings.minClusters())
                .integer("max_cluster_count", row -> row.settings.maxClusters())
                .integer("started_clusters", row -> row.status.clusters())
                .integer("running", row -> row.status.running())
                .integer("queued", row -> row.status.queued())
                .text("is_default", row -> ShowValues.yn(row.object.name().equals(AccountDefaults.WAREHOUSE)))
                .text(
                        "is_current",
                        row -> ShowValues.yn(row.object
                                .name()
                                .equals(context.session().scope().warehouse())))
                .integer("auto_suspend", row -> row.settings.autoSuspend())
                .text("auto_resume", row -> row.settings.autoResume())
                .time("created_on", row -> row.object.createdOn())
                .time("resumed_on", row -> row.status.resumedAt())
                .text("owner", row -> row.object.owner())
                .text("comment", row -> ShowValues.comment(row.object))
                .text("scaling_policy", row -> row.settings.scalingPolicy())
                .integer("slots", row -> row.status.slots())
                .rows(warehouses.stream()
                        .flatMap(object -> Stream.ofNullable(statuses.get(object.id()))
                                .map(status -> new Row(object, WarehouseSettings.of(object), status)))
                        .toList());
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject object, Statement.Describe statement) {
        return ShowValues.names(List.of(object));
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        Definition.Warehouse warehouse = (Definition.Warehouse) object.definition();
        return "create or replace WAREHOUSE " + name + " WAREHOUSE_SIZE = " + KEYWORDS.get(warehouse.size())
                + DdlText.options(warehouse.options()) + DdlText.comment(object) + ";";
    }
}
