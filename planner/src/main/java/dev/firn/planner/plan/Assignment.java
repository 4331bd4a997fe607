package dev.firn.planner.plan;

/** An output column and the expression that fills it. */
public record Assignment(Column column, Expr value) {
    public static Assignment keep(Column column) {
        return new Assignment(column, column);
    }

    public static Assignment fresh(String name, Expr value) {
        return new Assignment(Column.fresh(name, value.type()), value);
    }
}
