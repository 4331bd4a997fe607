package dev.firn.runtime.worker;

import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.ResolvedQuery;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.table.TableStore;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;

public record Resolver(TableStore store, Executor executor) implements QueryResolver {
    @Override
    public ResolvedQuery resolve(Catalog catalog, CatalogObject table) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "This build cannot refresh dynamic tables.");
    }
}
