package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.Action;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.actors.work.RefreshTask;
import dev.firn.actors.work.ResolvedQuery;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.Written;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A refresh that runs on a worker. */
final class Execution {
    final Round round;
    final String queryId = UUID.randomUUID().toString();

    private final Entity<DynamicState> self;
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final Map<String, RefreshTask.Input> inputs = new TreeMap<>();
    private final List<String> changedInputs = new ArrayList<>();
    private final @Nullable Long previousTimestamp;
    private final long startedAt;
    private final long queuedMicros;

    Execution(Entity<DynamicState> self, Progress progress, Round round, long queuedSince) {
        this.self = self;
        this.round = round;
        previousTimestamp = round.previousTimestamp();
        startedAt = self.now();
        queuedMicros = Math.max(0, startedAt - queuedSince);
        round.answers().forEach((input, answer) -> {
            long consumed = progress.consumed(input);
            inputs.put(input, new RefreshTask.Input(consumed >= answer.oldest() ? consumed : 0, answer.version()));
            if (consumed != answer.version().number()) {
                changedInputs.add(input);
            }
        });
    }

    void start(PendingChanges pending, boolean large, Consumer<RefreshOutcome> done, Consumer<Problem> failed) {
        DynamicState state = self.state();
        RefreshTask task = new RefreshTask(
                queryId, state.version(), previousTimestamp, round.timestamp, inputs, state.memory(), pending, large);
        ResolvedQuery query = round.binding().query();
        self.work(
                large ? Workers.Pool.LARGE_REFRESH : Workers.Pool.REFRESH,
                () -> {
                    if (isCancelled()) {
                        throw new SqlException(Problems.CANCELLED);
                    }
                    return query.refresh(task, cancelled);
                },
                done,
                failed);
    }

    /** Interrupting the executor may block, so it happens on another thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the future that this object keeps.
    void cancel() {
        cancelled.completeAsync(() -> true);
    }

    boolean isCancelled() {
        return cancelled.isDone();
    }

    long runTime() {
        return Math.max(0, self.now() - startedAt);
    }

    RefreshRecord executing() {
        return describe(State.EXECUTING, null, null);
    }

    RefreshRecord succeeded(RefreshOutcome outcome) {
        return describe(State.SUCCEEDED, outcome, null);
    }

    RefreshRecord failed(Problem problem) {
        return describe(problem.code() == ErrorCode.CANCELLED ? State.CANCELLED : State.FAILED, null, problem);
    }

    private RefreshRecord describe(State state, @Nullable RefreshOutcome outcome, @Nullable Problem problem) {
        Written written = outcome == null ? null : outcome.written();
        String reason = outcome == null ? null : outcome.reason();
        RefreshRecord.Work work = new RefreshRecord.Work(
                round.binding().definition().warehouse(),
                changedInputs,
                queuedMicros,
                runTime(),
                written == null ? 0 : written.edit().inserted(),
                written == null ? 0 : written.edit().deleted(),
                outcome == null ? new RefreshOutcome.Statistics(0, 0, 0, 0) : outcome.statistics());
        return new RefreshRecord(
                queryId,
                state,
                round.trigger,
                outcome == null ? null : Action.valueOf(outcome.action().name()),
                reason == null ? null : Problems.shorten(reason),
                problem,
                round.timestamp,
                startedAt,
                state == State.EXECUTING ? null : self.now(),
                previousTimestamp,
                round.lagSeconds(),
                work);
    }
}
