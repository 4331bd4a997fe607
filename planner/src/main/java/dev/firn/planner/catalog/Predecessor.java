package dev.firn.planner.catalog;

import java.util.List;

/**
 * A table that another has replaced and goes on from. The two have the same versions, with the same row ids, up to the
 * given one.
 */
public record Predecessor(String table, long lastShared) {
    /** Those of a table, the oldest first. */
    public static List<Predecessor> of(CatalogObject object) {
        return object.definition() instanceof Definition.Table table
                ? table.options().get(OptionKey.PREDECESSORS).orElse(List.of())
                : List.of();
    }
}
