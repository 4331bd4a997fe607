package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.stored.VersionManager;
import dev.firn.persistence.inbox.Inbox;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.Written;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Serves a dynamic table's rounds, one at a time and in ascending order. */
final class RefreshLifecycle {
    /** A refresh that took longer is expected to again. */
    private static final long LENGTHY = 2 * Ticks.SECOND;

    private final Entity<DynamicState> self;
    private final Progress progress;
    private final VersionManager custody;
    private final RefreshSchedule schedule;
    private final Health health;
    private final PendingRefreshes rounds;
    private final Inbox inbox;
    private final RefreshReporter reports;
    private final Runnable changed;
    private @Nullable SlotRequest slot;
    private @Nullable RunningRefresh execution;
    private Runnable releaseOwnHold = () -> {};
    private long lastRunTime;

    /** The last argument runs after a slot has been granted or refused, or a refresh has ended. */
    RefreshLifecycle(
            Entity<DynamicState> self,
            Progress progress,
            VersionManager custody,
            RefreshSchedule schedule,
            Health health,
            PendingRefreshes rounds,
            Inbox inbox,
            RefreshReporter reports,
            Runnable changed) {
        this.self = self;
        this.progress = progress;
        this.custody = custody;
        this.schedule = schedule;
        this.health = health;
        this.rounds = rounds;
        this.changed = changed;
        this.inbox = inbox;
        this.reports = reports;
        self.services().inboxes().warmUp();
    }

    Inbox inbox() {
        return inbox;
    }

    /** Whether a refresh runs or waits for its slot. Waiting for inputs is not running. */
    boolean isBusy() {
        return slot != null;
    }

    boolean isRunning(PendingRefresh round) {
        return execution != null && execution.round.equals(round);
    }

    @Nullable
    RefreshRecord executing() {
        return execution == null ? null : execution.executing();
    }

    /** Ends the rounds that need no work, and takes the first that does one step further. */
    void advance() {
        while (execution == null) {
            PendingRefresh round = rounds.first().orElse(null);
            if (round != null && round.timestamp <= progress.reached()) {
                rounds.reached(round, null);
            } else if (round == null || !round.isReady()) {
                vacate();
                return;
            } else if (hasOlderInput(round)) {
                rounds.passed(round, round.timestamp);
            } else if (!round.needsWork(self.state().memory())) {
                noData(round);
            } else if (!endIfFutile(round) && !run(round)) {
                return;
            }
        }
    }

    private boolean endIfFutile(PendingRefresh round) {
        Optional<Suspension> suspension = health.futile(round, round::conditions);
        suspension.ifPresent(own -> rounds.suspended(round, own));
        return suspension.isPresent();
    }

    /** Only a stale twin answers with less than has been consumed. */
    private boolean hasOlderInput(PendingRefresh round) {
        return round.answers().values().stream()
                .anyMatch(answer -> answer.version().number() < progress.consumed(answer.input()));
    }

    private void noData(PendingRefresh round) {
        RefreshRecord refresh = round.ended(State.SUCCEEDED, null, null);
        progress.noData(round.frontier(self.state().memory()), round.revision(), refresh);
        succeeded(round, refresh, 0);
    }

    /** Starts or fails the round if it can, and says whether it did. */
    private boolean run(PendingRefresh round) {
        Optional<CatalogObject> warehouse = round.payer()
                .map(round.binding().catalog()::byId)
                .orElseGet(() -> round.binding().warehouse(warehouseName(round)));
        Problem blocked =
                warehouse.isEmpty() ? warehouseMissing(round) : custody.isFull() ? custody.checkpointFailure() : null;
        if (blocked != null) {
            rounds.failed(round, blocked);
            return true;
        }
        if (custody.isFull()) {
            vacate();
            return false;
        }
        boolean lengthy = initializes(round) || lastRunTime > LENGTHY;
        SlotRequest claim = claim(Address.warehouse(warehouse.orElseThrow().id()), lengthy);
        claim.ask(
                rounds.all().stream().mapToLong(PendingRefresh::deadline).min().orElseThrow());
        if (claim.isHeld()) {
            RunningRefresh started =
                    new RunningRefresh(self, progress, round, warehouse.orElseThrow(), claim.cluster());
            execution = started;
            releaseOwnHold = custody.holdForSelf();
            started.start(inbox, lengthy, outcome -> finished(started, outcome), problem -> failed(started, problem));
        }
        return claim.isHeld();
    }

    /** Whether the round is known beforehand to build the table afresh. */
    private boolean initializes(PendingRefresh round) {
        RefreshMemory memory = self.state().memory();
        return memory == null || round.binding().query().planChanged(memory);
    }

    private String warehouseName(PendingRefresh round) {
        DynamicTableDefinition table = round.binding().definition();
        return initializes(round) ? table.initializationWarehouse().orElse(table.warehouse()) : table.warehouse();
    }

    private SlotRequest claim(Address warehouse, boolean lengthy) {
        if (slot == null || !slot.isFor(warehouse, lengthy)) {
            vacate();
            slot = new SlotRequest(self, warehouse, lengthy, changed, problem -> {
                vacate();
                rounds.first()
                        .filter(PendingRefresh::isReady)
                        .ifPresent(round -> rounds.failed(
                                round, problem.code() == ErrorCode.NOT_FOUND ? warehouseMissing(round) : problem));
                changed.run();
            });
        }
        return slot;
    }

    private Problem warehouseMissing(PendingRefresh round) {
        return new Problem(
                ErrorCode.WAREHOUSE_MISSING,
                "The warehouse " + warehouseName(round) + " of " + self.name()
                        + " does not exist. Create it, or ALTER DYNAMIC TABLE ... SET WAREHOUSE.",
                null);
    }

    private void finished(RunningRefresh done, RefreshOutcome outcome) {
        Written written = outcome.written();
        if (written != null && self.state().contents().expired(written.edit())) {
            failed(done, VersionManager.ATTEMPT_EXPIRED);
            return;
        }
        ended();
        lastRunTime = outcome.action() == RefreshOutcome.Action.REINITIALIZE ? 0 : done.runTime();
        PendingRefresh round = done.round;
        RefreshRecord refresh = done.succeeded(outcome);
        reports.ran(done, refresh);
        Frontier before = progress.frontier();
        Frontier frontier = round.frontier(self.state().memory());
        progress.refreshed(
                new DynamicState.Refreshed(
                        written == null ? null : written.edit(), frontier, outcome.memory(), refresh),
                round.revision());
        if (written != null) {
            custody.committed(List.of(written));
        }
        inbox.release(frontier.inputs());
        succeeded(round, refresh, Math.max(1, done.runTime()));
        if (before != null) {
            Lists.minus(before.inputs().keySet(), frontier.inputs().keySet())
                    .forEach(input -> self.sendToTable(input, new ReadMessage.Unsubscribe(self.id())));
        }
        changed.run();
    }

    private void succeeded(PendingRefresh round, RefreshRecord refresh, long runTime) {
        progress.conform(round.binding().definition());
        health.succeeded();
        schedule.measured(round, runTime);
        rounds.reached(round, refresh);
    }

    private void failed(RunningRefresh done, Problem problem) {
        ended();
        if (done.isCancelled() && done.round.isWanted()) {
            // Someone asked for this timestamp after it had been given up.
            rounds.passed(done.round, done.round.timestamp);
        } else {
            RefreshRecord refresh = done.failed(problem);
            reports.ran(done, refresh);
            health.failed(done.round, refresh, problem, done.runTime());
            rounds.refuse(done.round, problem);
        }
        changed.run();
    }

    private void ended() {
        if (execution != null) {
            execution.ended();
        }
        execution = null;
        releaseOwnHold.run();
        vacate();
    }

    /** Stops a round that nobody waits for any more, here and upstream. */
    void cancelIfUnwanted(PendingRefresh round) {
        if (round.isWanted()) {
            return;
        }
        if (execution != null && isRunning(round)) {
            execution.cancel();
        } else {
            progress.note(round.ended(State.CANCELLED, null, Problems.CANCELLED));
            round.withdraw();
            rounds.refuse(round, Problems.CANCELLED);
        }
    }

    private void vacate() {
        if (slot != null) {
            slot.vacate();
            slot = null;
        }
    }

    void stop() {
        if (execution != null) {
            execution.cancel();
        }
        ended();
        rounds.all().forEach(PendingRefresh::close);
        inbox.close();
    }
}
