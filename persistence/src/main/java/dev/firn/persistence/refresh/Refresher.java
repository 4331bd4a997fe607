package dev.firn.persistence.refresh;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.table.EditWriter;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.table.TableChange;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.RefreshCosts;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.RefreshOutcome.Action;
import dev.firn.persistence.version.StateUse;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.Rule;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Obstacle;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Width;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one refresh: chooses between applying the change and recomputing, says why, and writes the files. */
final class Refresher {
    private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);

    private final TableStore store;
    private final Executor executor;
    private final RefreshableQuery bound;
    private final MaintainedQuery query;
    private final RefreshJob job;
    private final Cancellation cancellation;
    private final Map<String, TableChange> changes = new HashMap<>();
    private final ReadCounter counter = new ReadCounter();

    Refresher(TableStore store, Executor executor, RefreshableQuery bound, RefreshJob job, Cancellation cancellation) {
        this.store = store;
        this.executor = executor;
        this.bound = bound;
        this.query = bound.query();
        this.job = job;
        this.cancellation = cancellation;
    }

    RefreshOutcome run() {
        RefreshJob.Previous last = job.previous();
        boolean thawed = last != null && StateReuse.thawed(executor, bound, job, last.memory(), cancellation);
        boolean samePlan = last != null
                && !thawed
                && (last.memory().fingerprint().equals(bound.fingerprint())
                        || StateReuse.onlyInputsReplaced(bound, job, last.memory())
                        || StateReuse.onlyColumnsMoved(store, bound, job, last.memory()));
        if (!bound.isMaintained()) {
            return recompute(
                    Action.FULL, query.obstacle().map(Obstacle::reason).orElse("REFRESH_MODE is FULL."), samePlan);
        }
        if (thawed) {
            return recompute(
                    Action.REINITIALIZE, "FROZEN WHERE was removed, or may cover fewer rows than before.", false);
        }
        if (last == null || !samePlan) {
            return recompute(Action.REINITIALIZE, last == null ? "First load." : planChange(last), false);
        }
        Optional<String> clock = bound.clockRecomputeReason(last.dataTimestamp(), job.dataTimestamp());
        if (clock.isPresent()) {
            return recompute(Action.FULL, clock.get(), true);
        }
        if (!job.hasAllChanges()) {
            return expired();
        }
        Optional<String> cheaper;
        long changed;
        try {
            job.inputs()
                    .forEach((id, input) ->
                            changes.put(id, store.change(input.consumed(), input.target(), job.inbox())));
            changed = changedRows();
            cheaper = bound.table().mode() == RefreshMode.INCREMENTAL
                    ? Optional.empty()
                    : CostModel.prefersRecompute(costs(), changed, job.inputRows());
            if (cheaper.isEmpty() && !lacksState()) {
                return incremental(last);
            }
        } catch (SqlException failure) {
            return recover(failure);
        }
        changes.clear();
        return cheaper.isPresent()
                ? recomputeForCost(cheaper.get())
                : recomputeForWantOfState(Objects.requireNonNull(stateUse()), changed);
    }

    private RefreshOutcome recomputeForCost(String reason) {
        if (lacksState() || (StatePolicy.isCostly(own(), job.inputRows()) && StateReuse.keysAgree(query))) {
            return recomputePlainly(reason + " No hidden state is kept until changes are small again.", false);
        }
        return recompute(Action.FULL, reason, true);
    }

    private RefreshOutcome recomputeForWantOfState(StateUse use, long changed) {
        boolean repays = CostModel.repaysState(costs(), changed, job.inputRows());
        String dropped = "An earlier recompute for cost dropped the hidden state. ";
        if (bound.table().mode() == RefreshMode.INCREMENTAL || (repays && StatePolicy.isDue(use))) {
            return recompute(
                    Action.FULL, dropped + "It was built again, so that the next changes can be applied.", true);
        }
        return recomputePlainly(
                dropped
                        + String.format(
                                Locale.ROOT,
                                "It is built again after %d more small change(s) in a row, or under REFRESH_MODE = INCREMENTAL.",
                                use.patience() - (repays ? use.streak() + 1 : 0)),
                repays);
    }

    private RefreshOutcome expired() {
        return recompute(
                Action.REINITIALIZE,
                "An input no longer retains the changes since the last refresh. Unless it lost them to damage, raise its MAX_DATA_EXTENSION_TIME_IN_DAYS.",
                true);
    }

    private RefreshOutcome recover(SqlException failure) {
        changes.clear();
        if (failure.code() == ErrorCode.HISTORY_EXPIRED) {
            return expired();
        }
        if (Damage.behind(failure).filter(this::mayBeAvoided).isPresent()) {
            return recompute(
                    Action.REINITIALIZE,
                    "The change could not be applied. "
                            + Damage.behind(failure).orElseThrow().text(),
                    false);
        }
        if (failure.code() == ErrorCode.ROW_ID_CHECK || failure.code() == ErrorCode.INTERNAL) {
            LOG.error(
                    "An incremental refresh of table {} broke an invariant, so it is rebuilt",
                    job.table().table(),
                    failure);
            return recompute(
                    Action.REINITIALIZE,
                    "Rebuilt after a fault in Firn; please report it with the log. " + failure.getMessage(),
                    false);
        }
        if (failure.code().causedByData() || failure.code() == ErrorCode.UNSUPPORTED) {
            // The row that failed may be one that cancels, or that a filter would have kept away.
            return recompute(
                    Action.FULL,
                    "Applying the change failed on a row that is not in the result: " + failure.getMessage(),
                    true);
        }
        throw failure;
    }

    /**
     * A recompute reads neither the inputs' history nor the hidden state. Other damage to the table itself takes a restart,
     * unless it has frozen rows.
     */
    private boolean mayBeAvoided(Damage damage) {
        return !job.table().table().equals(damage.table()) || bound.frozen().isPresent();
    }

    private String planChange(RefreshJob.Previous last) {
        if (last.memory().isCloned()) {
            return "The first refresh of a clone builds its hidden state.";
        }
        if (!bound.planChanged(last.memory())) {
            return "An input computes a column that reads the clock in another way, or has frozen or thawed rows.";
        }
        List<String> added = Lists.map(
                Lists.filter(query.inputs(), table -> job.input(table.id()).consumed() == 0), Source.Table::name);
        return added.isEmpty()
                ? "The plan changed: the query, its refresh mode, a view or a column that it uses was altered, or Firn was upgraded."
                : "The input " + String.join(", ", added) + " was replaced, or is new to the query."
                        + " To hand on only the rows that differ, use INSERT OVERWRITE, or CREATE OR REPLACE TABLE ... AS with the same columns.";
    }

    private long changedRows() {
        return Lists.sum(changes.values(), change -> change.sizeFor(query.plan()));
    }

    private RefreshOutcome incremental(RefreshJob.Previous last) {
        long changed = changedRows();
        return attempt(
                Action.INCREMENTAL,
                null,
                costs().metLargeTable() ? Executor.Size.LARGE : Executor.Size.of(changed),
                changed,
                last.memory().width(),
                steps -> {
                    IncrementalRefresh refresh =
                            new IncrementalRefresh(steps, Micros.toInstant(last.dataTimestamp()), job.clock());
                    Rule root = query.root();
                    new ResultWriter(steps, bound, job, root.key()).apply(refresh, root);
                },
                StatePolicy.afterIncremental(stateUse()),
                (workspace, micros) -> CostModel.afterIncremental(costs(), micros, changed, workspace.metLargeTable()));
    }

    private RefreshOutcome recompute(Action action, String reason, boolean keysHold) {
        return recompute(action, reason, keysHold, bound.isMaintained() ? StatePolicy.afterRebuild(stateUse()) : null);
    }

    /** Runs the query as under FULL, and leaves no hidden state. */
    private RefreshOutcome recomputePlainly(String reason, boolean worthApplying) {
        return recompute(Action.FULL, reason, true, StatePolicy.afterPlainRecompute(stateUse(), worthApplying));
    }

    private RefreshOutcome recompute(Action action, String reason, boolean keysHold, @Nullable StateUse use) {
        boolean withState = bound.isMaintained() && (use == null || !use.dropped());
        boolean restoresState = withState && lacksState();
        // The table's size is a fair guess of what is written, and a small one then needs no files.
        long rowsOut = keysHold && !restoresState
                ? Math.min(job.inputRows(), Lists.sum(own().parts().keySet(), own()::rows))
                : job.inputRows();
        return attempt(
                action,
                reason,
                Executor.Size.of(job.inputRows() + job.table().rows()),
                rowsOut,
                // The values that needed a greater width may be gone.
                store.tuning().firstWidth(),
                steps -> {
                    steps.own()
                            .parts()
                            .forEach((part, live) ->
                                    steps.writer().clear(part, part == Layout.VISIBLE ? List.of() : live));
                    MaintainedQuery.Result result = withState ? query.rebuild(steps) : query.recompute();
                    ResultWriter writer =
                            new ResultWriter(steps, bound, job, result.key().orElse(List.of()));
                    if (keysHold && result.key().isPresent()) {
                        writer.replaceByKey(result.rows());
                    } else {
                        writer.replaceByValue(result.rows(), result.key().isPresent());
                    }
                },
                use,
                (workspace, micros) -> {
                    if (action == Action.REINITIALIZE) {
                        return CostModel.afterLoad(costs(), micros, job.inputRows());
                    }
                    return restoresState ? costs() : CostModel.afterRecompute(costs(), micros, job.inputRows());
                });
    }

    private boolean lacksState() {
        StateUse use = stateUse();
        return use != null && use.dropped();
    }

    private Layout own() {
        return store.image(job.table()).layout();
    }

    private @Nullable StateUse stateUse() {
        RefreshJob.Previous last = job.previous();
        return last == null ? null : last.memory().stateUse();
    }

    private RefreshCosts costs() {
        RefreshJob.Previous last = job.previous();
        return last == null ? RefreshCosts.UNKNOWN : last.memory().costs();
    }

    private RefreshOutcome attempt(
            Action action,
            @Nullable String reason,
            Executor.Size size,
            long rowsOut,
            Width width,
            Consumer<StoredSteps> work,
            @Nullable StateUse use,
            BiFunction<Workspace, Long, RefreshCosts> measure) {
        return executor.run(size, cancellation, width, workspace -> {
            long start = System.nanoTime();
            try (EditWriter writer =
                    store.edit(workspace, job.table().table(), store.tuning().mayFitInCommit(rowsOut))) {
                work.accept(new StoredSteps(workspace, store, bound, job, changes, writer, counter));
                Edit edit = writer.finish().orElse(null);
                RefreshCosts costs = measure.apply(workspace, (System.nanoTime() - start) / 1000);
                var statistics = new RefreshOutcome.Statistics(
                        Lists.sum(changes.values(), TableChange::batchesFromInbox),
                        Lists.sum(changes.values(), TableChange::batchesFromVersions),
                        counter.files(),
                        counter.rows(),
                        counter.bytes(),
                        workspace.executorUse());
                return new RefreshOutcome(
                        action,
                        reason,
                        edit,
                        new RefreshMemory(
                                bound.fingerprint(),
                                workspace.neededWidth(),
                                costs,
                                bound.table().frozenWhere().orElse(null),
                                bound.outline().orElse(null),
                                use),
                        statistics);
            }
        });
    }
}
