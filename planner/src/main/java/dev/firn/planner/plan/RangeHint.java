package dev.firn.planner.plan;

import com.google.common.collect.ImmutableSortedMap;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * True of every value in some ranges, and perhaps of others. It lets a scan skip files and row groups, and an exact
 * join must follow it.
 *
 * @param ranges from each least value to its greatest, apart from each other, of a type that {@link ValueOrder#covers}
 */
public record RangeHint(NavigableMap<Object, Object> ranges) implements Operation {
    private static final int MOST_LISTED = 8;

    /** Numbers must all have one scale. */
    public static Expr of(Column column, Collection<Object> values, SqlType type) {
        Map<Object, Object> points = new LinkedHashMap<>();
        for (Object value : values) {
            points.put(value, value);
        }
        return inRanges(column, points, type);
    }

    public static Expr inRanges(Column column, Map<Object, Object> ranges, SqlType type) {
        if (ranges.isEmpty()) {
            return Expr.FALSE;
        }
        RangeHint hint = new RangeHint(ImmutableSortedMap.copyOf(ranges, ValueOrder::compare));
        List<Expr> args = new ArrayList<>(List.of(column));
        (hint.isList()
                        ? hint.ranges.keySet()
                        : List.of(
                                hint.ranges.firstKey(), hint.ranges.lastEntry().getValue()))
                .forEach(value -> args.add(new Expr.Literal(value, type)));
        return new Expr.Call(hint, args, SqlType.BOOLEAN);
    }

    /** How many ranges the hints in a condition have. */
    public static int count(Expr condition) {
        return (int) Lists.sum(
                Exprs.nodes(condition),
                node -> node instanceof Expr.Call call && call.operation() instanceof RangeHint hint
                        ? hint.ranges.size()
                        : 0);
    }

    private boolean isList() {
        return ranges.size() <= MOST_LISTED && isPoints();
    }

    boolean isPoints() {
        return ranges.entrySet().stream().allMatch(range -> range.getKey().equals(range.getValue()));
    }

    @Override
    public String name() {
        return "AMONG";
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width) {
        return isList()
                ? Logic.IN.sql(call, args, width)
                : "(" + args.get(0) + " BETWEEN " + args.get(1) + " AND " + args.get(2) + ")";
    }

    /** The ranges that reach into one, whole. */
    public NavigableMap<Object, Object> overlapping(Object least, Object greatest) {
        Map.Entry<Object, Object> below = ranges.floorEntry(least);
        Object from = below != null && ValueOrder.compare(below.getValue(), least) >= 0 ? below.getKey() : least;
        return ranges.subMap(from, true, greatest, true);
    }
}
