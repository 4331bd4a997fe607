package dev.firn.planner.catalog;

import dev.firn.planner.type.Settings;

/** SQL text with what it needs to mean the same later: where its names were resolved, and the session's settings. */
public record StoredQuery(String sql, String database, String schema, Settings settings) {}
