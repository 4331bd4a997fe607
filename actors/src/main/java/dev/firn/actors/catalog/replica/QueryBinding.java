package dev.firn.actors.catalog.replica;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.persistence.work.ResolvedQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.StoredOptions;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A dynamic table's query under one version of the catalog.
 *
 * @param inputs the actor of each input, by id
 * @param boundaries the ids of the dynamic inputs that it reads as they are, like base tables
 */
public record QueryBinding(
        Catalog catalog,
        CatalogObject table,
        ResolvedQuery query,
        Map<String, Address<ReadMessage>> inputs,
        Set<String> boundaries) {
    /** Stands in for the warehouse of a materialized view, whose work takes no slot and costs no credits. */
    public static final CatalogObject BACKGROUND = new CatalogObject(
            "background", Catalog.DEPLOYMENT, "", 0, "", null, new Definition.Warehouse(0, StoredOptions.NONE));

    /** The same under another catalog, which must give the binder the same answers. */
    QueryBinding in(Catalog other) {
        return new QueryBinding(other, table, query, inputs, boundaries);
    }

    public DynamicTableDefinition definition() {
        return (DynamicTableDefinition) table.definition();
    }

    /** The warehouse of that name, if there is one. */
    public Optional<CatalogObject> warehouse(String name) {
        return table.kind() == ObjectKind.MATERIALIZED_VIEW
                ? Optional.of(BACKGROUND)
                : catalog.find(catalog.accountOf(table), ObjectKind.WAREHOUSE, name);
    }
}
