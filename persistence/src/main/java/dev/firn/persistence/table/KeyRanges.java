package dev.firn.persistence.table;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.print.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The few ranges of a file's integer column that hold all the keys that a scan wants. Given only the least and the
 * greatest key, DuckDB would read every row group between two clusters, such as the oldest rows and the newest.
 */
final class KeyRanges {
    /** Each range is a separate scan, so keys closer than the file's range divided by this share one. */
    private static final int NEAR = 8;

    private record Interval(BigDecimal least, BigDecimal greatest) {
        BigDecimal length() {
            return greatest.subtract(least);
        }
    }

    private KeyRanges() {}

    /** Mutually exclusive conditions on the file's own columns; empty if they would save little. */
    static Optional<List<String>> of(DataFile file, Plan.Scan scan, Expr condition) {
        if (file.rows() <= Tuning.DEFAULT.rowGroupRows()) {
            return Optional.empty();
        }
        for (Expr term : Logic.conjuncts(condition)) {
            if (term instanceof Expr.Call call
                    && call.operation() instanceof RangeHint among
                    && scan.columns().contains(call.args().get(0))) {
                int field = scan.fields().get(scan.columns().indexOf(call.args().get(0)));
                Optional<List<String>> found =
                        field > 0 ? of(among, field, file.columns().get(field)) : Optional.empty();
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<List<String>> of(RangeHint keys, int field, @Nullable ColumnRange range) {
        if (range == null
                || !range.type().equals(StoredType.INT64)
                || !(range.min() instanceof Long min)
                || !(range.max() instanceof Long max)) {
            return Optional.empty();
        }
        Interval whole = new Interval(BigDecimal.valueOf(min), BigDecimal.valueOf(max));
        BigDecimal near =
                whole.length().divideToIntegralValue(BigDecimal.valueOf(NEAR)).max(BigDecimal.ONE);
        Deque<Interval> intervals = new ArrayDeque<>();
        keys.overlapping(whole.least(), whole.greatest()).forEach((from, to) -> {
            BigDecimal least = whole.least().max((BigDecimal) from).setScale(0, RoundingMode.FLOOR);
            BigDecimal greatest = whole.greatest().min((BigDecimal) to).setScale(0, RoundingMode.CEILING);
            boolean joins = !intervals.isEmpty()
                    && least.subtract(intervals.getLast().greatest()).compareTo(near) <= 0;
            intervals.add(new Interval(joins ? intervals.removeLast().least() : least, greatest));
        });
        BigDecimal covered = intervals.stream().map(Interval::length).reduce(BigDecimal.ZERO, BigDecimal::add);
        boolean spares = intervals.size() <= 2 && covered.add(covered).compareTo(whole.length()) < 0;
        return spares && !intervals.isEmpty()
                ? Optional.of(Lists.map(
                        intervals,
                        interval -> Sql.field(field) + " BETWEEN " + interval.least() + " AND " + interval.greatest()))
                : Optional.empty();
    }
}
