package dev.firn.actors.dynamic;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A dynamic table's failures and its suspension. A table that failures have suspended still opens scheduled rounds, to see
 * whether its {@link Retry} is due. Those that find nothing new leave no trace, and the first that succeeds resumes it.
 */
final class RefreshHealth {
    static final int MAX_FAILURES = 5;

    private record Attempt(long timestamp, Trigger trigger) {}

    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final RefreshReporter reporter;
    private final LongConsumer recovered;
    /** Why the latest rounds failed, so that a second asker does not make one run, and count, again. */
    private final Map<Attempt, Problem> failedAt = BoundedMaps.map(16);

    private @Nullable Problem lastProblem;
    private long restUntil;

    /** The last argument is given the instant at which a success has ended a suspension. */
    RefreshHealth(
            Entity<DynamicState> self, RefreshProgress progress, RefreshReporter reporter, LongConsumer recovered) {
        this.recovered = recovered;
        this.reporter = reporter;
        this.self = self;
        this.progress = progress;
    }

    @Nullable
    Suspension suspension() {
        return self.state().scheduling().suspension();
    }

    /** Whether it is suspended, and only a user can change that. */
    boolean awaitsUser() {
        return self.state().scheduling().awaitsUser();
    }

    /** The suspension, if it allows no scheduled round now. A new definition cuts the rest after a failure short. */
    Optional<Suspension> stoppage() {
        Retry retry = self.state().retry();
        boolean rests = retry != null
                && self.now() < retry.restUntil()
                && progress.redefinition()
                        .filter(stamp -> stamp.at() > retry.dataTimestamp())
                        .isEmpty();
        return Optional.ofNullable(suspension()).filter(any -> rests || awaitsUser());
    }

    /** The suspension under which a round is scheduled. Such a round reports no skip, and no input's failure. */
    Optional<Suspension> suspensionOf(PendingRefresh pending) {
        return Optional.ofNullable(suspension()).filter(any -> pending.isScheduled());
    }

    /** The suspension, if the round is not worth running under it. */
    Optional<Suspension> futile(PendingRefresh pending, Supplier<String> conditions) {
        return suspensionOf(pending).filter(any -> stoppage().isPresent() || wouldRepeat(pending, conditions.get()));
    }

    private boolean wouldRepeat(PendingRefresh pending, String conditions) {
        Retry retry = self.state().retry();
        // A restart may have brought more memory, or a newer Firn.
        return retry != null
                && (lastProblem != null || !Retry.dependsOnMachine(retry.problem()))
                && retry.wouldRepeat(pending, conditions, self.now());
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
        if (suspension() != null && !awaitsUser()) {
            progress.write();
            resume(self.state().scheduling().issuedAt());
            recovered.accept(self.now());
        }
    }

    void failed(PendingRefresh pending, RefreshRecord refresh, Problem problem, long runTime) {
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
        if (suspension() != null && !awaitsUser()) {
            restUntil = 0;
            self.record(
                    Retry.after(pending, refresh, problem, runTime, self.state().failures()));
        }
    }

    /** Obeys a user. It says no to a request older than the last one obeyed. */
    boolean set(boolean suspended, long issuedAt) {
        if (issuedAt <= self.state().scheduling().issuedAt()) {
            return false;
        }
        if (suspended) {
            suspend(null, issuedAt);
        } else {
            resume(issuedAt);
        }
        return true;
    }

    private void resume(long issuedAt) {
        restUntil = 0;
        DynamicState.Switch before = self.state().scheduling();
        Long resumedAt = before.suspension() == null ? before.lastResumedAt() : Long.valueOf(self.now());
        turn(new DynamicState.Switch(null, issuedAt, before.lastSuspendedAt(), resumedAt));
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
        // The clock of statements, by which the other changes are dated, can be ahead of this one.
        reporter.switched(Math.max(self.now(), switched.issuedAt()), suspension(), switched.suspension());
        self.record(switched);
    }
}
