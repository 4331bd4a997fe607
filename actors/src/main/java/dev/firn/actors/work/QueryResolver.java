package dev.firn.actors.work;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;

/** Binds dynamic tables' queries. Results are kept until the catalog moves. */
@FunctionalInterface
public interface QueryResolver {
    /**
     * Binds the table's stored query against the catalog, which need not hold the table itself.
     *
     * @throws SqlException if a name no longer resolves, or the result no longer fits the table's columns
     */
    ResolvedQuery resolve(Catalog catalog, CatalogObject dynamicTable);
}
