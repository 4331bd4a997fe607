package dev.firn.actors.dynamic;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.stored.StoredTable;
import dev.firn.actors.stored.VersionManager;
import dev.firn.persistence.inbox.Inbox;
import dev.firn.persistence.journal.Journal;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The actor of a dynamic table. Its own ticks, its consumers' reads and manual refreshes all put timestamps into a
 * {@link RefreshQueue}, which the {@link RefreshLifecycle} works through. Its definition is in the catalog.
 */
public final class DynamicTableActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            DynamicState.class,
            DynamicState::empty,
            DynamicState::apply,
            DynamicState.EVENTS,
            RefreshHistory.KEPT_EVENTS,
            DynamicTableActor::new,
            DynamicStandby::new);

    /** How many of its own ticks may wait for inputs, so that a stall upstream leaves no long queue behind. */
    private static final int MAX_WAITING_TICKS = 3;

    private final Entity<DynamicState> self;
    private final Inbox inbox;
    private final RefreshReporter reporter;
    private final RefreshProgress progress;
    private final VersionManager versions;
    private final RefreshSchedule schedule;
    private final RefreshHealth health;
    private final RefreshQueue queue;
    private final RefreshLifecycle lifecycle;
    private final ManualRequests manual;
    private final UrgentRefreshes urgent;
    private final FrozenEdits frozenEdits;
    private final Idleness idleness;
    private final StatusRequests statuses;
    private final Set<Long> resumptions = BoundedMaps.set(16);

    private DynamicTableActor(Entity<DynamicState> self) {
        this.self = self;
        inbox = self.services().inboxes().open(self.id());
        reporter = new RefreshReporter(self, inbox);
        progress = new RefreshProgress(self, reporter);
        idleness = progress.idleness();
        // The end of a checkpoint needs no callback, since the table proceeds after every turn.
        versions = new VersionManager(self, () -> self.state().contents(), () -> false, () -> {});
        schedule = new RefreshSchedule(self, progress, this::tick);
        health = new RefreshHealth(self, progress, reporter, this::resumed);
        queue = new RefreshQueue(self, progress, versions, schedule, health);
        lifecycle = new RefreshLifecycle(self, progress, versions, schedule, health, queue, inbox, reporter);
        manual = new ManualRequests(self, progress, queue);
        urgent = new UrgentRefreshes(self, progress, health, queue);
        frozenEdits = new FrozenEdits(self, progress, versions);
        statuses = new StatusRequests(self, progress, schedule, queue, lifecycle);
        self.services().inboxes().warmUp();
        schedule.plan(true, versions::firstAwaited);
        reporter.update(progress.reached(), 0, false);
    }

    /** The table as the journal has it. */
    public static StoredTable stored(Journal journal, String table) {
        return new StoredTable(((DynamicState) TYPE.read(journal, Address.dynamicTable(table))).version(), Map.of());
    }

    @Override
    public Dispatch<DynamicTableMessage> dispatch() {
        return new Dispatch<DynamicTableMessage>()
                .on(DynamicTableMessage.Refresh.class, manual::receive)
                .on(DynamicTableMessage.Cancel.class, this::cancel)
                .on(DynamicTableMessage.Withdraw.class, this::withdraw)
                .on(DynamicTableMessage.SetSuspended.class, this::setSuspended)
                .on(DynamicTableMessage.Resumed.class, notice -> resumed(notice.at()))
                .on(DynamicTableMessage.Suspect.class, notice -> progress.suspect())
                .on(DynamicTableMessage.Describe.class, statuses::receive)
                .on(DynamicTableMessage.ReadFrontier.class, this::readFrontier)
                .on(DynamicTableMessage.Amend.class, frozenEdits::receive)
                .on(DynamicTableMessage.Pushed.class, this::pushed)
                .on(DynamicTableMessage.Stale.class, notice -> idleness.changed(notice.input(), notice.since()))
                .on(InputAnswer.class, this::answered)
                .on(Adopt.class, this::adopt)
                .on(ReadMessage.Read.class, read -> read(read, read.hold(), null))
                .on(ReadMessage.ReadVersion.class, versions::readVersion)
                .on(ReadAt.class, this::readAt)
                .including(versions.dispatch());
    }

    private void cancel(DynamicTableMessage.Cancel cancel) {
        manual.cancel(cancel.id()).ifPresent(lifecycle::cancelIfUnwanted);
    }

    private void withdraw(DynamicTableMessage.Withdraw withdraw) {
        queue.at(withdraw.timestamp())
                .filter(pending -> pending.consumers.remove(withdraw.consumer()) != null)
                .ifPresent(lifecycle::cancelIfUnwanted);
    }

    private void setSuspended(DynamicTableMessage.SetSuspended request) {
        if (health.set(request.suspended(), request.issuedAt()) && !request.suspended()) {
            resumed(request.issuedAt());
        }
        self.replyIfCurrent(request, new LongReply(self.state().scheduling().issuedAt()));
    }

    private void answered(InputAnswer answer) {
        idleness.answered(answer);
        queue.answered(answer);
    }

    private void readFrontier(DynamicTableMessage.ReadFrontier read) {
        progress.write();
        read(read, read.hold(), progress.frontier());
    }

    @Override
    public void flush() {
        progress.write();
    }

    private void adopt(Adopt request) {
        if (self.state().version().sequence() == 0 && self.state().scheduling().lastSuspendedAt() == null) {
            progress.adopted(request.version(), request.stamp());
            if (request.suspended()) {
                health.cloned();
            }
        }
        self.reply(request, new Done());
    }

    @Override
    public void proceed() {
        if (lifecycle.running().isEmpty()) {
            frozenEdits.serve();
        }
        do {
            lifecycle.advance();
        } while (endScheduledIfSuspended() || manual.launch() || urgent.launch());
        if (progress.frontier() != null) {
            versions.reached(progress.reached());
        }
        idleness.review(since -> versions.tellConsumers(new DynamicTableMessage.Stale(self.id(), since)));
        schedule.plan(!lifecycle.isBusy() && waitingTicks() < MAX_WAITING_TICKS, versions::firstAwaited);
        statuses.serve();
        reporter.update(progress.reached(), idleness.until(), progress.hasUnwritten());
    }

    private boolean endScheduledIfSuspended() {
        Suspension suspension = health.blockingSuspension().orElse(null);
        if (suspension == null) {
            return false;
        }
        List<PendingRefresh> scheduled =
                Lists.filter(queue.all(), pending -> pending.isScheduled() && !lifecycle.isRunning(pending));
        scheduled.forEach(pending -> queue.suspended(pending, suspension));
        return !scheduled.isEmpty();
    }

    private void tick(long timestamp) {
        if (timestamp > progress.reached()
                && schedule.lagMicros() > 0
                && health.blockingSuspension().isEmpty()
                && health.failureAt(timestamp, Trigger.SCHEDULED).isEmpty()) {
            Optional<String> skipReason = queue.at(timestamp).isPresent() ? Optional.empty() : skipReason();
            schedule.setBehind(
                    skipReason.isPresent() && health.backingOffAfter().isEmpty());
            long deadline = schedule.deadline(timestamp);
            if (skipReason.isEmpty()) {
                queue.join(timestamp, Trigger.SCHEDULED, deadline, 0, pending -> pending.ticked = true);
            } else if (health.suspension() == null) {
                PendingRefresh skipped = new PendingRefresh(self, progress, timestamp, Trigger.SCHEDULED, deadline, 0);
                progress.note(skipped.ended(RefreshRecord.State.SKIPPED, skipReason.get(), null));
            }
        }
    }

    private Optional<String> skipReason() {
        if (lifecycle.isBusy() && !(schedule.cannotSpareATick() && waitingTicks() == 1)) {
            return Optional.of("An earlier refresh was still running, or waiting for its warehouse.");
        }
        if (waitingTicks() >= MAX_WAITING_TICKS) {
            return Optional.of("Earlier refreshes were still waiting for their inputs.");
        }
        return health.backingOffAfter()
                .map(problem -> "The last refresh failed, and the next waits as long as it ran.");
    }

    private long waitingTicks() {
        return queue.all().stream().filter(pending -> pending.ticked).count();
    }

    private void readAt(ReadAt read) {
        if (read.latest()) {
            readLatest(read);
            return;
        }
        long timestamp = read.timestamp();
        if (read.watching()) {
            idleness.watchedAt(timestamp);
        }
        Optional<PendingRefresh> open = queue.at(timestamp);
        boolean scheduled = read.trigger() == Trigger.SCHEDULED;
        boolean fresh = scheduled && open.isEmpty();
        Suspension suspension = health.suspension();
        Optional<Problem> failure = health.failureAt(timestamp, read.trigger())
                .or(() -> fresh ? health.backingOffAfter() : Optional.empty());
        boolean cannotRetry =
                health.blockingSuspension().isPresent() || timestamp <= progress.reached() || failure.isPresent();
        if (fresh && suspension != null && cannotRetry) {
            versions.answer(read, new InputAnswer.Suspended(self.id(), timestamp, suspension));
        } else if (timestamp <= progress.reached()) {
            queue.answerReached(read);
        } else if (failure.isPresent() && open.isEmpty()) {
            self.refuse(read, failure.get());
        } else if (!scheduled && open.filter(PendingRefresh::isScheduled).isPresent()) {
            // A scheduled refresh may be skipped or use an older catalog, so a manual one cannot share it.
            versions.answer(read, new InputAnswer.Passed(self.id(), timestamp, timestamp));
        } else {
            queue.join(
                    timestamp,
                    read.trigger(),
                    read.deadline(),
                    read.revision(),
                    pending -> pending.consumers.put(read.consumer(), read));
        }
    }

    /** A read across a refresh boundary gets the latest version. It passes on neither failure nor suspension. */
    private void readLatest(ReadAt read) {
        if (progress.frontier() == null) {
            self.refuse(read, notInitialized(self));
        } else {
            versions.offer(read, self.state().version().number(), 0, 0, true);
        }
    }

    private void pushed(DynamicTableMessage.Pushed pushed) {
        String input = pushed.batch().table();
        idleness.changed(input, pushed.since());
        if (progress.consumed(input) > 0 || queue.all().stream().anyMatch(pending -> pending.mayRead(input))) {
            inbox.add(pushed.batch());
        }
    }

    private void resumed(long at) {
        if (resumptions.add(at)) {
            schedule.setBehind(true);
            schedule.setStalled(false);
            urgent.hurry();
            versions.tellConsumers(new DynamicTableMessage.Resumed(at));
        }
    }

    private void read(Request<ReadMessage.Held> request, String hold, @Nullable Frontier frontier) {
        answer(self, request, progress.frontier() != null, frontier, held -> versions.hold(hold, held));
    }

    /** Answers a client's read of the latest version, for the actor and for its standby. */
    static void answer(
            Entity<DynamicState> self,
            Request<ReadMessage.Held> request,
            boolean loaded,
            @Nullable Frontier frontier,
            UnaryOperator<ReadMessage.Held> hold) {
        DynamicState state = self.state();
        if (loaded) {
            ReadMessage.Held held =
                    hold.apply(state.contents().held(state.version().number(), 0, frontier));
            self.replyIfCurrent(request, held.under(state.builtUnder().orElseThrow()));
        } else {
            self.refuse(request, notInitialized(self));
        }
    }

    private static Problem notInitialized(Entity<?> self) {
        return new Problem(
                ErrorCode.NOT_INITIALIZED,
                "The dynamic table " + self.name()
                        + " is not initialized. Wait for its first refresh, or run ALTER DYNAMIC TABLE ... REFRESH.",
                null);
    }

    @Override
    public boolean isRead() {
        return versions.isRead();
    }

    @Override
    public void stop() {
        lifecycle.stop();
        inbox.close();
        reporter.stop();
    }
}
