package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.time.Clock;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.time.Ticks;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** When a dynamic table next ticks, from its lag and from how long its refreshes and those upstream have taken. */
final class RefreshSchedule {
    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final LongConsumer tick;
    private long budget;
    private long cost;
    private long lastRun;
    private long sustainedRun;
    private long upstreamRun;
    private long planned;
    private long lastTick;

    /** Whether the last refresh failed or met a suspension, so that the next would most likely be in vain. */
    private boolean stalled;
    /** Whether a tick has been missed, so that waiting for the next one could overrun the budget. */
    private boolean behind = true;

    RefreshSchedule(Entity<DynamicState> self, RefreshProgress progress, LongConsumer tick) {
        this.self = self;
        this.progress = progress;
        this.tick = tick;
        RefreshRecord last = self.state().outcomes().last();
        if (last != null && last.endedAt() != null && last.state() == RefreshRecord.State.SUCCEEDED) {
            cost = Math.max(0, last.endedAt() - last.dataTimestamp());
        }
    }

    /** When the lag runs out, if the refresh at this timestamp does not come. */
    long deadline(long timestamp) {
        return (progress.frontier() == null ? timestamp : lagOrigin(timestamp)) + budget;
    }

    private long lagOrigin(long timestamp) {
        return Math.max(progress.reached(), Math.min(progress.idleness().until(), timestamp));
    }

    /**
     * Whether a table that usually keeps up would overrun its budget by skipping one tick. A longer period makes up for a
     * skip in time.
     */
    boolean cannotSpareATick() {
        return cost <= budget / 2 && Ticks.period(budget, cost, upstreamRun) <= Ticks.RETRY_PERIOD;
    }

    /** How long the slowest refresh takes, here or upstream. Consumers must not tick faster. */
    long longestRun() {
        return Math.max(sustainedRun, upstreamRun);
    }

    @Nullable
    Long nextTick() {
        return planned == 0 ? null : planned;
    }

    void setStalled(boolean inVain) {
        stalled = inVain;
    }

    void setBehind(boolean missed) {
        behind = missed;
    }

    /**
     * Learns from a refresh that succeeded. One slow run, such as a first load or a bulk change, slows no ticks down:
     * it takes two scheduled ones in a row.
     *
     * @param runTime 0 for NO_DATA
     */
    void measured(ReadyRefresh refresh, long runTime) {
        long took = Math.max(0, self.now() - refresh.pending().timestamp);
        cost = runTime > 0 ? Ticks.estimate(cost, took) : Math.max(cost, took);
        upstreamRun = refresh.longestUpstreamRun();
        stalled = false;
        if (refresh.pending().isScheduled() || runTime < lastRun) {
            sustainedRun = Math.min(lastRun, runTime);
            lastRun = runTime;
        }
    }

    /**
     * Sets the alarm for the next tick. Only a published table with a lag of its own has one.
     *
     * @param free whether a tick now would not be skipped
     * @param awaited gives the earliest data timestamp that a client waits for
     */
    void plan(boolean free, LongSupplier awaited) {
        long now = self.now();
        long lag = self.state().scheduling().awaitsUser() ? 0 : lagMicros();
        behind |= lag != budget;
        budget = lag;
        if (budget == 0) {
            planned = 0;
            self.cancelAlarm("tick");
        } else if (planned == 0 || planned > now) {
            long period = Ticks.period(budget, cost, Math.max(upstreamRun, stalled ? Ticks.STALLED_PERIOD : 0));
            long next = Ticks.next(period, now);
            long due =
                    budget < Idleness.LAGS_BELOW ? Math.min(progress.idleness().until(), awaited.getAsLong()) : 0;
            if (due > Math.max(lastTick, progress.reached())) {
                next = Ticks.next(period, due - 1);
            } else if (behind && free && progress.frontier() != null && next + cost > deadline(next)) {
                next = Math.min(next, Ticks.next(Ticks.RETRY_PERIOD, now));
            }
            arm(next, period);
        }
    }

    private void arm(long next, long period) {
        if (next != planned) {
            planned = next;
            self.alarm("tick", next, () -> {
                planned = 0;
                lastTick = Math.max(next, Ticks.latest(period, self.now()));
                tick.accept(lastTick);
            });
        }
    }

    /** The lag as the catalog has it now; 0 for none. */
    long lagMicros() {
        return self.catalogState()
                .catalog()
                .byId(self.id())
                .flatMap(table -> ((DynamicTableDefinition) table.definition()).lag())
                .map(Clock::micros)
                .orElse(0L);
    }
}
