package dev.firn.loadtests.chaos;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for conditions. The timeout is long enough that reaching it means a real failure. */
final class Waiting {
    static final Duration TIMEOUT = Duration.ofMinutes(4);

    private Waiting() {}

    static boolean until(BooleanSupplier condition) {
        return until(TIMEOUT, condition);
    }

    static boolean until(Duration timeout, BooleanSupplier condition) {
        long deadline = System.nanoTime() + timeout.toNanos();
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
