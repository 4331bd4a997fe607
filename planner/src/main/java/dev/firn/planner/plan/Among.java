package dev.firn.planner.plan;

import com.google.common.collect.ImmutableSortedSet;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;

/**
 * Holds of every value in a set, and perhaps of others: a hint that lets a scan skip files and row groups. An exact
 * join must follow it.
 *
 * @param values not NULL, of a type that {@link ValueOrder#covers}
 */
public record Among(NavigableSet<Object> values) implements Operation {
    private static final int MOST_LISTED = 8;

    public static Expr of(Column column, Collection<Object> values, SqlType type) {
        if (values.isEmpty()) {
            return Expr.FALSE;
        }
        NavigableSet<Object> sorted = ImmutableSortedSet.copyOf(ValueOrder::compare, values);
        List<Expr> args = new ArrayList<>(List.of(column));
        (sorted.size() <= MOST_LISTED ? sorted : List.of(sorted.first(), sorted.last()))
                .forEach(value -> args.add(new Expr.Literal(value, type)));
        return new Expr.Call(new Among(sorted), args, SqlType.BOOLEAN);
    }

    @Override
    public String name() {
        return "AMONG";
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width) {
        return values.size() <= MOST_LISTED
                ? Logic.IN.sql(call, args, width)
                : "(" + args.get(0) + " BETWEEN " + args.get(1) + " AND " + args.get(2) + ")";
    }

    public boolean overlaps(Object least, Object greatest) {
        Object candidate = values.ceiling(least);
        return candidate != null && ValueOrder.compare(candidate, greatest) <= 0;
    }
}
