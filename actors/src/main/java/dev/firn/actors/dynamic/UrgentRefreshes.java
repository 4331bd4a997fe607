package dev.firn.actors.dynamic;

import com.google.common.primitives.Longs;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.time.Ticks;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Queues refreshes, whatever the table's lag, for as long as its rows are those of an earlier definition, or may be
 * damaged. They count as scheduled, so they respect suspensions, here and upstream, and their failures add up.
 */
final class UrgentRefreshes {
    private static final String ALARM = "urgent";

    /**
     * How often a refresh that was overtaken is queued again at once. After that it waits for a tick that all tables
     * share.
     */
    private static final int QUICK_ATTEMPTS = 4;

    /** The longest wait between two attempts is then 48 seconds. */
    private static final int MAX_DOUBLINGS = 6;

    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final RefreshHealth health;
    private final RefreshQueue queue;
    private @Nullable Long targetStamp;
    private @Nullable PendingRefresh last;
    private int attempts;
    private long earliestTimestamp;
    private long dueAt;

    UrgentRefreshes(Entity<DynamicState> self, RefreshProgress progress, RefreshHealth health, RefreshQueue queue) {
        this.self = self;
        this.progress = progress;
        this.health = health;
        this.queue = queue;
    }

    /** Makes the next attempt due at once, since whatever stopped the last may have gone. */
    void hurry() {
        last = null;
        attempts = 0;
        dueAt = 0;
        self.cancelAlarm(ALARM);
    }

    /** Queues a refresh if one is due and the queue is empty, and says whether it did. */
    boolean launch() {
        Long stamp = progress.urgentSince().filter(any -> mayRefresh()).orElse(null);
        if (!Objects.equals(stamp, targetStamp)) {
            targetStamp = stamp;
            hurry();
        }
        if (stamp == null || queue.first().isPresent()) {
            return false;
        }
        if (last != null) {
            planAfter(last);
            last = null;
        }
        if (self.now() < dueAt) {
            return false;
        }
        // Tables that one statement has redefined choose the same timestamp, and so share their inputs' refreshes.
        long timestamp = Longs.max(
                stamp, Ticks.latest(Ticks.RETRY_PERIOD, self.now()), earliestTimestamp, progress.reached() + 1);
        attempts++;
        earliestTimestamp = timestamp + 1;
        queue.join(timestamp, Trigger.SCHEDULED, self.now(), 0, pending -> {
            pending.ticked = true;
            last = pending;
        });
        return true;
    }

    private boolean mayRefresh() {
        return !health.awaitsUser()
                && self.definition(DynamicTableDefinition.class)
                        .filter(DynamicTableDefinition::isScheduled)
                        .isPresent();
    }

    private void planAfter(PendingRefresh ended) {
        earliestTimestamp = Math.max(earliestTimestamp, ended.passedAt + 1);
        if (ended.passedAt == 0 || attempts >= QUICK_ATTEMPTS) {
            dueAt = Ticks.next(Ticks.RETRY_PERIOD << Math.min(attempts - 1, MAX_DOUBLINGS), self.now());
            // The table proceeds after every alarm, and so calls launch again.
            self.alarm(ALARM, dueAt, () -> {});
        }
    }
}
