package dev.firn.runtime.object;

import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.ddl.Alterations;
import dev.firn.runtime.ddl.Cells;
import dev.firn.runtime.ddl.Creation;
import dev.firn.runtime.ddl.DdlText;
import dev.firn.runtime.ddl.KindHandler;
import dev.firn.runtime.ddl.Options;
import dev.firn.runtime.node.Account;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Warehouses. The size sets how many refreshes and queries run at once; an idle one costs nothing, so none sleeps. */
public final class WarehouseKind implements KindHandler {
    private static final List<String> SIZES = List.of(
            "X-Small",
            "Small",
            "Medium",
            "Large",
            "X-Large",
            "2X-Large",
            "3X-Large",
            "4X-Large",
            "5X-Large",
            "6X-Large");
    private static final List<String> KEYWORDS = List.of(
            "XSMALL", "SMALL", "MEDIUM", "LARGE", "XLARGE", "XXLARGE", "XXXLARGE", "X4LARGE", "X5LARGE", "X6LARGE");
    private static final List<String> WITHOUT_EFFECT = List.of(
            "WAREHOUSE_TYPE",
            "MIN_CLUSTER_COUNT",
            "MAX_CLUSTER_COUNT",
            "SCALING_POLICY",
            "MAX_CONCURRENCY_LEVEL",
            "ENABLE_QUERY_ACCELERATION",
            "QUERY_ACCELERATION_MAX_SCALE_FACTOR",
            "RESOURCE_CONSTRAINT",
            "GENERATION",
            "WAIT_FOR_COMPLETION",
            "STATEMENT_TIMEOUT_IN_SECONDS",
            "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS");
    private static final String AUTO_SUSPEND = "AUTO_SUSPEND";
    private static final String AUTO_RESUME = "AUTO_RESUME";

    @Override
    public ObjectKind kind() {
        return ObjectKind.WAREHOUSE;
    }

    @Override
    public Definition define(Context context, Creation creation) {
        creation.options().take("INITIALLY_SUSPENDED").ifPresent(Option::flag);
        return configure(new Definition.Warehouse(0, Map.of()), creation.options());
    }

    @Override
    public Definition configure(Context context, CatalogObject object, Options options) {
        return configure((Definition.Warehouse) object.definition(), options);
    }

    private static Definition configure(Definition.Warehouse current, Options options) {
        int size = options.value("SIZE", WarehouseKind::size, 0, current.size());
        Map<String, String> stored = new TreeMap<>(current.options());
        options.store(
                AUTO_SUSPEND,
                option -> option.keyword().equals("NULL") ? 0 : option.integer(0, Integer.MAX_VALUE),
                stored);
        options.store(AUTO_RESUME, Option::flag, stored);
        options.ignore(WITHOUT_EFFECT);
        return new Definition.Warehouse(options.value("WAREHOUSE_SIZE", WarehouseKind::size, 0, size), stored);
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
    public Rows alter(Context context, CatalogObject object, Alter statement) {
        if (!(statement.action() instanceof Alter.Command) || statement.action() == Alter.Command.VERIFY) {
            throw Alterations.notApplicable(statement);
        }
        context.notice("SUSPEND and RESUME have no effect on a warehouse in Firn: an idle one costs nothing.");
        return Rows.done();
    }

    @Override
    public Rows show(Context context, List<CatalogObject> warehouses) {
        Rows.Builder rows = Rows.builder("""
                name state type size running:number queued:number is_default is_current auto_suspend:number auto_resume
                created_on:time owner comment slots:number""");
        for (CatalogObject object : warehouses) {
            Definition.Warehouse warehouse = (Definition.Warehouse) object.definition();
            WarehouseStatus status = context.node().warehouses().status(object.id());
            rows.add(
                    object.name(),
                    "STARTED",
                    "STANDARD",
                    SIZES.get(warehouse.size()),
                    status.running(),
                    status.queued(),
                    Cells.yn(object.name().equals(Account.WAREHOUSE)),
                    Cells.yn(object.name().equals(context.session().warehouse())),
                    Long.parseLong(warehouse.options().getOrDefault(AUTO_SUSPEND, "600")),
                    warehouse.options().getOrDefault(AUTO_RESUME, "true"),
                    object.createdOn(),
                    object.owner(),
                    Cells.comment(object),
                    status.slots());
        }
        return rows.build();
    }

    @Override
    public Rows describe(Context context, CatalogObject object, Statement.Describe statement) {
        return Rows.builder("created_on:time name kind")
                .add(object.createdOn(), object.name(), kind())
                .build();
    }

    @Override
    public String ddl(Context context, CatalogObject object, String name) {
        Definition.Warehouse warehouse = (Definition.Warehouse) object.definition();
        return "create or replace WAREHOUSE " + name + " WAREHOUSE_SIZE = " + KEYWORDS.get(warehouse.size())
                + DdlText.options(warehouse.options()) + DdlText.comment(object) + ";";
    }
}
