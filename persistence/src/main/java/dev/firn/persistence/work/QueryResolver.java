package dev.firn.persistence.work;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;

/**
 * Binds dynamic tables' queries. A result must follow from the arguments alone: it is kept for as long as
 * the catalog answers the same look-ups in the same way.
 */
@FunctionalInterface
public interface QueryResolver {
    /**
     * Binds the table's stored query against the catalog, which need not hold the table itself.
     *
     * @throws SqlException if a name no longer resolves, or the result no longer fits the table's columns
     */
    ResolvedQuery resolve(Catalog catalog, CatalogObject dynamicTable);
}
