package dev.firn.planner.time;

/** When a dynamic table refreshes. Periods are 48 x 2^n seconds from the epoch, so ticks coincide across a graph. */
public final class Ticks {
    public static final long SECOND = 1_000_000;

    /** The period on which tables that fell out of step meet again. */
    public static final long RETRY_PERIOD = 750_000;

    /** The period of a lag of 100 ms. */
    public static final long SHORTEST_PERIOD = 46_875;

    /** The period on which an idle table checks that it has missed no change. */
    public static final long IDLE_PERIOD = 12 * SECOND;

    /** The shortest period of a table whose ticks fail, or meet a suspension. */
    public static final long STALLED_PERIOD = 375_000;

    /** However quick the last refreshes were, the next may meet a compaction or a pause. */
    private static final long LEAST_ALLOWANCE = SECOND;

    private Ticks() {}

    /**
     * The largest period that keeps the lag under the budget. It does not shrink below a quarter of the budget: a table
     * that cannot keep up gains nothing by asking more often. All arguments are microseconds.
     *
     * @param cost how long after its data timestamp a refresh has lately committed
     * @param longestUpstreamRun the slowest refresh that a tick sets off upstream, which must not be asked for faster
     *     than it runs
     */
    public static long period(long budget, long cost, long longestUpstreamRun) {
        long allowance = Math.max(LEAST_ALLOWANCE, cost + cost / 2);
        long room = Math.max(budget - allowance, budget / 2);
        long period = SHORTEST_PERIOD;
        while (period <= room / 2 || period < longestUpstreamRun) {
            period *= 2;
        }
        return period;
    }

    /** The last tick at or before the instant. */
    public static long latest(long period, long instant) {
        return instant - Math.floorMod(instant, period);
    }

    /** The first tick after the instant. */
    public static long next(long period, long instant) {
        return latest(period, instant) + period;
    }

    /** How long to rest after a failure: the failed run's time, doubled for each earlier failure, up to a minute. */
    public static long backOff(long runTime, int failures) {
        return Math.min(60 * SECOND, runTime << Math.min(Math.max(failures - 1, 0), 20));
    }

    /** A running estimate that rises at once and falls slowly, since a late refresh costs more than an early one. */
    public static long estimate(long previous, long measured) {
        return Math.max(measured, (3 * previous + measured) / 4);
    }
}
