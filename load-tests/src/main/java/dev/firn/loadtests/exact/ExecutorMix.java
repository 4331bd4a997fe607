package dev.firn.loadtests.exact;

import dev.firn.persistence.executor.Executor;
import java.util.List;

/** Which executors run a scenario's steps. */
enum ExecutorMix {
    /** Every step that has a Java form. */
    INLINE,
    DUCKDB,
    /** Steps of over a few rows go to DuckDB, so that rows pass between the two all the time. */
    MIXED;

    static ExecutorMix of(long seed) {
        return values()[Math.floorMod(seed, values().length)];
    }

    Executor of(Executor executor, long seed) {
        return switch (this) {
            case INLINE -> executor;
            case DUCKDB -> executor.withInlineRows(0);
            case MIXED -> executor.withInlineRows(new Dice(seed).pick(List.of(4, 8, 12, 24)));
        };
    }
}
