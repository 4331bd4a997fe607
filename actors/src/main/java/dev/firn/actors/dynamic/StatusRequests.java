package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;

/**
 * Clients' requests for a dynamic table's status. An idle table has left out its ticks, so it first makes up for the last
 * one, and shows a data timestamp that is as recent as its lag asks for.
 */
final class StatusRequests {
    private static final String ALARM = "status";

    /** Monitoring must not hang on an input that does not answer. */
    private static final long LONGEST_WAIT = 250_000;

    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final RefreshSchedule schedule;
    private final RefreshQueue queue;
    private final RefreshLifecycle lifecycle;
    private final List<DynamicTableMessage.Describe> waiting = new ArrayList<>();
    private long madeUp;

    StatusRequests(
            Entity<DynamicState> self,
            RefreshProgress progress,
            RefreshSchedule schedule,
            RefreshQueue queue,
            RefreshLifecycle lifecycle) {
        this.self = self;
        this.progress = progress;
        this.schedule = schedule;
        this.queue = queue;
        this.lifecycle = lifecycle;
    }

    void receive(DynamicTableMessage.Describe request) {
        Idleness idleness = progress.idleness();
        long tick = Ticks.latest(Ticks.SHORTEST_PERIOD, Math.min(self.now(), idleness.until()));
        if (waiting.isEmpty()
                && tick > Math.max(madeUp, progress.reached())
                && self.state().scheduling().suspension() == null
                && (idleness.isIdle() || queue.first().isEmpty())) {
            madeUp = tick;
            queue.join(tick, Trigger.SCHEDULED, self.now(), 0, pending -> pending.ticked = true);
            self.alarm(ALARM, self.now() + LONGEST_WAIT, this::answer);
        } else if (waiting.isEmpty()) {
            answer(request);
            return;
        }
        waiting.add(request);
    }

    /** Answers those who wait, once the tick has ended or has turned out to have work. */
    void serve() {
        if (!waiting.isEmpty() && (!queue.hasAtOrBefore(madeUp) || lifecycle.isBusy())) {
            answer();
        }
    }

    private void answer() {
        self.cancelAlarm(ALARM);
        waiting.forEach(this::answer);
        waiting.clear();
    }

    private void answer(DynamicTableMessage.Describe request) {
        progress.write();
        DynamicState state = self.state();
        RefreshRecord executing =
                lifecycle.running().map(RunningRefresh::executing).orElse(null);
        Long nextTick = state.scheduling().suspension() == null ? schedule.nextTick() : null;
        self.replyIfCurrent(
                request, state.status(progress.frontier(), progress.idleness().until(), executing, nextTick));
    }
}
