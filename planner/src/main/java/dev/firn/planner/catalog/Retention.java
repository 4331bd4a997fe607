package dev.firn.planner.catalog;

/** DATA_RETENTION_TIME_IN_DAYS and MAX_DATA_EXTENSION_TIME_IN_DAYS. */
public record Retention(int days, int maxExtensionDays) {
    public static final Retention DEFAULT = new Retention(1, 14);

    /** The retention that a new table gets in this schema or database. */
    public static Retention inside(Catalog catalog, String container) {
        CatalogObject holder = catalog.byId(container).orElse(null);
        if (holder == null) {
            return DEFAULT;
        }
        Retention above = inside(catalog, holder.parent());
        StoredOptions own = holder.storageOptions();
        return new Retention(
                own.get(OptionKey.RETENTION_DAYS).map(Long::intValue).orElse(above.days()),
                own.get(OptionKey.EXTENSION_DAYS).map(Long::intValue).orElse(above.maxExtensionDays()));
    }
}
