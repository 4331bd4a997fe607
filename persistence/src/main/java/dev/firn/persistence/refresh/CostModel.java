package dev.firn.persistence.refresh;

import dev.firn.persistence.version.RefreshCosts;
import java.util.Locale;
import java.util.Optional;

/** AUTO's choice between applying a change and recomputing, from the size of the change and measured costs. */
final class CostModel {
    /** No measurement, however stale, makes a change smaller than both of these recompute. */
    private static final long FEWEST_ROWS = 10_000;

    private static final double LEAST_SHARE = 0.02;
    /** Until one is measured, a changed row is taken to cost this many times a recomputed one. */
    private static final double ASSUMED_PENALTY = 3;

    private CostModel() {}

    /** Why a recompute is the cheaper way, if it is. */
    static Optional<String> prefersRecompute(RefreshCosts costs, long changedRows, long inputRows) {
        if (!isSizeable(changedRows, inputRows)) {
            return Optional.empty();
        }
        double perInputRow = (double) Math.max(1, costs.recomputeMicros()) / Math.max(1, costs.recomputeRows());
        // A recompute of a far smaller table measured mostly overhead, and says nothing of one this size.
        boolean measured = costs.incrementalRows() > 0 && costs.recomputeRows() * 10 >= inputRows;
        double perChangedRow =
                measured ? (double) costs.incrementalMicros() / costs.incrementalRows() : perInputRow * ASSUMED_PENALTY;
        double ratio = perChangedRow * changedRows / (perInputRow * Math.max(1, inputRows));
        return ratio <= 1
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "%,d rows changed in inputs of %,d. Applying them was %s to cost %.1f times a recompute. Set REFRESH_MODE = INCREMENTAL never to recompute for cost.",
                        changedRows,
                        inputRows,
                        measured ? "estimated from past refreshes" : "assumed",
                        ratio));
    }

    static RefreshCosts afterIncremental(RefreshCosts costs, long micros, long changedRows, long inputRows) {
        return isSizeable(changedRows, inputRows)
                ? new RefreshCosts(costs.recomputeMicros(), costs.recomputeRows(), micros, changedRows)
                : costs;
    }

    /** Each recompute discounts the incremental measurement, so that one slow run cannot rule that way out for good. */
    static RefreshCosts afterRecompute(RefreshCosts costs, long micros, long inputRows) {
        return new RefreshCosts(micros, inputRows, costs.incrementalMicros() * 9 / 10, costs.incrementalRows());
    }

    private static boolean isSizeable(long changedRows, long inputRows) {
        return changedRows >= FEWEST_ROWS && changedRows >= inputRows * LEAST_SHARE;
    }
}
