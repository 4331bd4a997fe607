package dev.firn.actors.dynamic;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.stored.VersionManager;
import dev.firn.persistence.inbox.Inbox;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A dynamic table. It schedules itself, and is pulled by its consumers and by clients: ticks, DOWNSTREAM, manual
 * refreshes and diamonds all become rounds. Its definition is the catalog's.
 */
public final class DynamicTableActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<DynamicState>(
                    DynamicState.class,
                    DynamicState::empty,
                    DynamicState::apply,
                    DynamicState.EVENTS,
                    RefreshHistory.KEPT_EVENTS,
                    DynamicTableActor::new)
            .withStandby(DynamicStandby::new);

    /** How many of its own ticks may wait for inputs, so that a stall upstream leaves no long queue behind. */
    private static final int MAX_WAITING_TICKS = 3;

    private final Entity<DynamicState> self;
    private final RefreshReporter reporter;
    private final RefreshProgress progress;
    private final VersionManager versions;
    private final RefreshSchedule schedule;
    private final RefreshHealth health;
    private final RefreshQueue queue;
    private final RefreshLifecycle lifecycle;
    private final ManualRequests manual;
    private final RedefinitionRefreshes redefinition;
    private final FrozenEdits frozenEdits;
    private final Set<Long> resumptions = BoundedMaps.set(16);

    private DynamicTableActor(Entity<DynamicState> self) {
        this.self = self;
        Inbox inbox = self.services().inboxes().open(self.id());
        reporter = new RefreshReporter(self, inbox);
        progress = new RefreshProgress(self, reporter);
        versions = new VersionManager(self, () -> self.state().contents(), () -> false, this::proceed);
        schedule = new RefreshSchedule(self, progress, this::tick);
        health = new RefreshHealth(self, progress, reporter, this::resumed);
        queue = new RefreshQueue(self, progress, versions, schedule, health, this::proceed);
        lifecycle =
                new RefreshLifecycle(self, progress, versions, schedule, health, queue, inbox, reporter, this::proceed);
        manual = new ManualRequests(self, progress, queue);
        redefinition = new RedefinitionRefreshes(self, progress, health, queue, this::proceed);
        frozenEdits = new FrozenEdits(self, progress, versions);
        schedule.plan(true);
        reporter.update(progress.reached(), false);
        progress.redefinition().ifPresent(stamp -> self.later(this::proceed));
    }

    @Override
    public void receive(Message message) {
        if (message instanceof DynamicTableMessage.Pushed pushed) {
            pushed(pushed.batch());
        } else if (message instanceof DynamicTableMessage own) {
            receiveOwn(own);
            proceed();
        } else if (message instanceof InputAnswer answer) {
            queue.answered(answer);
            proceed();
        } else if (message instanceof ReadAt read && read.latest()) {
            readLatest(read);
        } else if (message instanceof ReadAt read) {
            readAt(read);
            proceed();
        } else if (message instanceof ReadMessage.Read read) {
            read(read, read.hold(), null);
        } else if (message instanceof Adopt adopt) {
            adopt(adopt);
        } else if (message instanceof Lifecycle.Settle settle) {
            progress.write();
            self.reply(settle, new Done());
        } else if (message instanceof Lifecycle.Wake wake) {
            self.atRevision(wake.revision(), this::proceed);
        } else {
            versions.receive(message);
        }
    }

    private void receiveOwn(DynamicTableMessage message) {
        if (message instanceof DynamicTableMessage.Refresh refresh) {
            manual.receive(refresh);
        } else if (message instanceof DynamicTableMessage.Amend amend) {
            self.atRevision(amend.revision(), () -> {
                frozenEdits.receive(amend);
                proceed();
            });
        } else if (message instanceof DynamicTableMessage.Cancel cancel) {
            manual.cancel(cancel.id()).ifPresent(lifecycle::cancelIfUnwanted);
        } else if (message instanceof DynamicTableMessage.Withdraw withdraw) {
            queue.at(withdraw.timestamp())
                    .filter(pending -> pending.consumers.remove(withdraw.consumer()) != null)
                    .ifPresent(lifecycle::cancelIfUnwanted);
        } else if (message instanceof DynamicTableMessage.SetSuspended request) {
            if (health.set(request.suspended(), request.issuedAt()) && !request.suspended()) {
                resumed(request.issuedAt());
            }
            self.replyIfCurrent(request, new LongReply(self.state().scheduling().issuedAt()));
        } else if (message instanceof DynamicTableMessage.Resumed resumed) {
            resumed(resumed.at());
        } else if (message instanceof DynamicTableMessage.Describe describe) {
            progress.write();
            self.replyIfCurrent(describe, status());
        } else if (message instanceof DynamicTableMessage.ReadFrontier read) {
            progress.write();
            read(read, read.hold(), progress.frontier());
        }
    }

    private void adopt(Adopt request) {
        if (self.state().version().sequence() == 0 && self.state().scheduling().lastSuspendedAt() == null) {
            progress.adopted(request.version(), request.stamp());
            if (request.suspended()) {
                health.cloned();
            }
        }
        self.reply(request, new Done());
        proceed();
    }

    /** Does whatever has become possible. */
    private void proceed() {
        if (lifecycle.executing() == null) {
            frozenEdits.serve();
        }
        do {
            lifecycle.advance();
        } while (endScheduledIfSuspended() || manual.launch() || redefinition.launch());
        schedule.plan(!lifecycle.isBusy() && waitingTicks() < MAX_WAITING_TICKS);
        reporter.update(progress.reached(), progress.hasUnwritten());
        if (progress.frontier() != null) {
            versions.reached(progress.reached());
        }
    }

    private boolean endScheduledIfSuspended() {
        Suspension suspension = health.stoppage().orElse(null);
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
                && health.stoppage().isEmpty()
                && health.failureAt(timestamp, Trigger.SCHEDULED).isEmpty()) {
            Optional<String> obstacle = queue.at(timestamp).isPresent() ? Optional.empty() : obstacle();
            schedule.setBehind(obstacle.isPresent() && health.resting().isEmpty());
            long deadline = schedule.deadline(timestamp);
            if (obstacle.isEmpty()) {
                queue.join(timestamp, Trigger.SCHEDULED, deadline, 0, pending -> pending.ticked = true);
            } else if (health.suspension() == null) {
                PendingRefresh skipped = new PendingRefresh(self, progress, timestamp, Trigger.SCHEDULED, deadline, 0);
                progress.note(skipped.ended(RefreshRecord.State.SKIPPED, obstacle.get(), null));
            }
        }
        proceed();
    }

    private Optional<String> obstacle() {
        if (lifecycle.isBusy() && !(schedule.cannotSpareATick() && waitingTicks() == 1)) {
            return Optional.of("An earlier refresh was still running, or waiting for its warehouse.");
        }
        if (waitingTicks() >= MAX_WAITING_TICKS) {
            return Optional.of("Earlier refreshes were still waiting for their inputs.");
        }
        return health.resting().map(problem -> "The last refresh failed, and the next waits as long as it ran.");
    }

    private long waitingTicks() {
        return queue.all().stream().filter(pending -> pending.ticked).count();
    }

    private void readAt(ReadAt read) {
        long timestamp = read.timestamp();
        Optional<PendingRefresh> open = queue.at(timestamp);
        boolean scheduled = read.trigger() == Trigger.SCHEDULED;
        boolean fresh = scheduled && open.isEmpty();
        Suspension suspension = health.suspension();
        Optional<Problem> failure =
                health.failureAt(timestamp, read.trigger()).or(() -> fresh ? health.resting() : Optional.empty());
        boolean cannotRetry = health.stoppage().isPresent() || timestamp <= progress.reached() || failure.isPresent();
        if (fresh && suspension != null && cannotRetry) {
            versions.answer(read, new InputAnswer.Suspended(self.id(), timestamp, suspension));
        } else if (timestamp <= progress.reached()) {
            queue.answerFromThePast(read);
        } else if (failure.isPresent() && open.isEmpty()) {
            versions.answer(read, new InputAnswer.Failed(self.id(), timestamp, failure.get()));
        } else if (!scheduled && open.filter(PendingRefresh::isScheduled).isPresent()) {
            // A scheduled round may end in a skip, or under an older catalog, and a manual one may not.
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

    /** Across a refresh boundary no instant is promised, and neither failure nor suspension is passed on. */
    private void readLatest(ReadAt read) {
        if (progress.frontier() == null) {
            versions.answer(read, new InputAnswer.Failed(self.id(), read.timestamp(), notInitialized(self)));
        } else {
            versions.offer(read, self.state().version().number(), 0, 0);
        }
    }

    private void pushed(ChangeBatch batch) {
        String input = batch.table();
        if (progress.consumed(input) > 0 || queue.all().stream().anyMatch(pending -> pending.reads(input))) {
            lifecycle.inbox().add(batch);
        }
    }

    private void resumed(long at) {
        if (resumptions.add(at)) {
            schedule.setBehind(true);
            redefinition.hurry();
            versions.tellConsumers(new DynamicTableMessage.Resumed(at));
        }
    }

    private void read(Request<ReadMessage.Held> request, String hold, @Nullable Frontier frontier) {
        if (progress.frontier() == null) {
            self.refuse(request, notInitialized(self));
        } else {
            ReadMessage.Held held = versions.hold(hold, progress.version(), 0, frontier);
            self.replyIfCurrent(request, held.under(self.state().builtUnder().orElseThrow()));
        }
    }

    static Problem notInitialized(Entity<?> self) {
        return new Problem(
                ErrorCode.NOT_INITIALIZED,
                "The dynamic table " + self.name()
                        + " is not initialized. Wait for its first refresh, or run ALTER DYNAMIC TABLE ... REFRESH.",
                null);
    }

    private DynamicTableStatus status() {
        return self.state()
                .status(
                        progress.frontier(),
                        lifecycle.executing(),
                        health.suspension() == null ? schedule.nextTick() : null);
    }

    @Override
    public boolean isRead() {
        return versions.isRead();
    }

    @Override
    public void stop() {
        lifecycle.stop();
        reporter.stop();
    }
}
