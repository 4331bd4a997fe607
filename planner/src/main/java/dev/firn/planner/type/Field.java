package dev.firn.planner.type;

import org.jspecify.annotations.Nullable;

/**
 * A column of a stored table.
 *
 * @param id positive, and never reused within the table, so that files stay readable as columns come and go
 * @param defaultSql the text of the DEFAULT expression
 * @param sequence the id of the sequence behind AUTOINCREMENT
 */
public record Field(
        int id,
        String name,
        SqlType type,
        boolean nullable,
        @Nullable String defaultSql,
        @Nullable String sequence,
        @Nullable String comment) {

    public static Field of(int id, String name, SqlType type) {
        return new Field(id, name, type, true, null, null, null);
    }

    public Field named(String other) {
        return new Field(id, other, type, nullable, defaultSql, sequence, comment);
    }

    public Field withComment(@Nullable String other) {
        return new Field(id, name, type, nullable, defaultSql, sequence, other);
    }
}
