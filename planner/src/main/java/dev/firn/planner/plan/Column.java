package dev.firn.planner.plan;

import dev.firn.planner.type.SqlType;
import java.util.concurrent.atomic.AtomicLong;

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

    public Column copy() {
        return fresh(name, type);
    }
}
