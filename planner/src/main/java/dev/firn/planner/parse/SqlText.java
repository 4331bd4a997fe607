package dev.firn.planner.parse;

import dev.firn.planner.error.Position;

/** The text of one statement, and where it starts in its script. */
public record SqlText(String sql, Position start) {
    public static SqlText of(String sql) {
        return new SqlText(sql, new Position(1, 1));
    }
}
