package dev.firn.runtime.node;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import java.util.Map;

/** What a new account starts with. */
public final class Account {
    public static final String DATABASE = "FIRN";
    public static final String SCHEMA = "PUBLIC";
    /** Every database has it, though no catalog holds it. */
    public static final String INFORMATION_SCHEMA = "INFORMATION_SCHEMA";

    public static final String WAREHOUSE = "COMPUTE_WH";
    public static final String ROLE = "ACCOUNTADMIN";
    public static final String USER = "ADMIN";

    private Account() {}

    /** Gives a catalog that was never changed its first objects. Dropping them later is allowed, and lasts. */
    static Catalog furnish(Catalog catalog, long now) {
        if (catalog.version() > 0) {
            return catalog;
        }
        CatalogObject database = object(Catalog.ACCOUNT, DATABASE, now, new Definition.Database(Map.of()));
        return catalog.with(database)
                .with(publicSchema(database.id(), now))
                .with(object(Catalog.ACCOUNT, WAREHOUSE, now, new Definition.Warehouse(0, Map.of())));
    }

    public static CatalogObject publicSchema(String database, long now) {
        return object(database, SCHEMA, now, new Definition.Schema(Map.of()));
    }

    public static CatalogObject object(String parent, String name, long now, Definition definition) {
        return new CatalogObject(CatalogObject.newId(), parent, name, now, ROLE, null, definition);
    }
}
