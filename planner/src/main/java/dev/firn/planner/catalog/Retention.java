package dev.firn.planner.catalog;

import java.util.Map;

/** DATA_RETENTION_TIME_IN_DAYS and MAX_DATA_EXTENSION_TIME_IN_DAYS. */
public record Retention(int days, int maxExtensionDays) {
    public static final Retention DEFAULT = new Retention(1, 14);
    public static final String DAYS = "DATA_RETENTION_TIME_IN_DAYS";
    public static final String EXTENSION = "MAX_DATA_EXTENSION_TIME_IN_DAYS";

    /** That of a schema or database, which a new table in it gets. */
    public static Retention inside(Catalog catalog, String container) {
        CatalogObject holder = catalog.byId(container).orElse(null);
        if (holder == null) {
            return DEFAULT;
        }
        Retention above = inside(catalog, holder.parent());
        Map<String, String> own = holder.definition() instanceof Definition.Schema schema
                ? schema.options()
                : holder.definition() instanceof Definition.Database database ? database.options() : Map.of();
        return new Retention(
                Integer.parseInt(own.getOrDefault(DAYS, Integer.toString(above.days()))),
                Integer.parseInt(own.getOrDefault(EXTENSION, Integer.toString(above.maxExtensionDays()))));
    }
}
