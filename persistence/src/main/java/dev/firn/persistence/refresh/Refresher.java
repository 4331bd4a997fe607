package dev.firn.persistence.refresh;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.table.EditWriter;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.table.TableChange;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.RefreshCosts;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.RefreshOutcome.Action;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.Rule;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Obstacle;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Width;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs refreshes: chooses between applying the change and recomputing, says why, and writes the files. */
public final class Refresher {
    private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);

    private final TableStore store;
    private final Executor executor;

    public Refresher(TableStore store, Executor executor) {
        this.store = store;
        this.executor = executor;
    }

    /** Blocks until the files are durable. A failure leaves none behind. */
    public RefreshOutcome refresh(RefreshJob job, Cancellation cancellation) {
        return new Run(job, cancellation).choose();
    }

    /** The same, and a failure on a value names its column and input row. Finding those reads the inputs again. */
    public RefreshOutcome refreshOrExplain(RefreshJob job, Cancellation cancellation) {
        long start = System.nanoTime();
        try {
            return refresh(job, cancellation);
        } catch (SqlException e) {
            throw e.code().causedByData() || e.code() == ErrorCode.LIMIT_EXCEEDED
                    ? FailureSearch.explain(
                            e, Duration.ofNanos(System.nanoTime() - start), executor, store, job, cancellation)
                    : e;
        }
    }

    /** One refresh, which may make several attempts. */
    private final class Run {
        private final RefreshJob job;
        private final Cancellation cancellation;
        private final String fingerprint;
        private final long inputRows;
        private final Map<String, TableChange> changes = new HashMap<>();
        private final ReadCounter counter = new ReadCounter();

        Run(RefreshJob job, Cancellation cancellation) {
            this.job = job;
            this.cancellation = cancellation;
            fingerprint = job.query().fingerprint(job.fields(), job.mode());
            inputRows = job.inputs().values().stream().mapToLong(Version::rows).sum();
        }

        RefreshOutcome choose() {
            RefreshJob.Last last = job.last();
            boolean thawed = last != null && StateReuse.thawed(executor, job, last, cancellation);
            boolean samePlan = last != null
                    && !thawed
                    && (last.memory().fingerprint().equals(fingerprint)
                            || StateReuse.onlyColumnsMoved(store, job, last));
            if (!job.maintained()) {
                return recompute(
                        Action.FULL,
                        job.query().obstacle().map(Obstacle::reason).orElse("REFRESH_MODE is FULL."),
                        samePlan);
            }
            if (thawed) {
                return recompute(
                        Action.REINITIALIZE, "FROZEN WHERE was removed, or may cover fewer rows than before.", false);
            }
            if (last == null || !samePlan) {
                return recompute(Action.REINITIALIZE, last == null ? "First load." : planChange(last), false);
            }
            Optional<String> clock =
                    job.query().clockRecomputeReason(Micros.toInstant(last.dataTimestamp()), job.clock());
            if (clock.isPresent()) {
                return recompute(Action.FULL, clock.get(), true);
            }
            if (last.consumed().containsValue(0L)) {
                return expired();
            }
            Optional<String> cheaper;
            try {
                job.inputs()
                        .forEach((id, version) -> changes.put(
                                id,
                                store.change(
                                        Objects.requireNonNull(last.consumed().get(id)), version, job.inbox())));
                cheaper = job.mode() == RefreshMode.INCREMENTAL
                        ? Optional.empty()
                        : CostModel.prefersRecompute(costs(), changedRows(), inputRows);
                if (cheaper.isEmpty()) {
                    return incremental(last);
                }
            } catch (SqlException failure) {
                return recover(failure);
            }
            changes.clear();
            return recompute(Action.FULL, cheaper.get(), true);
        }

        private RefreshOutcome expired() {
            return recompute(
                    Action.REINITIALIZE,
                    "An input no longer retains the changes since the last refresh. Raise its MAX_DATA_EXTENSION_TIME_IN_DAYS.",
                    true);
        }

        private RefreshOutcome recover(SqlException failure) {
            changes.clear();
            if (failure.code() == ErrorCode.HISTORY_EXPIRED) {
                return expired();
            }
            if (failure.code() == ErrorCode.ROW_ID_CHECK || failure.code() == ErrorCode.INTERNAL) {
                LOG.error(
                        "An incremental refresh of table {} broke an invariant, so it is rebuilt",
                        job.own().table(),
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

        private String planChange(RefreshJob.Last last) {
            if (last.memory().isCloned()) {
                return "The first refresh of a clone builds its hidden state.";
            }
            List<String> added = job.query().inputs().stream()
                    .filter(table -> last.consumed().getOrDefault(table.id(), 0L) == 0)
                    .map(Source.Table::name)
                    .toList();
            return added.isEmpty()
                    ? "The plan changed: the query, its refresh mode, a view or a column that it uses was altered, or Firn was upgraded."
                    : "The input " + String.join(", ", added) + " was replaced, or is new to the query.";
        }

        private long changedRows() {
            return changes.values().stream()
                    .mapToLong(change -> change.inserted() + change.deleted())
                    .sum();
        }

        private RefreshOutcome incremental(RefreshJob.Last last) {
            long changed = changedRows();
            return attempt(
                    Action.INCREMENTAL,
                    null,
                    costs().metLargeTable() ? Executor.Size.LARGE : Executor.Size.of(changed),
                    steps -> {
                        IncrementalRefresh round =
                                new IncrementalRefresh(steps, Micros.toInstant(last.dataTimestamp()), job.clock());
                        Rule root = job.query().root();
                        round.change(root)
                                .ifPresent(change -> new ResultWriter(steps, job, root.key()).apply(round, change));
                    },
                    (workspace, micros) ->
                            CostModel.afterIncremental(costs(), micros, changed, workspace.metLargeTable()));
        }

        private RefreshOutcome recompute(Action action, String reason, boolean keysHold) {
            return attempt(
                    action,
                    reason,
                    Executor.Size.of(inputRows + job.own().rows()),
                    steps -> {
                        steps.own()
                                .parts()
                                .forEach((part, files) ->
                                        steps.writer().forget(part, part == Layout.VISIBLE ? List.of() : files));
                        MaintainedQuery.Result result = job.maintained()
                                ? job.query().rebuild(steps)
                                : job.query().recompute();
                        ResultWriter writer =
                                new ResultWriter(steps, job, result.key().orElse(List.of()));
                        if (keysHold && result.key().isPresent()) {
                            writer.replaceByKey(result.rows());
                        } else {
                            writer.replaceByValue(result.rows(), result.key().isPresent());
                        }
                    },
                    (workspace, micros) -> CostModel.afterRecompute(costs(), micros, inputRows));
        }

        private RefreshCosts costs() {
            RefreshJob.Last last = job.last();
            return last == null ? RefreshCosts.UNKNOWN : last.memory().costs();
        }

        private RefreshOutcome attempt(
                Action action,
                @Nullable String reason,
                Executor.Size size,
                Consumer<StoredSteps> work,
                BiFunction<Workspace, Long, RefreshCosts> measure) {
            RefreshJob.Last last = job.last();
            Width remembered =
                    last == null ? store.tuning().firstWidth() : last.memory().width();
            return executor.run(size, cancellation, remembered, workspace -> {
                long start = System.nanoTime();
                try (EditWriter writer = store.edit(workspace, job.own().table(), job.fields())) {
                    work.accept(new StoredSteps(workspace, store, job, changes, writer, counter));
                    Written written = writer.finish(job.followed()).orElse(null);
                    RefreshCosts costs = measure.apply(workspace, (System.nanoTime() - start) / 1000);
                    var statistics = new RefreshOutcome.Statistics(
                            changes.values().stream()
                                    .mapToLong(TableChange::batchesFromInbox)
                                    .sum(),
                            changes.values().stream()
                                    .mapToLong(TableChange::batchesFromVersions)
                                    .sum(),
                            counter.files(),
                            counter.rows(),
                            counter.bytes());
                    return new RefreshOutcome(
                            action,
                            reason,
                            written,
                            new RefreshMemory(
                                    fingerprint,
                                    workspace.width(),
                                    costs,
                                    job.frozen() == null ? null : job.frozen().text(),
                                    job.outline()),
                            statistics);
                }
            });
        }
    }
}
