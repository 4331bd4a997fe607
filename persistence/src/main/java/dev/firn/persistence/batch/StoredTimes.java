package dev.firn.persistence.batch;

import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.List;

/**
 * How files and batches hold a time. Its own column has the microseconds. If a write may have met finer
 * times, a second column has the last three digits, and NULL where those are 0. So data without them is stored, pruned and
 * read as if they did not exist, and a file's description tells whether a scan needs a width with nanoseconds.
 */
public final class StoredTimes {
    /** The second column's field id is the first one's plus this. */
    private static final int NANOS_FIELDS = 1_000_000_000;

    private StoredTimes() {}

    public static int nanosField(int field) {
        return NANOS_FIELDS + field;
    }

    public static boolean isNanosField(int field) {
        return field > NANOS_FIELDS;
    }

    /** Select items that store a time under its field's name, and its nanoseconds if the width has them. */
    public static String split(int field, SqlType type, Width width) {
        String name = Sql.field(field);
        if (!type.holdsTimeOfDay() || !width.hasNanos()) {
            return name;
        }
        return Nanos.micros("q." + name, type, width) + " AS " + name + ", NULLIF("
                + Nanos.nanos("q." + name, type, width) + ", 0) AS " + Sql.field(nanosField(field));
    }

    /** A query of {@link #split} items over another. */
    public static String select(List<String> items, String query, Width width) {
        return width.hasNanos() ? "SELECT " + String.join(", ", items) + " FROM (" + query + ") AS q" : query;
    }

    /** SQL that reads a stored time in the representation of a width. */
    static String joined(String relation, int field, SqlType type, Width width, boolean hasNanos) {
        if (hasNanos && !width.hasNanos()) {
            throw new Nanos.Needed();
        }
        String micros = "CAST(" + relation + "." + Sql.field(field) + " AS "
                + width.withoutNanos().physical(type) + ")";
        String nanos = hasNanos ? "COALESCE(" + relation + "." + Sql.field(nanosField(field)) + ", 0)" : "0";
        return Nanos.join(micros, nanos, type, width);
    }
}
