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
 * A dynamic table's failures and its suspension. A table that failures have suspended still queues scheduled refreshes,
 * to see whether its {@link Retry} is due. Those that find nothing new leave no row in the history, and the first that
 * succeeds resumes the table.
 */
final class RefreshHealth {
    static final int MAX_FAILURES = 5;

    private record Attempt(long timestamp, Trigger trigger) {}

    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final RefreshReporter reporter;
    private final LongConsumer recovered;
    /**
     * Why the latest refreshes failed, so that a second asker does not cause another run and another counted failure.
     */
    private final Map<Attempt, Problem> failedAt = BoundedMaps.map(16);

    private @Nullable Problem lastProblem;
    private long backOffUntil;

    /** {@code recovered} is called, with the time, when a successful refresh ends a suspension. */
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

    /** The suspension, if it allows no scheduled refresh now. A new definition ends the back-off after a failure. */
    Optional<Suspension> blockingSuspension() {
        Retry retry = self.state().retry();
        boolean backsOff = retry != null
                && self.now() < retry.restUntil()
                && progress.redefinition()
                        .filter(stamp -> stamp.at() > retry.dataTimestamp())
                        .isEmpty();
        return Optional.ofNullable(suspension()).filter(any -> backsOff || awaitsUser());
    }

    /**
     * The suspension, if this is a scheduled refresh. Such a refresh reports neither skips nor its inputs' failures.
     */
    Optional<Suspension> suspensionOf(PendingRefresh pending) {
        return Optional.ofNullable(suspension()).filter(any -> pending.isScheduled());
    }

    /** The suspension, if it forbids the refresh, or the refresh would only repeat the failure behind it. */
    Optional<Suspension> futile(PendingRefresh pending, Supplier<String> conditions) {
        return suspensionOf(pending)
                .filter(any -> blockingSuspension().isPresent() || wouldRepeat(pending, conditions.get()));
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

    /** The last failure, for as long as scheduled refreshes back off after it. */
    Optional<Problem> backingOffAfter() {
        return self.now() < backOffUntil ? Optional.ofNullable(lastProblem) : Optional.empty();
    }

    void succeeded() {
        backOffUntil = 0;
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
        backOffUntil = self.now() + Ticks.backOff(runTime, failures);
        // An outage of the store or the cluster ends by itself, so it must not suspend the table.
        boolean outage = problem.code() == ErrorCode.STORAGE || problem.code() == ErrorCode.UNAVAILABLE;
        if (failures >= MAX_FAILURES && !outage && suspension() == null) {
            suspend(problem, self.state().scheduling().issuedAt());
        }
        if (suspension() != null && !awaitsUser()) {
            backOffUntil = 0;
            self.record(
                    Retry.after(pending, refresh, problem, runTime, self.state().failures()));
        }
    }

    /** Applies a user's SUSPEND or RESUME, and says whether it did. One older than the last applied is ignored. */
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
        backOffUntil = 0;
        DynamicState.Scheduling before = self.state().scheduling();
        Long resumedAt = before.suspension() == null ? before.lastResumedAt() : Long.valueOf(self.now());
        recordScheduling(new DynamicState.Scheduling(null, issuedAt, before.lastSuspendedAt(), resumedAt));
    }

    void cloned() {
        long now = self.now();
        self.record(new DynamicState.Scheduling(new Suspension(now, null, true, null), 0, now, null));
    }

    private void suspend(@Nullable Problem cause, long issuedAt) {
        Suspension before = suspension();
        Suspension after = before != null && !before.cloned() && Objects.equals(before.problem(), cause)
                ? before
                : new Suspension(self.now(), cause, false, null);
        recordScheduling(new DynamicState.Scheduling(
                after, issuedAt, after.since(), self.state().scheduling().lastResumedAt()));
    }

    private void recordScheduling(DynamicState.Scheduling switched) {
        // Other changes of the graph are dated by the statements' clock, which can be ahead of this one.
        reporter.switched(Math.max(self.now(), switched.issuedAt()), suspension(), switched.suspension());
        self.record(switched);
    }
}
