package dev.firn.runtime.object;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.ddl.Cells;
import dev.firn.runtime.ddl.Creation;
import dev.firn.runtime.ddl.Kinds;
import dev.firn.runtime.ddl.Options;
import dev.firn.runtime.ddl.Storing;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Schemas. */
public final class Schemas extends Containers {
    public Schemas(Kinds kinds) {
        super(kinds);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.SCHEMA;
    }

    @Override
    public Definition define(Context context, Creation creation) {
        return schema(creation.options(), options(creation));
    }

    @Override
    public Definition configure(Context context, CatalogObject object, Options options) {
        return schema(options, options(options, Storing.options(object)));
    }

    private static Definition schema(Options given, Map<String, String> stored) {
        given.store(Definition.Schema.MANAGED_ACCESS, Option::flag, stored);
        return new Definition.Schema(stored);
    }

    @Override
    public Rows show(Context context, List<CatalogObject> schemas) {
        Rows.Builder rows = Rows.builder(
                "created_on:time name is_default is_current database_name owner comment options retention_time");
        for (CatalogObject schema : schemas) {
            rows.add(
                    schema.createdOn(),
                    schema.name(),
                    "N",
                    Cells.yn(context.view().currentSchema().equals(Optional.of(schema))),
                    Cells.database(context, schema),
                    schema.owner(),
                    Cells.comment(schema),
                    String.join(
                            ", ",
                            Lists.filter(
                                    List.of(Storing.TRANSIENT, Definition.Schema.MANAGED_ACCESS),
                                    Storing.options(schema)::containsKey)),
                    Storing.inherited(context.catalog(), schema.id()).days());
        }
        return rows.build();
    }
}
