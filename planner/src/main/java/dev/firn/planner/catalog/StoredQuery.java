package dev.firn.planner.catalog;

import dev.firn.planner.type.Settings;
import java.util.List;

/** SQL text with what it needs to mean the same later: where its names were resolved, and the session's settings. */
public record StoredQuery(String sql, String database, String schema, Settings settings) {
    /**
     * The query after a database or schema has moved from one path to another. It changes only if its names are
     * resolved there.
     */
    public StoredQuery moved(List<String> from, List<String> to) {
        return List.of(database, schema).subList(0, from.size()).equals(from)
                ? new StoredQuery(sql, to.get(0), to.size() > 1 ? to.get(1) : schema, settings)
                : this;
    }
}
