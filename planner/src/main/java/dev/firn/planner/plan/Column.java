package dev.firn.planner.plan;

import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A column of a plan, and the expression that reads it. Operators name columns by id and never by place, so a rewrite
 * need not renumber anything. The name is only for people.
 */
public record Column(long id, String name, SqlType type) implements Expr {
    private static final AtomicLong NEXT_ID = new AtomicLong();

    /** A column unlike any other. The printer numbers columns afresh, so ids never reach SQL or a fingerprint. */
    public static Column fresh(String name, SqlType type) {
        return new Column(NEXT_ID.incrementAndGet(), name, type);
    }

    /** The columns as the fields of a table, with ids from 1. */
    public static List<Field> fields(List<Column> columns) {
        return Lists.generate(columns.size(), i -> Field.of(i + 1, columns.get(i).name, columns.get(i).type));
    }

    // Written out, since planning a small refresh mostly compares columns, and the id nearly always decides.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Column that && id == that.id && name.equals(that.name) && type.equals(that.type));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }

    public Column copy() {
        return fresh(name, type);
    }
}
