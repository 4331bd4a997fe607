package dev.firn.planner.plan;

/** One term of an ordering. Values compare as the executor holds them: the binder wraps those that must not. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(Expr value) {
        return new SortKey(value, false, false);
    }

    public SortKey over(Expr other) {
        return new SortKey(other, descending, nullsFirst);
    }
}
