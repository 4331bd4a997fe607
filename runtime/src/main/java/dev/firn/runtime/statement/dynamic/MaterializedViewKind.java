package dev.firn.runtime.statement.dynamic;

import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.definition.MaterializedViews;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.QueryColumns;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Materialized views: dynamic tables over one table, which need no warehouse and are always current when read. */
record MaterializedViewKind(Engine engine, QueryExecutor queries) implements KindHandler {
    /** The lag of background maintenance, which bounds the changes that a read has to apply itself. */
    private static final double LAG_SECONDS = 60;

    private static DynamicTableDefinition definition(CatalogObject view) {
        return (DynamicTableDefinition) view.definition();
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Create.MaterializedView body =
                (Create.MaterializedView) creation.statement().body();
        StoredQuery stored = creation.stored(body.query().sql());
        BoundQuery bound = Binder.of(creation.seenByOwner(context.view().lasting()), stored)
                .materialized(body.query().tree(), body.columns());
        List<Field> fields = QueryColumns.fields(bound, body.columns());
        StoredOptions options = creation.options()
                .apply(StoredOptions.NONE.with(OptionKey.MATERIALIZED, true), OptionKey.SECURE, Option::flag);
        DynamicTableDefinition view = new DynamicTableDefinition(
                stored,
                fields,
                LAG_SECONDS,
                "",
                RefreshMode.AUTO,
                null,
                Clustering.checked(queries.binder(context), body.clusterBy(), fields),
                new Retention(0, Retention.DEFAULT.maxExtensionDays()),
                options,
                creation.statement().text());
        context.progress().activity("Loading " + creation.statement().name());
        engine.node()
                .dynamicTables()
                .refresh(
                        List.of(creation.draft(view).id()),
                        Trigger.CREATION,
                        context.progress().cancelled());
        return view;
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        DynamicTableDefinition view = definition(object);
        return view.withOptions(options.apply(view.options(), OptionKey.SECURE, Option::flag));
    }

    @Override
    public Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        if (statement.action() != Alter.Command.SUSPEND && statement.action() != Alter.Command.RESUME) {
            return new DynamicTableKind(engine, queries).alter(context, object, statement);
        }
        Double lag = statement.action() == Alter.Command.RESUME ? Double.valueOf(LAG_SECONDS) : null;
        CatalogEdits.update(context, object, current -> {
            DynamicTableDefinition view = definition(current);
            return current.with(
                    new RefreshOptions(lag, view.warehouse(), view.retention(), view.options()).applyTo(view));
        });
        if (lag != null) {
            engine.node().dynamicTables().resume(object.id());
        }
        return Rows.done();
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> views) {
        record Shown(
                CatalogObject view,
                DynamicTableStatus status,
                @Nullable List<String> source,
                @Nullable String invalid) {}
        List<Shown> shown = new ArrayList<>();
        Map<String, DynamicTableStatus> statuses =
                engine.node().dynamicTables().status(Lists.map(views, CatalogObject::id));
        for (CatalogObject view : Lists.filter(views, found -> statuses.containsKey(found.id()))) {
            List<String> source = null;
            String invalid = definition(view).lagSeconds() == null ? "Suspended." : null;
            Catalog catalog = context.view().lasting();
            try {
                CatalogObject table = catalog.byId(Plans.tables(MaterializedViews.query(catalog, view))
                                .get(0)
                                .id())
                        .orElseThrow();
                source = catalog.rights().sees(table) ? catalog.path(table) : null;
            } catch (SqlException e) {
                invalid = catalog.rights().showsDefinition(view)
                        ? e.problem().message()
                        : "Its query no longer compiles.";
            }
            shown.add(new Shown(view, Objects.requireNonNull(statuses.get(view.id())), source, invalid));
        }
        return new Columns<Shown>()
                .time("created_on", row -> row.view().createdOn())
                .text("name", row -> row.view().name())
                .text("reserved", row -> "")
                .text("database_name", row -> ShowValues.database(context, row.view()))
                .text("schema_name", row -> ShowValues.schema(context, row.view()))
                .text("cluster_by", row -> ShowValues.clusterBy(definition(row.view())))
                .integer("rows", row -> row.status().rows())
                .integer("bytes", row -> row.status().bytes())
                .text("source_database_name", Shown::source, path -> path.get(0))
                .text("source_schema_name", Shown::source, path -> path.get(1))
                .text("source_table_name", Shown::source, path -> path.get(2))
                .time("refreshed_on", row -> row.status().dataTimestamp())
                .time("compacted_on", row -> null)
                .text("owner", row -> row.view().owner())
                .text("invalid", row -> row.invalid() != null)
                .text("invalid_reason", Shown::invalid)
                .text(
                        "behind_by",
                        row -> row.status().dataTimestamp(),
                        refreshed -> Math.max(0, context.startedAt() - refreshed) / 1_000_000 + "s")
                .text("comment", row -> ShowValues.comment(row.view()))
                .text("text", row -> ShowValues.text(context, row.view()))
                .text("is_secure", row -> row.view().definition().secure())
                .text("automatic_clustering", row -> "OFF")
                .text("owner_role_type", row -> "ROLE")
                .rows(shown);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        DynamicTableDefinition view = definition(object);
        return "create or replace " + (view.secure() ? "secure " : "") + "materialized view " + name
                + QueryColumns.columnList(view.fields())
                + (view.clusterBy().isEmpty() ? "" : " CLUSTER BY (" + String.join(", ", view.clusterBy()) + ")")
                + DdlText.comment(object) + " as " + view.query().sql() + ";";
    }
}
