package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.QueryRecord;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.Action;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.RowCounts;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.WarehouseSettings;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A refresh that runs on a worker. */
final class RunningRefresh {
    /** Keeps a refresh's event inside one message. */
    private static final int MAX_CHANGED_INPUTS = 100;

    private static final String TIMEOUT = "timeout";

    final ReadyRefresh ready;
    final String queryId = UUID.randomUUID().toString();

    /** Whether it reads all of the table first. */
    final boolean inspects;

    private final Entity<DynamicState> self;
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final Map<String, RefreshJob.Input> inputs = new TreeMap<>();
    private final CatalogObject warehouse;
    private final int cluster;
    private final @Nullable Long previousTimestamp;
    private final long startedAt;
    private final RefreshRecord.Waits waits;
    private volatile List<RefreshRecord.ChangedInput> changedInputs;
    private volatile @Nullable Damage damage;
    private boolean timedOut;

    RunningRefresh(
            Entity<DynamicState> self,
            RefreshProgress progress,
            ReadyRefresh ready,
            CatalogObject warehouse,
            int cluster) {
        this.self = self;
        this.ready = ready;
        this.warehouse = warehouse;
        this.cluster = cluster;
        previousTimestamp = ready.pending().previousTimestamp();
        inspects = progress.isSuspected();
        startedAt = self.now();
        waits = ready.waits(startedAt);
        List<RefreshRecord.ChangedInput> changed = new ArrayList<>();
        ready.answers().forEach((input, answer) -> {
            String consumedAs = progress.consumedAs(ready.binding(), input);
            long consumed = progress.consumed(consumedAs);
            inputs.put(
                    input,
                    new RefreshJob.Input(consumed >= answer.oldest() ? consumed : 0, answer.version(), consumedAs));
            boolean moved = consumed != answer.version().number() || !consumedAs.equals(input);
            if (moved && changed.size() < MAX_CHANGED_INPUTS) {
                changed.add(new RefreshRecord.ChangedInput(input, null, null));
            }
        });
        changedInputs = changed;
    }

    void start(PendingChanges changes, boolean large, Consumer<Rebuild.Finished> done, Consumer<Problem> failed) {
        DynamicState state = self.state();
        RefreshMemory memory = state.memory();
        RefreshJob job = new RefreshJob(
                state.version(),
                previousTimestamp == null || memory == null ? null : new RefreshJob.Previous(previousTimestamp, memory),
                ready.pending().timestamp,
                inputs,
                changes);
        self.work(
                large ? Workers.Pool.LARGE_REFRESH : Workers.Pool.REFRESH,
                () -> {
                    if (cancelled.isDone()) {
                        throw new SqlException(Problems.CANCELLED);
                    }
                    changedInputs = Lists.map(changedInputs, this::counted);
                    return run(job);
                },
                done,
                problem -> failed.accept(timedOut && problem.code() == ErrorCode.CANCELLED ? timeout() : problem));
        long seconds = WarehouseSettings.of(warehouse).timeout();
        if (seconds > 0) {
            self.alarm(TIMEOUT, startedAt + seconds * Ticks.SECOND, () -> {
                timedOut = true;
                cancel();
            });
        }
    }

    private Rebuild.Finished run(RefreshJob job) {
        Function<RefreshJob, RefreshOutcome> refresh =
                any -> ready.binding().query().refresh(any, cancelled);
        try {
            return ready.binding().definition().frozenWhere().isPresent()
                    ? new Rebuild.Finished(refresh.apply(job), null)
                    : new CancelScope(cancelled::isDone)
                            .run(() -> new Rebuild(self.services().storage(), refresh).ifDamaged(job, inspects));
        } catch (SqlException e) {
            damage = Damage.behind(e).orElse(null);
            throw e;
        }
    }

    /** The version of a dynamic input whose damage made it fail. */
    Optional<Version> damagedInput() {
        return Optional.ofNullable(damage)
                .map(Damage::table)
                .map(ready.binding().inputs()::get)
                .filter(input -> input.kind() == Address.Kind.DYNAMIC)
                .map(input -> Objects.requireNonNull(inputs.get(input.id())).target());
    }

    void ended() {
        self.cancelAlarm(TIMEOUT);
    }

    private Problem timeout() {
        return new Problem(
                ErrorCode.TIMEOUT,
                "The refresh was cancelled after "
                        + WarehouseSettings.of(warehouse).timeout()
                        + " s. Raise the STATEMENT_TIMEOUT_IN_SECONDS of the warehouse " + warehouse.name() + ".",
                null);
    }

    /** It blocks. All the rows of an input that is read afresh count as inserted. */
    private RefreshRecord.ChangedInput counted(RefreshRecord.ChangedInput changed) {
        RefreshJob.Input input = Objects.requireNonNull(inputs.get(changed.input()));
        if (input.consumed() == 0) {
            return new RefreshRecord.ChangedInput(
                    changed.input(), input.target().rows(), 0L);
        }
        try {
            RowCounts rows = self.services().storage().changedAfter(input.consumed(), input.target());
            return new RefreshRecord.ChangedInput(changed.input(), rows.inserted(), rows.deleted());
        } catch (SqlException expired) {
            return changed;
        }
    }

    QueryRecord.Compute compute() {
        return new QueryRecord.Compute(
                warehouse.id(), WarehouseSettings.of(warehouse).size(), cluster);
    }

    /** Interrupting the executor may block, so it happens on another thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the future that this object keeps.
    void cancel() {
        cancelled.completeAsync(() -> true);
    }

    /** Whether it was given up because nobody waited for it. */
    boolean isCancelled() {
        return cancelled.isDone() && !timedOut;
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
        EditTotals edit = outcome == null || outcome.edit() == null
                ? EditTotals.NONE
                : outcome.edit().totals();
        String reason = outcome == null ? null : outcome.reason();
        RefreshRecord.Work work = new RefreshRecord.Work(
                warehouse.name(),
                changedInputs,
                waits,
                runTime(),
                edit.inserted(),
                edit.deleted(),
                edit.bytes(),
                outcome == null ? RefreshOutcome.Statistics.NONE : outcome.statistics(),
                outcome == null ? null : outcome.memory().width());
        return new RefreshRecord(
                queryId,
                state,
                ready.pending().trigger,
                outcome == null ? null : Action.valueOf(outcome.action().name()),
                reason == null ? null : Problems.shorten(reason),
                problem,
                ready.pending().timestamp,
                startedAt,
                state == State.EXECUTING ? null : self.now(),
                previousTimestamp,
                ready.pending().idleUntil(),
                ready.pending().lagSeconds(),
                work);
    }
}
