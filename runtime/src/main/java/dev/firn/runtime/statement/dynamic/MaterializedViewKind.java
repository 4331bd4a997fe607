package dev.firn.runtime.statement.dynamic;

import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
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
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.QueryColumns;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Materialized views: dynamic tables of one table that need no warehouse, and that a reader never finds behind. */
final class MaterializedViewKind implements KindHandler {
    /** How much work a read can find left to do. */
    private static final long LAG_SECONDS = 60;

    @Override
    public ObjectKind kind() {
        return ObjectKind.MATERIALIZED_VIEW;
    }

    private static DynamicTableDefinition definition(CatalogObject view) {
        return (DynamicTableDefinition) view.definition();
    }

    @Override
    public Definition define(Context context, Creation creation) {
        Create.MaterializedView body =
                (Create.MaterializedView) creation.statement().body();
        StoredQuery stored = creation.stored(body.query().sql());
        BoundQuery bound = Binder.of(creation.seenByOwner(context.lastingCatalog()), stored)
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
                Clustering.checked(context.binder(), body.clusterBy(), fields),
                new Retention(0, Retention.DEFAULT.maxExtensionDays()),
                options,
                creation.statement().text());
        context.activity("Loading " + creation.statement().name());
        context.node()
                .dynamicTables()
                .refresh(List.of(creation.draft(view).id()), Trigger.CREATION, context.cancelled());
        return view;
    }

    @Override
    public Definition configure(Context context, CatalogObject object, StatementOptions options) {
        DynamicTableDefinition view = definition(object);
        return view.withOptions(options.apply(view.options(), OptionKey.SECURE, Option::flag));
    }

    @Override
    public Rows alter(Context context, CatalogObject object, Alter statement) {
        if (statement.action() != Alter.Command.SUSPEND && statement.action() != Alter.Command.RESUME) {
            return new DynamicTableKind().alter(context, object, statement);
        }
        Long lag = statement.action() == Alter.Command.RESUME ? Long.valueOf(LAG_SECONDS) : null;
        CatalogEdits.update(context, object, current -> {
            DynamicTableDefinition view = definition(current);
            return current.with(
                    new RefreshOptions(lag, view.warehouse(), view.retention(), view.options()).applyTo(view));
        });
        if (lag != null) {
            context.node().dynamicTables().resume(object.id());
        }
        return Rows.done();
    }

    @Override
    public Rows show(Context context, List<CatalogObject> views) {
        Rows.Builder rows = Rows.builder("""
                created_on:time name reserved database_name schema_name cluster_by rows:number bytes:number
                source_database_name source_schema_name source_table_name refreshed_on:time compacted_on:time owner
                invalid invalid_reason behind_by comment text is_secure automatic_clustering owner_role_type""");
        Map<String, DynamicTableStatus> statuses =
                context.node().dynamicTables().status(Lists.map(views, CatalogObject::id));
        for (CatalogObject view : Lists.filter(views, found -> statuses.containsKey(found.id()))) {
            DynamicTableStatus status = Objects.requireNonNull(statuses.get(view.id()));
            Long refreshed = status.dataTimestamp();
            List<@Nullable String> source = Arrays.asList(null, null, null);
            String invalid = definition(view).lagSeconds() == null ? "Suspended." : null;
            Catalog catalog = context.lastingCatalog();
            try {
                CatalogObject table = catalog.byId(Plans.tables(MaterializedViews.query(catalog, view))
                                .get(0)
                                .id())
                        .orElseThrow();
                source = catalog.rights().sees(table) ? new ArrayList<>(catalog.path(table)) : source;
            } catch (SqlException e) {
                invalid = catalog.rights().showsDefinition(view)
                        ? e.problem().message()
                        : "Its query no longer compiles.";
            }
            rows.add(
                    view.createdOn(),
                    view.name(),
                    "",
                    ShowValues.database(context, view),
                    ShowValues.schema(context, view),
                    ShowValues.clusterBy(definition(view)),
                    status.rows(),
                    status.bytes(),
                    source.get(0),
                    source.get(1),
                    source.get(2),
                    refreshed,
                    null,
                    view.owner(),
                    invalid != null,
                    invalid,
                    refreshed == null ? null : Math.max(0, context.startedAt() - refreshed) / 1_000_000 + "s",
                    ShowValues.comment(view),
                    ShowValues.text(context, view),
                    view.definition().secure(),
                    "OFF",
                    "ROLE");
        }
        return rows.build();
    }

    @Override
    public Rows describe(Context context, CatalogObject object, Statement.Describe statement) {
        return ShowValues.describeColumns(context, object);
    }

    @Override
    public String ddl(Context context, CatalogObject object, String name) {
        DynamicTableDefinition view = definition(object);
        return "create or replace " + (view.secure() ? "secure " : "") + "materialized view " + name
                + QueryColumns.columnList(view.fields())
                + (view.clusterBy().isEmpty() ? "" : " CLUSTER BY (" + String.join(", ", view.clusterBy()) + ")")
                + DdlText.comment(object) + " as " + view.query().sql() + ";";
    }
}
