package dev.firn.planner.plan;

import dev.firn.planner.type.SqlType;

/** An output column and the expression that fills it. */
public record Assignment(Column column, Expr value) {
    public static Assignment keep(Column column) {
        return new Assignment(column, column);
    }

    public static Assignment fresh(String name, Expr value) {
        return new Assignment(Column.fresh(name, value.type()), value);
    }

    /** A new column that counts the rows, or with an argument those in which it is not NULL. */
    public static Assignment count(String name, Expr... argument) {
        return fresh(name, BasicAggregation.COUNT.of(SqlType.COUNT, argument));
    }
}
