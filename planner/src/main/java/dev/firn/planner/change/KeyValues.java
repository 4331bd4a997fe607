package dev.firn.planner.change;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values, or ranges of values, of the keys in a temporary table. They are read on first use, to prune scans. */
final class KeyValues {
    /** Up to this many rows, the values themselves are read; beyond, only their ranges. */
    private static final long MOST_READ = 4096;

    /** Whole numbers that lie far apart are sorted into so many buckets, to find the gaps between them. */
    private static final int BUCKETS = 1024;

    private static final int SPARSE = 8;
    private static final InternalOperation BUCKET =
            new InternalOperation("bucket", "floor(CAST(%s AS DOUBLE) / %s)", KeyValues::buckets);

    private record Extent(List<Object> values, boolean whole, boolean hasNull) {}

    private final Steps steps;
    private final Plan rows;
    private final long atMost;
    private final Map<Integer, Map<Object, Object>> clusters = new HashMap<>();
    private @Nullable List<Extent> extents;

    KeyValues(Steps steps, Plan rows, long atMost) {
        this.steps = steps;
        this.rows = rows;
        this.atMost = atMost;
    }

    Steps steps() {
        return steps;
    }

    long atMost() {
        return atMost;
    }

    Plan rows() {
        return rows;
    }

    boolean hasNull(int index) {
        return extent(index).hasNull();
    }

    /** A condition that is true at least wherever the target equals a value of the key at this index. */
    Expr hint(int index, Column target, boolean nullsMatch) {
        SqlType type = rows.columns().get(index).type();
        if (!ValueOrder.covers(type) || type.kind() != target.type().kind()) {
            return Expr.TRUE;
        }
        Extent extent = extent(index);
        List<Object> values = extent.values();
        Expr hint = extent.whole() || values.isEmpty()
                ? RangeHint.of(target, values, type)
                : RangeHint.inRanges(
                        target,
                        clusters.computeIfAbsent(index, key -> clusters(index, values.get(0), values.get(1))),
                        type);
        return nullsMatch && extent.hasNull() ? Logic.OR.of(hint, Logic.IS_NULL.of(target)) : hint;
    }

    private Map<Object, Object> clusters(int index, Object least, Object greatest) {
        Column column = rows.columns().get(index);
        double span = least instanceof BigDecimal low
                ? ((BigDecimal) greatest).subtract(low).doubleValue()
                : 0;
        if (span <= SPARSE * (double) atMost || column.type().scale() > 0) {
            return Map.of(least, greatest);
        }
        Assignment bucket = Assignment.fresh(
                "bucket", BUCKET.of(SqlType.FLOAT, column, new Expr.Literal(span / BUCKETS, SqlType.FLOAT)));
        Plan buckets = new Plan.Aggregate(
                Plans.extend(new Plan.Filter(rows, Logic.notNull(column)), List.of(bucket)),
                List.of(bucket.column()),
                List.of(
                        Assignment.fresh("least", BasicAggregation.MIN.of(column.type(), column)),
                        Assignment.fresh("greatest", BasicAggregation.MAX.of(column.type(), column))));
        Map<Object, Object> found = new HashMap<>();
        steps.read(buckets).forEach(row -> found.put(requireNonNull(row.get(1)), requireNonNull(row.get(2))));
        return found;
    }

    private static ColumnVector buckets(List<ColumnVector> args, SqlType type, int rows) {
        double width = (Double) requireNonNull(args.get(1).get(0));
        VectorWriter buckets = new VectorWriter(type, rows);
        for (int row = 0; row < rows; row++) {
            buckets.set(row, Math.floor(((BigDecimal) requireNonNull(args.get(0).get(row))).doubleValue() / width));
        }
        return buckets.build();
    }

    private Extent extent(int index) {
        if (extents == null) {
            extents = atMost <= MOST_READ ? values() : ranges();
        }
        return extents.get(index);
    }

    private List<Extent> values() {
        List<List<@Nullable Object>> found = steps.read(rows);
        return Lists.generate(rows.columns().size(), i -> {
            List<Object> values = Lists.mapNonNull(found, row -> row.get(i));
            return new Extent(values, true, values.size() < found.size());
        });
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
        return Lists.generate(
                rows.columns().size(),
                i -> new Extent(
                        Lists.mapNonNull(row.subList(3 * i, 3 * i + 2), bound -> bound),
                        false,
                        Boolean.TRUE.equals(row.get(3 * i + 2))));
    }
}
