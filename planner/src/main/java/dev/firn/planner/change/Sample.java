package dev.firn.planner.change;

import dev.firn.planner.plan.Among;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What some expressions take in a temporary table, measured on first use, to prune the scans that must match them. */
final class Sample {
    /** Up to this many rows, the values themselves are read; beyond, only their range. */
    private static final long MOST_READ = 4096;

    private record Extent(List<Object> values, boolean whole, boolean hasNull) {}

    private final Steps steps;
    private final Plan rows;
    private final long atMost;
    private @Nullable List<Extent> extents;

    Sample(Steps steps, Plan rows, long atMost) {
        this.steps = steps;
        this.rows = rows;
        this.atMost = atMost;
    }

    Plan rows() {
        return rows;
    }

    boolean hasNull(int index) {
        return extent(index).hasNull();
    }

    /** Holds wherever the target equals one of the values in a column of the sample. */
    Expr hint(int index, Column target, boolean nullsMatch) {
        SqlType type = rows.columns().get(index).type();
        if (!ValueOrder.covers(type) || type.kind() != target.type().kind()) {
            return Expr.TRUE;
        }
        Extent extent = extent(index);
        List<Object> values = extent.values();
        Expr hint = extent.whole() || values.isEmpty()
                ? Among.of(target, values, type)
                : Logic.between(target, new Expr.Literal(values.get(0), type), new Expr.Literal(values.get(1), type));
        return nullsMatch && extent.hasNull() ? Logic.OR.of(hint, Logic.IS_NULL.of(target)) : hint;
    }

    private Extent extent(int index) {
        if (extents == null) {
            extents = atMost <= MOST_READ ? values() : ranges();
        }
        return extents.get(index);
    }

    private List<Extent> values() {
        List<List<@Nullable Object>> found = steps.read(rows);
        return IntStream.range(0, rows.columns().size())
                .mapToObj(i -> {
                    List<Object> values = present(found.stream().map(row -> row.get(i)));
                    return new Extent(values, true, values.size() < found.size());
                })
                .toList();
    }

    private List<Extent> ranges() {
        List<Assignment> calls = new ArrayList<>();
        for (Column column : rows.columns()) {
            calls.add(Assignment.fresh("least", BasicAggregation.MIN.of(column.type(), column)));
            calls.add(Assignment.fresh("greatest", BasicAggregation.MAX.of(column.type(), column)));
            calls.add(Assignment.fresh("has null", BasicAggregation.MAX.of(SqlType.BOOLEAN, Logic.IS_NULL.of(column))));
        }
        List<@Nullable Object> row =
                steps.read(new Plan.Aggregate(rows, List.of(), calls)).get(0);
        return IntStream.range(0, rows.columns().size())
                .mapToObj(i -> new Extent(
                        present(row.subList(3 * i, 3 * i + 2).stream()),
                        false,
                        Boolean.TRUE.equals(row.get(3 * i + 2))))
                .toList();
    }

    private static List<Object> present(Stream<@Nullable Object> values) {
        return values.filter(Objects::nonNull).map(Object.class::cast).toList();
    }
}
