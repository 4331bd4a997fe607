package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.WarehouseMessage;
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
    private final RefreshProgress progress;
    private final VersionManager versions;
    private final RefreshSchedule schedule;
    private final RefreshHealth health;
    private final RefreshQueue queue;
    private final Inbox inbox;
    private final RefreshReporter reporter;
    private @Nullable SlotRequest slot;
    private @Nullable RunningRefresh running;
    private Runnable releaseOwnHold = () -> {};
    private long lastRunTime;

    RefreshLifecycle(
            Entity<DynamicState> self,
            RefreshProgress progress,
            VersionManager versions,
            RefreshSchedule schedule,
            RefreshHealth health,
            RefreshQueue queue,
            Inbox inbox,
            RefreshReporter reporter) {
        this.self = self;
        this.progress = progress;
        this.versions = versions;
        this.schedule = schedule;
        this.health = health;
        this.queue = queue;
        this.inbox = inbox;
        this.reporter = reporter;
        self.services().inboxes().warmUp();
    }

    Inbox inbox() {
        return inbox;
    }

    /** Whether a refresh runs or waits for its slot. Waiting for inputs is not running. */
    boolean isBusy() {
        return slot != null;
    }

    boolean isRunning(PendingRefresh pending) {
        return running != null && running.pending.equals(pending);
    }

    @Nullable
    RefreshRecord executing() {
        return running == null ? null : running.executing();
    }

    /** Ends the rounds that need no work, and takes the first that does one step further. */
    void advance() {
        while (running == null) {
            PendingRefresh pending = queue.first().orElse(null);
            if (pending != null && pending.timestamp <= progress.reached()) {
                queue.reached(pending, null);
            } else if (pending == null || !pending.isReady()) {
                vacate();
                return;
            } else if (hasOlderInput(pending)) {
                queue.passed(pending, pending.timestamp);
            } else if (!pending.needsWork(self.state().memory())) {
                noData(pending);
            } else if (!endIfFutile(pending) && !run(pending)) {
                return;
            }
        }
    }

    private boolean endIfFutile(PendingRefresh pending) {
        Optional<Suspension> suspension = health.futile(pending, pending::conditions);
        suspension.ifPresent(own -> queue.suspended(pending, own));
        return suspension.isPresent();
    }

    /** Only a stale twin answers with less than has been consumed. */
    private boolean hasOlderInput(PendingRefresh pending) {
        return pending.answers().values().stream()
                .anyMatch(answer -> answer.version().number() < progress.consumed(answer.input()));
    }

    private void noData(PendingRefresh pending) {
        RefreshRecord refresh = pending.ended(State.SUCCEEDED, null, null);
        progress.noData(pending.frontier(self.state().memory()), pending.revision(), refresh);
        succeeded(pending, refresh, 0);
    }

    /** Starts or fails the round if it can, and says whether it did. */
    private boolean run(PendingRefresh pending) {
        Optional<CatalogObject> warehouse = pending.payer()
                .map(pending.binding().catalog()::byId)
                .orElseGet(() -> pending.binding().warehouse(warehouseName(pending)));
        Problem blocked = warehouse.isEmpty()
                ? warehouseMissing(pending)
                : versions.isFull() ? versions.checkpointFailure() : null;
        if (blocked != null) {
            queue.failed(pending, blocked);
            return true;
        }
        if (versions.isFull()) {
            vacate();
            return false;
        }
        boolean lengthy = initializes(pending) || lastRunTime > LENGTHY;
        SlotRequest claim = claim(Address.warehouse(warehouse.orElseThrow().id()), lengthy);
        claim.ask(queue.all().stream().mapToLong(PendingRefresh::deadline).min().orElseThrow());
        if (claim.isHeld()) {
            RunningRefresh started =
                    new RunningRefresh(self, progress, pending, warehouse.orElseThrow(), claim.cluster());
            running = started;
            releaseOwnHold = versions.holdForSelf();
            started.start(inbox, lengthy, outcome -> finished(started, outcome), problem -> failed(started, problem));
        }
        return claim.isHeld();
    }

    /** Whether the round is known beforehand to build the table afresh. */
    private boolean initializes(PendingRefresh pending) {
        RefreshMemory memory = self.state().memory();
        return memory == null || pending.binding().query().planChanged(memory);
    }

    private String warehouseName(PendingRefresh pending) {
        DynamicTableDefinition table = pending.binding().definition();
        return initializes(pending) ? table.initializationWarehouse().orElse(table.warehouse()) : table.warehouse();
    }

    private SlotRequest claim(Address<WarehouseMessage> warehouse, boolean lengthy) {
        if (slot == null || !slot.isFor(warehouse, lengthy)) {
            vacate();
            slot = new SlotRequest(self, warehouse, lengthy, () -> {}, problem -> {
                vacate();
                queue.first()
                        .filter(PendingRefresh::isReady)
                        .ifPresent(pending -> queue.failed(
                                pending, problem.code() == ErrorCode.NOT_FOUND ? warehouseMissing(pending) : problem));
            });
        }
        return slot;
    }

    private Problem warehouseMissing(PendingRefresh pending) {
        return new Problem(
                ErrorCode.WAREHOUSE_MISSING,
                "The warehouse " + warehouseName(pending) + " of " + self.name()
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
        PendingRefresh pending = done.pending;
        RefreshRecord refresh = done.succeeded(outcome);
        reporter.ran(done, refresh);
        Frontier before = progress.frontier();
        Frontier frontier = pending.frontier(self.state().memory());
        progress.refreshed(
                new DynamicState.Refreshed(
                        written == null ? null : written.edit(), frontier, outcome.memory(), refresh),
                pending.revision());
        if (written != null) {
            versions.committed(List.of(written));
        }
        inbox.release(frontier.inputs());
        succeeded(pending, refresh, Math.max(1, done.runTime()));
        if (before != null) {
            Lists.minus(before.inputs().keySet(), frontier.inputs().keySet())
                    .forEach(input -> self.sendToTable(input, new ReadMessage.Unsubscribe(self.id())));
        }
    }

    private void succeeded(PendingRefresh pending, RefreshRecord refresh, long runTime) {
        progress.conform(pending.binding().definition());
        health.succeeded();
        schedule.measured(pending, runTime);
        queue.reached(pending, refresh);
    }

    private void failed(RunningRefresh done, Problem problem) {
        ended();
        if (done.isCancelled() && done.pending.isWanted()) {
            // Someone asked for this timestamp after it had been given up.
            queue.passed(done.pending, done.pending.timestamp);
        } else {
            RefreshRecord refresh = done.failed(problem);
            reporter.ran(done, refresh);
            health.failed(done.pending, refresh, problem, done.runTime());
            queue.refuse(done.pending, problem);
        }
    }

    private void ended() {
        if (running != null) {
            running.ended();
        }
        running = null;
        releaseOwnHold.run();
        vacate();
    }

    /** Stops a round that nobody waits for any more, here and upstream. */
    void cancelIfUnwanted(PendingRefresh pending) {
        if (pending.isWanted()) {
            return;
        }
        if (running != null && isRunning(pending)) {
            running.cancel();
        } else {
            progress.note(pending.ended(State.CANCELLED, null, Problems.CANCELLED));
            pending.withdraw();
            queue.refuse(pending, Problems.CANCELLED);
        }
    }

    private void vacate() {
        if (slot != null) {
            slot.vacate();
            slot = null;
        }
    }

    void stop() {
        if (running != null) {
            running.cancel();
        }
        ended();
        queue.all().forEach(PendingRefresh::close);
        inbox.close();
    }
}
