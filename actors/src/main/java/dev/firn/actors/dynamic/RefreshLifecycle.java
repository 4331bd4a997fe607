package dev.firn.actors.dynamic;

import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Redelivery;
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
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Takes a dynamic table through its refreshes, one at a time, the earliest timestamp first.
 *
 * <pre>
 * Idle --> AwaitingInputs --> AwaitingSlot --> HoldingSlot --> Running --> Idle
 *                |                 ^
 *                +--> AwaitingCheckpoint
 * </pre>
 *
 * <p>A refresh that finds nothing to do ends without a slot. Until one runs, the first in the queue can change, since it
 * may be cancelled or an earlier timestamp may arrive. So {@link #advance} looks at the queue afresh after every turn,
 * and a slot that was requested for one refresh may serve the next.
 */
final class RefreshLifecycle {
    /** A refresh that took longer than this is expected to do so again. */
    private static final long LENGTHY = 2 * Ticks.SECOND;

    private sealed interface Phase {}

    /** The queue is empty. */
    private record Idle() implements Phase {}

    /** The first refresh waits for its query to be bound, or for its inputs to answer. */
    private record AwaitingInputs() implements Phase {}

    /** The first refresh has work, but the table takes no commit until its tail has been folded. */
    private record AwaitingCheckpoint() implements Phase {}

    /** The redelivery resends the request for the slot, and renews the slot once it has been granted. */
    private sealed interface WithSlot extends Phase {
        Slot slot();

        Redelivery redelivery();
    }

    private record AwaitingSlot(Slot slot, Redelivery redelivery, long deadline) implements WithSlot {}

    /** Lasts only until the end of the turn in which the slot was granted. */
    private record HoldingSlot(Slot slot, Redelivery redelivery, int cluster) implements WithSlot {}

    /** A worker runs the refresh, and the table's own version is held for it to read. */
    private record Running(Slot slot, Redelivery redelivery, RunningRefresh refresh, Runnable releaseVersion)
            implements WithSlot {}

    private record Slot(Address<WarehouseMessage> warehouse, boolean lengthy, String holder) {
        /** A materialized view's work asks no warehouse. */
        boolean isFree() {
            return warehouse.id().equals(QueryBinding.BACKGROUND.id());
        }
    }

    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final VersionManager versions;
    private final RefreshSchedule schedule;
    private final RefreshHealth health;
    private final RefreshQueue queue;
    private final Inbox inbox;
    private final RefreshReporter reporter;
    private Phase phase = new Idle();
    private long lastRunTime;

    /** By id, the number of the version of each input that has been given its chance to rebuild itself. */
    private final Map<String, Long> damagedInputs = new HashMap<>();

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
    }

    /** Whether a refresh runs or waits for its slot. Waiting for inputs does not count. */
    boolean isBusy() {
        return phase instanceof WithSlot;
    }

    Optional<RunningRefresh> running() {
        return phase instanceof Running running ? Optional.of(running.refresh()) : Optional.empty();
    }

    boolean isRunning(PendingRefresh pending) {
        return phase instanceof Running running
                && running.refresh().ready.pending().equals(pending);
    }

    /** Ends the refreshes that need no work, and takes the first that does as far as it can go. */
    void advance() {
        while (!(phase instanceof Running)) {
            PendingRefresh first = queue.first().orElse(null);
            ReadyRefresh ready = first == null ? null : first.ready().orElse(null);
            if (first != null && first.timestamp <= progress.reached()) {
                queue.reached(first, null);
            } else if (ready == null) {
                releaseAndEnter(first == null ? new Idle() : new AwaitingInputs());
                return;
            } else if (!endWithoutRunning(ready)) {
                runWhenPossible(ready);
                return;
            }
        }
    }

    /** Ends a refresh that need not or cannot run, and says whether it did. */
    private boolean endWithoutRunning(ReadyRefresh ready) {
        PendingRefresh pending = ready.pending();
        if (ready.hasOlderInput(progress)) {
            queue.passed(pending, pending.timestamp);
            return true;
        }
        if (!ready.needsWork(progress)) {
            RefreshRecord refresh = pending.ended(State.SUCCEEDED, null, null);
            progress.noData(ready.frontier(progress), pending.revision(), refresh);
            succeeded(ready, refresh, 0);
            return true;
        }
        Optional<Suspension> suspension = health.futile(pending, () -> ready.conditions(progress));
        if (suspension.isPresent()) {
            queue.suspended(pending, suspension.get());
            return true;
        }
        Problem blocked = warehouse(ready).isEmpty()
                ? warehouseMissing(ready)
                : awaitsCheckpoint() ? versions.checkpointFailure() : null;
        if (blocked != null) {
            queue.failed(pending, blocked);
        }
        return blocked != null;
    }

    /** No checkpoint can be made of a damaged table, and a rebuild needs none. */
    private boolean awaitsCheckpoint() {
        return versions.isFull() && !progress.isSuspected();
    }

    private void runWhenPossible(ReadyRefresh ready) {
        if (awaitsCheckpoint()) {
            releaseAndEnter(new AwaitingCheckpoint());
            return;
        }
        CatalogObject warehouse = warehouse(ready).orElseThrow();
        boolean lengthy = ready.initializes(progress) || lastRunTime > LENGTHY;
        claimSlot(Address.warehouse(warehouse.id()), lengthy);
        if (phase instanceof HoldingSlot held) {
            RunningRefresh refresh = new RunningRefresh(self, progress, ready, warehouse, held.cluster());
            phase = new Running(held.slot(), held.redelivery(), refresh, versions.holdForSelf());
            refresh.start(inbox, lengthy, result -> finished(refresh, result), problem -> failed(refresh, problem));
        }
    }

    /** Asks for a slot, unless one of that kind is held, or has been asked for with a deadline as early. */
    private void claimSlot(Address<WarehouseMessage> warehouse, boolean lengthy) {
        long deadline =
                queue.all().stream().mapToLong(PendingRefresh::deadline).min().orElseThrow();
        boolean claimed = phase instanceof WithSlot with
                && with.slot().warehouse().equals(warehouse)
                && with.slot().lengthy() == lengthy;
        if (!claimed) {
            releaseAndEnter(new Idle());
            Slot slot = new Slot(warehouse, lengthy, CatalogObject.newId());
            phase = slot.isFree() ? new HoldingSlot(slot, Redelivery.NONE, 0) : askFor(slot, deadline);
        } else if (phase instanceof AwaitingSlot waiting && deadline < waiting.deadline()) {
            waiting.redelivery().cancel();
            phase = askFor(waiting.slot(), deadline);
        }
    }

    private AwaitingSlot askFor(Slot slot, long deadline) {
        Redelivery request = self.<WarehouseMessage, WarehouseMessage.Granted>ask(
                slot.warehouse(),
                replyTo -> new WarehouseMessage.Acquire(slot.holder(), deadline, slot.lengthy(), self.id(), replyTo),
                granted -> slotGranted(slot, granted.cluster()),
                this::slotRefused);
        return new AwaitingSlot(slot, request, deadline);
    }

    private void slotGranted(Slot slot, int cluster) {
        WarehouseMessage renewal = new WarehouseMessage.Renew(slot.holder(), slot.lengthy(), self.id());
        phase = new HoldingSlot(slot, self.renew(slot.warehouse(), renewal), cluster);
    }

    private void slotRefused(Problem problem) {
        releaseAndEnter(new Idle());
        boolean dropped = problem.code() == ErrorCode.NOT_FOUND;
        queue.first()
                .flatMap(PendingRefresh::ready)
                .ifPresent(ready -> queue.failed(ready.pending(), dropped ? warehouseMissing(ready) : problem));
    }

    private void finished(RunningRefresh done, Rebuild.Finished result) {
        RefreshOutcome outcome = result.outcome();
        Edit edit = outcome.edit();
        if (edit != null && self.state().contents().expired(edit)) {
            failed(done, VersionManager.ATTEMPT_EXPIRED);
            return;
        }
        releaseAndEnter(new Idle());
        lastRunTime = outcome.action() == RefreshOutcome.Action.REINITIALIZE ? 0 : done.runTime();
        RefreshRecord refresh = done.succeeded(outcome);
        reporter.ran(done, refresh);
        Frontier before = progress.frontier();
        Frontier frontier = done.ready.frontier(progress);
        progress.writeHistory();
        Version restart = result.restart();
        if (restart != null) {
            versions.restart(new DynamicState.Adopted(restart, null));
        }
        if (restart != null || done.inspects) {
            progress.clearSuspicion();
        }
        DynamicState.Refreshed refreshed = new DynamicState.Refreshed(
                edit == null ? null : edit.totals(), frontier, self.state().abridged(outcome.memory()), refresh);
        versions.commit(
                refreshed, edit == null ? List.of() : List.of(edit), frontier.dataTimestamp(), frontier.since());
        progress.refreshed(refreshed, done.ready.pending().revision());
        inbox.release(frontier.inputs());
        succeeded(done.ready, refresh, Math.max(1, done.runTime()));
        if (before != null) {
            Lists.minus(before.inputs().keySet(), frontier.inputs().keySet())
                    .forEach(input -> self.sendToTable(input, new ReadMessage.Unsubscribe(self.id())));
        }
    }

    private void succeeded(ReadyRefresh ready, RefreshRecord refresh, long runTime) {
        progress.conform(ready.binding().definition());
        progress.idleness().refreshedBy(ready.binding());
        health.succeeded();
        schedule.measured(ready, runTime);
        queue.reached(ready.pending(), refresh);
    }

    private void failed(RunningRefresh done, Problem problem) {
        releaseAndEnter(new Idle());
        PendingRefresh pending = done.ready.pending();
        if (done.isCancelled() && pending.isWanted()) {
            // Someone asked for this timestamp after the refresh had been cancelled.
            queue.passed(pending, pending.timestamp);
        } else if (done.damagedInput().filter(this::mayYetRebuild).isPresent()) {
            progress.note(pending.ended(State.SKIPPED, Problems.shorten(problem.text()), null));
            queue.passed(pending, pending.timestamp);
        } else {
            RefreshRecord refresh = done.failed(problem);
            reporter.ran(done, refresh);
            health.failed(pending, refresh, problem, done.runTime());
            queue.refuse(pending, problem);
        }
    }

    /** A damaged input rebuilds itself before it answers for a later timestamp, if it can. So ask once more. */
    private boolean mayYetRebuild(Version input) {
        return !Objects.equals(damagedInputs.put(input.table(), input.number()), input.number());
    }

    /** Stops a refresh that nobody waits for any more, here and upstream. */
    void cancelIfUnwanted(PendingRefresh pending) {
        if (pending.isWanted()) {
            return;
        }
        if (isRunning(pending)) {
            running().ifPresent(RunningRefresh::cancel);
        } else {
            progress.note(pending.ended(State.CANCELLED, null, Problems.CANCELLED));
            pending.withdraw();
            queue.refuse(pending, Problems.CANCELLED);
        }
    }

    void stop() {
        running().ifPresent(RunningRefresh::cancel);
        releaseAndEnter(new Idle());
        queue.all().forEach(PendingRefresh::close);
    }

    /** Gives up whatever the present phase holds or has asked for. */
    private void releaseAndEnter(Phase next) {
        if (phase instanceof Running running) {
            running.refresh().ended();
            running.releaseVersion().run();
        }
        if (phase instanceof WithSlot with && !with.slot().isFree()) {
            with.redelivery().cancel();
            // The next refresh can run while this one is synced, and may then share a sync with others.
            self.sendAtOnce(
                    with.slot().warehouse(),
                    new WarehouseMessage.ReleaseSlot(with.slot().holder()));
        }
        phase = next;
    }

    private Optional<CatalogObject> warehouse(ReadyRefresh ready) {
        QueryBinding binding = ready.binding();
        return ready.pending()
                .payer()
                .map(binding.catalog()::byId)
                .orElseGet(() -> binding.warehouse(warehouseName(ready)));
    }

    private String warehouseName(ReadyRefresh ready) {
        DynamicTableDefinition table = ready.binding().definition();
        return ready.initializes(progress)
                ? table.initializationWarehouse().orElse(table.warehouse())
                : table.warehouse();
    }

    private Problem warehouseMissing(ReadyRefresh ready) {
        return new Problem(
                ErrorCode.WAREHOUSE_MISSING,
                "The warehouse " + warehouseName(ready) + " of " + self.name()
                        + " does not exist. Create it, or ALTER DYNAMIC TABLE ... SET WAREHOUSE.",
                null);
    }
}
