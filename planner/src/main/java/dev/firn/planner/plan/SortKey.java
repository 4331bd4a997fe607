package dev.firn.planner.plan;

import java.util.List;

/** One term of an ordering. Values compare as the executor holds them: the binder wraps those that must not. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(Expr value) {
        return new SortKey(value, false, false);
    }

    /** The exact opposite of an order. */
    public static List<SortKey> reversed(List<SortKey> order) {
        return Lists.map(order, key -> new SortKey(key.value, !key.descending, !key.nullsFirst));
    }

    public SortKey over(Expr other) {
        return new SortKey(other, descending, nullsFirst);
    }
}
