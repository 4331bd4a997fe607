package dev.firn.persistence.table;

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
 * The few stretches of a file's integer column that hold all the keys a scan is after. The executor is told only the least
 * and the greatest key, and would read every row group between two clusters, such as the oldest rows and the newest.
 */
final class KeyRanges {
    /** Each stretch is a scan of its own, so keys this close together, as a share of the file's range, are in one. */
    private static final int NEAR = 8;

    private record Stretch(BigDecimal least, BigDecimal greatest) {
        BigDecimal length() {
            return greatest.subtract(least);
        }
    }

    private KeyRanges() {}

    /** Conditions on the file's own columns, no two of which hold of one row; nothing if they would spare little. */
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

    private static Optional<List<String>> of(RangeHint keys, int field, DataFile.@Nullable Range range) {
        if (range == null || !range.physical().equals("BIGINT") || range.min() == null || range.max() == null) {
            return Optional.empty();
        }
        Stretch whole = new Stretch(new BigDecimal(range.min()), new BigDecimal(range.max()));
        BigDecimal near =
                whole.length().divideToIntegralValue(BigDecimal.valueOf(NEAR)).max(BigDecimal.ONE);
        Deque<Stretch> stretches = new ArrayDeque<>();
        keys.overlapping(whole.least(), whole.greatest()).forEach((from, to) -> {
            BigDecimal least = whole.least().max((BigDecimal) from).setScale(0, RoundingMode.FLOOR);
            BigDecimal greatest = whole.greatest().min((BigDecimal) to).setScale(0, RoundingMode.CEILING);
            boolean joins = !stretches.isEmpty()
                    && least.subtract(stretches.getLast().greatest()).compareTo(near) <= 0;
            stretches.add(new Stretch(joins ? stretches.removeLast().least() : least, greatest));
        });
        BigDecimal covered = stretches.stream().map(Stretch::length).reduce(BigDecimal.ZERO, BigDecimal::add);
        boolean spares = stretches.size() <= 2 && covered.add(covered).compareTo(whole.length()) < 0;
        return spares && !stretches.isEmpty()
                ? Optional.of(Lists.map(
                        stretches,
                        stretch -> Sql.field(field) + " BETWEEN " + stretch.least() + " AND " + stretch.greatest()))
                : Optional.empty();
    }
}
