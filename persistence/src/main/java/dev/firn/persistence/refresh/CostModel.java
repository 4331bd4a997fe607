package dev.firn.persistence.refresh;

import dev.firn.persistence.version.RefreshCosts;
import java.util.Locale;
import java.util.Optional;

/** AUTO's choice between applying a change and recomputing, from the size of the change and measured costs. */
final class CostModel {
    /** A change below either of these bounds is always applied, whatever the measurements say. */
    private static final long FEWEST_ROWS = 10_000;

    private static final double LEAST_SHARE = 0.005;

    /** Until measured, a changed row is assumed to cost this many times as much as a recomputed one. */
    private static final double ASSUMED_PENALTY = 2;

    /** A floor for that assumption, since a recompute that only scans is far quicker per row than any change. */
    private static final double LEAST_MICROS_A_ROW = 0.6;

    private CostModel() {}

    /** Why a recompute is the cheaper way, if it is. */
    static Optional<String> prefersRecompute(RefreshCosts costs, long changedRows, long inputRows) {
        if (changedRows < FEWEST_ROWS || changedRows < inputRows * LEAST_SHARE) {
            return Optional.empty();
        }
        double perInputRow = (double) Math.max(1, costs.recomputeMicros()) / Math.max(1, costs.recomputeRows());
        double assumed = Math.max(LEAST_MICROS_A_ROW, perInputRow * ASSUMED_PENALTY);
        double ratio = incrementalMicros(costs, changedRows, assumed) / (perInputRow * Math.max(1, inputRows));
        return ratio <= 1
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "%,d rows changed in inputs of %,d. Applying them was %s to cost %.1f times a recompute. Set REFRESH_MODE = INCREMENTAL never to recompute for cost.",
                        changedRows,
                        inputRows,
                        costs.incrementalRows() > 0 ? "estimated from past refreshes" : "assumed",
                        ratio));
    }

    /** Estimates a change's time from the last one's, plus a cost for each row by which it is larger. */
    private static double incrementalMicros(RefreshCosts costs, long changedRows, double assumedPerRow) {
        if (costs.incrementalRows() == 0) {
            return assumedPerRow * changedRows;
        }
        double perRow = (double) costs.incrementalMicros() / costs.incrementalRows();
        long beyond = changedRows - costs.incrementalRows();
        return costs.incrementalMicros() + beyond * (beyond < 0 ? perRow : Math.min(perRow, assumedPerRow));
    }

    static RefreshCosts afterIncremental(RefreshCosts costs, long micros, long changedRows, boolean metLargeTable) {
        return new RefreshCosts(costs.recomputeMicros(), costs.recomputeRows(), micros, changedRows, metLargeTable);
    }

    /** Each recompute discounts the incremental measurement, so that one slow run cannot rule that way out for good. */
    static RefreshCosts afterRecompute(RefreshCosts costs, long micros, long inputRows) {
        return new RefreshCosts(
                micros, inputRows, costs.incrementalMicros() * 9 / 10, costs.incrementalRows(), costs.metLargeTable());
    }
}
