package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * When a table that failures have suspended tries again. It is both an event and a part of the state. The table first
 * backs off. After that it runs once its inputs, definition or warehouse have changed, or, if the cause could go away
 * unnoticed, once enough time has passed.
 *
 * @param conditions a digest of what the failed refresh depended on
 * @param dataTimestamp of the failed refresh
 * @param restUntil before this it does not even look at its inputs
 * @param regardlessAt when it runs under the same conditions; none if it would fail in the same way
 */
record Retry(
        Problem problem,
        String conditions,
        long dataTimestamp,
        long restUntil,
        @Nullable Long regardlessAt) implements Event {

    private static final long MINUTE = TimeUnit.MINUTES.toMicros(1);
    private static final long DAY = TimeUnit.DAYS.toMicros(1);

    /** A slow refresh that keeps failing backs off for up to this many times its run time. */
    private static final int MAX_BACK_OFF_FACTOR = 16;

    /** @param retries how many have failed since the suspension */
    static Retry after(PendingRefresh pending, RefreshRecord refresh, Problem problem, long runTime, int retries) {
        long now = Objects.requireNonNull(refresh.endedAt());
        long factor = 1L << Math.min(retries, 20);
        long rest = Math.max(Math.min(MINUTE, factor * Ticks.SECOND), Math.min(factor, MAX_BACK_OFF_FACTOR) * runTime);
        boolean isVolatile = pending.ready()
                .map(ready -> ready.binding().query().isVolatile())
                .orElse(false);
        Long regardlessAt = null;
        if (neverRan(problem, refresh)) {
            regardlessAt = now + rest;
        } else if (dependsOnMachine(problem) || isVolatile) {
            regardlessAt = now + Math.max(rest, Math.min(DAY, factor * MINUTE));
        }
        return new Retry(problem, pending.conditions(problem), pending.timestamp, now + rest, regardlessAt);
    }

    /** Whether the query was kept from running, so that trying costs next to nothing. */
    private static boolean neverRan(Problem problem, RefreshRecord refresh) {
        return switch (problem.code()) {
            case STORAGE, UNAVAILABLE, CONFLICT, NO_WAREHOUSE -> true;
            case TIMEOUT -> refresh.work() == null;
            default -> false;
        };
    }

    /** Whether less load, more memory, another release or a restored file could end the failure. */
    static boolean dependsOnMachine(Problem problem) {
        return switch (problem.code()) {
            case TIMEOUT, OUT_OF_RESOURCES, CANCELLED, INTERNAL, DAMAGED -> true;
            default -> false;
        };
    }

    /** Whether a refresh that is ready to run, or has failed to bind, would only repeat the failure. */
    boolean wouldRepeat(PendingRefresh pending, String currentConditions, long now) {
        return conditions.equals(currentConditions)
                && !(dataTimestamp < pending.timestamp
                        && pending.ready()
                                .filter(ready -> ready.clockMovedSince(dataTimestamp))
                                .isPresent())
                && (regardlessAt == null || now < regardlessAt);
    }
}
