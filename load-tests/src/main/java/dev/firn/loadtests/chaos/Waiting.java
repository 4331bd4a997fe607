package dev.firn.loadtests.chaos;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for conditions, so long that only what will never happen runs out of time. */
final class Waiting {
    static final Duration PATIENCE = Duration.ofMinutes(4);

    private Waiting() {}

    static boolean until(BooleanSupplier condition) {
        return until(PATIENCE, condition);
    }

    static boolean until(Duration patience, BooleanSupplier condition) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            millis(300);
        }
        return true;
    }

    static void millis(long millis) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(millis));
    }
}
