package dev.firn.persistence.refresh;

import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.version.StateUse;
import org.jspecify.annotations.Nullable;

/** Whether a table under AUTO keeps its hidden state: not while it recomputes for cost, unless that is next to free. */
final class StatePolicy {
    /** What writing hidden state adds to a recompute, roughly. */
    private static final double MICROS_A_ROW = 0.5;

    private static final long MICROS_A_PART = 6000;

    /** State is kept if it adds no more than this time, or a tenth of what the quickest query takes over its inputs. */
    private static final long FREE_MICROS = 8000;

    private static final double FREE_MICROS_AN_INPUT_ROW = 0.002;

    /** State has repaid its building once so many changes have been applied with it. */
    private static final int REPAID = 4;

    private static final int MOST_PATIENCE = 64;

    private StatePolicy() {}

    /** Whether a recompute for cost should leave out state like this. */
    static boolean isCostly(Layout own, long inputRows) {
        double micros = own.parts().keySet().stream()
                .filter(part -> part != Layout.VISIBLE)
                .mapToDouble(part -> MICROS_A_PART + MICROS_A_ROW * own.rows(part))
                .sum();
        return micros > Math.max(FREE_MICROS, FREE_MICROS_AN_INPUT_ROW * inputRows);
    }

    /** Whether a change that is worth applying ends the wait. */
    static boolean isDue(StateUse use) {
        return use.streak() + 1 >= use.patience();
    }

    /** State that goes before it has repaid its building waits twice as long the next time, so it cannot flap. */
    static StateUse afterPlainRecompute(@Nullable StateUse use, boolean worthApplying) {
        if (use != null && use.dropped()) {
            return new StateUse(true, worthApplying ? use.streak() + 1 : 0, use.patience());
        }
        return new StateUse(true, 0, use == null ? 1 : Math.min(MOST_PATIENCE, 2 * use.patience()));
    }

    static @Nullable StateUse afterRebuild(@Nullable StateUse use) {
        return use == null ? null : new StateUse(false, 0, use.patience());
    }

    /** State that has repaid its building is as if it had never been dropped. */
    static @Nullable StateUse afterIncremental(@Nullable StateUse use) {
        return use == null || use.streak() + 1 >= REPAID ? null : new StateUse(false, use.streak() + 1, use.patience());
    }
}
