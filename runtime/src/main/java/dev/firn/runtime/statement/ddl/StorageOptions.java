package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.syntax.Option;
import java.util.Map;

/** The options that say how rows are kept, which tables inherit from their schema and database. */
public final class StorageOptions {
    public static final String RETENTION = Retention.DAYS;
    public static final String EXTENSION = Retention.EXTENSION;
    public static final String TRANSIENT = "TRANSIENT";

    private static final int MAX_DAYS = 90;

    private StorageOptions() {}

    public static int days(Option option) {
        return (int) option.integer(0, MAX_DAYS);
    }

    /** The stored options of a database, a schema or a table of either kind. */
    public static Map<String, String> options(CatalogObject object) {
        Definition definition = object.definition();
        if (definition instanceof Definition.Database database) {
            return database.options();
        } else if (definition instanceof Definition.Schema schema) {
            return schema.options();
        } else if (definition instanceof Definition.Table table) {
            return table.options();
        }
        return definition instanceof DynamicTableDefinition table ? table.options() : Map.of();
    }

    public static boolean isTransient(CatalogObject object) {
        return options(object).containsKey(TRANSIENT);
    }

    /** What a new table in this schema or database gets. */
    public static Retention inherited(Catalog catalog, String container) {
        return Retention.inside(catalog, container);
    }

    /** A table's retention after a CREATE or an ALTER. Change tracking is always on, so its option is only checked. */
    public static Retention retention(StatementOptions options, Retention inherited, Retention current) {
        options.value("CHANGE_TRACKING", Option::flag, true, true);
        return new Retention(
                options.value(RETENTION, StorageOptions::days, inherited.days(), current.days()),
                options.value(
                        EXTENSION, StorageOptions::days, inherited.maxExtensionDays(), current.maxExtensionDays()));
    }

    /** The clauses of a table's DDL that say how its rows are kept, each with a blank before it. */
    public static String ddl(Definition.Stored table) {
        Retention retention = table.retention();
        Retention standard = Retention.DEFAULT;
        return (table.clusterBy().isEmpty() ? "" : " CLUSTER BY (" + String.join(", ", table.clusterBy()) + ")")
                + (retention.days() == standard.days() ? "" : " " + RETENTION + " = " + retention.days())
                + (retention.maxExtensionDays() == standard.maxExtensionDays()
                        ? ""
                        : " " + EXTENSION + " = " + retention.maxExtensionDays());
    }
}
