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

    /** A change repays hidden state if applying it takes at most this share of a recompute. */
    private static final double REPAYING_SHARE = 0.5;

    /** A load meets cold files and writes all state and rows, so a recompute may take as little as this share of it. */
    private static final double LEAST_SHARE_OF_LOAD = 0.25;

    private CostModel() {}

    /** Why a recompute is the cheaper way, if it is. */
    static Optional<String> prefersRecompute(RefreshCosts costs, long changedRows, long inputRows) {
        double share = share(costs, changedRows, inputRows);
        if (share == 0) {
            return Optional.empty();
        }
        String change = String.format(
                Locale.ROOT, "%,d rows changed in inputs of %,d. Applying them was ", changedRows, inputRows);
        String wayOut = " Set REFRESH_MODE = INCREMENTAL never to recompute for cost.";
        if (share > 1) {
            String basis = isMeasured(costs) ? "estimated from past refreshes" : "assumed";
            return Optional.of(
                    change + basis + String.format(Locale.ROOT, " to cost %.1f times a recompute.", share) + wayOut);
        }
        return costs.rough() && isMeasured(costs) && share > LEAST_SHARE_OF_LOAD
                ? Optional.of(
                        change + "estimated to cost over a quarter of a load, so a recompute was timed once." + wayOut)
                : Optional.empty();
    }

    /** Whether changes like this one are so much cheaper to apply that they repay the building of hidden state. */
    static boolean repaysState(RefreshCosts costs, long changedRows, long inputRows) {
        return share(costs, changedRows, inputRows) <= REPAYING_SHARE;
    }

    /** The estimated time of applying a change, over that of a recompute. */
    private static double share(RefreshCosts costs, long changedRows, long inputRows) {
        if (changedRows < FEWEST_ROWS || changedRows < inputRows * LEAST_SHARE) {
            return 0;
        }
        double perInputRow = (double) Math.max(1, costs.recomputeMicros()) / Math.max(1, costs.recomputeRows());
        double assumed = Math.max(LEAST_MICROS_A_ROW, perInputRow * ASSUMED_PENALTY);
        return incrementalMicros(costs, changedRows, assumed) / (perInputRow * Math.max(1, inputRows));
    }

    /** What any change costs, plus a cost for each row. */
    private static double incrementalMicros(RefreshCosts costs, long changedRows, double assumedPerRow) {
        if (!isMeasured(costs)) {
            return costs.smallMicros() + assumedPerRow * changedRows;
        }
        // One slow small refresh must not make further rows look free.
        double fixed = Math.min((double) costs.smallMicros(), costs.incrementalMicros() / 2.0);
        return fixed + (costs.incrementalMicros() - fixed) * changedRows / costs.incrementalRows();
    }

    private static boolean isMeasured(RefreshCosts costs) {
        return costs.incrementalRows() >= FEWEST_ROWS;
    }

    /** Small changes are measured apart, so that they do not erase what is known of large ones. */
    static RefreshCosts afterIncremental(RefreshCosts costs, long micros, long changedRows, boolean metLargeTable) {
        boolean small = changedRows < FEWEST_ROWS;
        return new RefreshCosts(
                costs.recomputeMicros(),
                costs.recomputeRows(),
                costs.rough(),
                small ? costs.incrementalMicros() : micros,
                small ? costs.incrementalRows() : changedRows,
                small ? micros : costs.smallMicros(),
                metLargeTable);
    }

    static RefreshCosts afterRecompute(RefreshCosts costs, long micros, long inputRows) {
        return recomputed(costs, micros, inputRows, false);
    }

    /** After a first load, or another that built the table from scratch. */
    static RefreshCosts afterLoad(RefreshCosts costs, long micros, long inputRows) {
        return recomputed(costs, micros, inputRows, true);
    }

    /** Each recompute discounts the incremental measurements, so that one slow run cannot rule that way out for good. */
    private static RefreshCosts recomputed(RefreshCosts costs, long micros, long inputRows, boolean rough) {
        return new RefreshCosts(
                micros,
                inputRows,
                rough,
                costs.incrementalMicros() * 9 / 10,
                costs.incrementalRows(),
                costs.smallMicros() * 9 / 10,
                costs.metLargeTable());
    }
}
