package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Recent;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A dynamic table's failures and its suspension. */
final class Health {
    static final int MAX_FAILURES = 5;

    private record Attempt(long timestamp, Trigger trigger) {}

    private final Entity<DynamicState> self;
    private final Progress progress;
    private final Reports reports;
    /** Why the latest rounds failed, so that a second asker does not make one run, and count, again. */
    private final Map<Attempt, Problem> failedAt = Recent.map(16);

    private @Nullable Problem lastProblem;
    private long restUntil;

    Health(Entity<DynamicState> self, Progress progress, Reports reports) {
        this.reports = reports;
        this.self = self;
        this.progress = progress;
    }

    @Nullable
    Suspension suspension() {
        return self.state().scheduling().suspension();
    }

    Optional<Problem> failureAt(long timestamp, Trigger trigger) {
        return Optional.ofNullable(failedAt.get(new Attempt(timestamp, trigger)));
    }

    /** The failure after which scheduled refreshes still wait. */
    Optional<Problem> resting() {
        return self.now() < restUntil ? Optional.ofNullable(lastProblem) : Optional.empty();
    }

    void succeeded() {
        restUntil = 0;
    }

    void failed(RefreshRecord refresh, Problem problem, long runTime) {
        progress.failed(refresh);
        failedAt.put(new Attempt(refresh.dataTimestamp(), refresh.trigger()), problem);
        if (refresh.trigger() != Trigger.SCHEDULED) {
            return;
        }
        int failures = self.state().failures();
        lastProblem = problem;
        restUntil = self.now() + Ticks.backOff(runTime, failures);
        // An outage of the store or the cluster ends without anyone touching the table, and so must its effect.
        boolean outage = problem.code() == ErrorCode.STORAGE || problem.code() == ErrorCode.UNAVAILABLE;
        if (failures >= MAX_FAILURES && !outage && suspension() == null) {
            suspend(problem, self.state().scheduling().issuedAt());
        }
    }

    /** Obeys a user. It says no to a request older than the last one obeyed. */
    boolean set(boolean suspended, long issuedAt) {
        DynamicState.Switch before = self.state().scheduling();
        if (issuedAt <= before.issuedAt()) {
            return false;
        }
        if (suspended) {
            suspend(null, issuedAt);
        } else {
            restUntil = 0;
            Long resumedAt = before.suspension() == null ? before.lastResumedAt() : Long.valueOf(self.now());
            turn(new DynamicState.Switch(null, issuedAt, before.lastSuspendedAt(), resumedAt));
        }
        return true;
    }

    void cloned() {
        long now = self.now();
        self.record(new DynamicState.Switch(new Suspension(now, null, true, null), 0, now, null));
    }

    private void suspend(@Nullable Problem cause, long issuedAt) {
        Suspension before = suspension();
        Suspension after = before != null && !before.cloned() && Objects.equals(before.problem(), cause)
                ? before
                : new Suspension(self.now(), cause, false, null);
        turn(new DynamicState.Switch(
                after, issuedAt, after.since(), self.state().scheduling().lastResumedAt()));
    }

    private void turn(DynamicState.Switch switched) {
        reports.switched(suspension(), switched.suspension());
        self.record(switched);
    }
}
