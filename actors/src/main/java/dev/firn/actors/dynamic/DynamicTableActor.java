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
    public static final EntityType<?> BLUEPRINT = new EntityType<DynamicState>(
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
    private final RefreshReporter reports;
    private final Progress progress;
    private final VersionManager custody;
    private final RefreshSchedule schedule;
    private final Health health;
    private final PendingRefreshes rounds;
    private final RefreshLifecycle runner;
    private final ManualRequests manual;
    private final RedefinitionRefreshes redefinition;
    private final FrozenEdits amendments;
    private final Set<Long> resumptions = BoundedMaps.set(16);

    private DynamicTableActor(Entity<DynamicState> self) {
        this.self = self;
        Inbox inbox = self.services().inboxes().open(self.id());
        reports = new RefreshReporter(self, inbox);
        progress = new Progress(self, reports);
        custody = new VersionManager(self, () -> self.state().contents(), () -> false, this::goOn);
        schedule = new RefreshSchedule(self, progress, this::tick);
        health = new Health(self, progress, reports, this::resumed);
        rounds = new PendingRefreshes(self, progress, custody, schedule, health, this::goOn);
        runner = new RefreshLifecycle(self, progress, custody, schedule, health, rounds, inbox, reports, this::goOn);
        manual = new ManualRequests(self, progress, rounds);
        redefinition = new RedefinitionRefreshes(self, progress, health, rounds, this::goOn);
        amendments = new FrozenEdits(self, progress, custody);
        schedule.plan(true);
        reports.stands(progress.reached(), false);
        progress.redefinition().ifPresent(stamp -> self.later(this::goOn));
    }

    @Override
    public void receive(Message message) {
        if (message instanceof DynamicTableMessage.Pushed pushed) {
            pushed(pushed.batch());
        } else if (message instanceof DynamicTableMessage own) {
            receiveOwn(own);
            goOn();
        } else if (message instanceof InputAnswer answer) {
            rounds.answered(answer);
            goOn();
        } else if (message instanceof ReadAt read && read.latest()) {
            readLatest(read);
        } else if (message instanceof ReadAt read) {
            readAt(read);
            goOn();
        } else if (message instanceof ReadMessage.Read read) {
            read(read, read.hold(), null);
        } else if (message instanceof Adopt adopt) {
            adopt(adopt);
        } else if (message instanceof Lifecycle.Settle settle) {
            progress.write();
            self.reply(settle, new Done());
        } else if (message instanceof Lifecycle.Wake wake) {
            self.atRevision(wake.revision(), this::goOn);
        } else {
            custody.receive(message);
        }
    }

    private void receiveOwn(DynamicTableMessage message) {
        if (message instanceof DynamicTableMessage.Refresh refresh) {
            manual.receive(refresh);
        } else if (message instanceof DynamicTableMessage.Amend amend) {
            self.atRevision(amend.revision(), () -> {
                amendments.receive(amend);
                goOn();
            });
        } else if (message instanceof DynamicTableMessage.Cancel cancel) {
            manual.cancel(cancel.id()).ifPresent(runner::cancelIfUnwanted);
        } else if (message instanceof DynamicTableMessage.Withdraw withdraw) {
            rounds.at(withdraw.timestamp())
                    .filter(round -> round.consumers.remove(withdraw.consumer()) != null)
                    .ifPresent(runner::cancelIfUnwanted);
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
        goOn();
    }

    /** Does whatever has become possible. */
    private void goOn() {
        if (runner.executing() == null) {
            amendments.serve();
        }
        do {
            runner.advance();
        } while (endScheduledRoundsIfSuspended() || manual.launch() || redefinition.launch());
        schedule.plan(!runner.isBusy() && waitingTicks() < MAX_WAITING_TICKS);
        reports.stands(progress.reached(), progress.hasUnwritten());
        if (progress.frontier() != null) {
            custody.reached(progress.reached());
        }
    }

    private boolean endScheduledRoundsIfSuspended() {
        Suspension suspension = health.stoppage().orElse(null);
        if (suspension == null) {
            return false;
        }
        List<PendingRefresh> scheduled =
                Lists.filter(rounds.all(), round -> round.isScheduled() && !runner.isRunning(round));
        scheduled.forEach(round -> rounds.suspended(round, suspension));
        return !scheduled.isEmpty();
    }

    private void tick(long timestamp) {
        if (timestamp > progress.reached()
                && schedule.lagMicros() > 0
                && health.stoppage().isEmpty()
                && health.failureAt(timestamp, Trigger.SCHEDULED).isEmpty()) {
            Optional<String> obstacle = rounds.at(timestamp).isPresent() ? Optional.empty() : obstacle();
            schedule.setBehind(obstacle.isPresent() && health.resting().isEmpty());
            long deadline = schedule.deadline(timestamp);
            if (obstacle.isEmpty()) {
                rounds.join(timestamp, Trigger.SCHEDULED, deadline, 0, round -> round.ticked = true);
            } else if (health.suspension() == null) {
                PendingRefresh skipped = new PendingRefresh(self, progress, timestamp, Trigger.SCHEDULED, deadline, 0);
                progress.note(skipped.ended(RefreshRecord.State.SKIPPED, obstacle.get(), null));
            }
        }
        goOn();
    }

    private Optional<String> obstacle() {
        if (runner.isBusy() && !(schedule.cannotSpareATick() && waitingTicks() == 1)) {
            return Optional.of("An earlier refresh was still running, or waiting for its warehouse.");
        }
        if (waitingTicks() >= MAX_WAITING_TICKS) {
            return Optional.of("Earlier refreshes were still waiting for their inputs.");
        }
        return health.resting().map(problem -> "The last refresh failed, and the next waits as long as it ran.");
    }

    private long waitingTicks() {
        return rounds.all().stream().filter(round -> round.ticked).count();
    }

    private void readAt(ReadAt read) {
        long timestamp = read.timestamp();
        Optional<PendingRefresh> open = rounds.at(timestamp);
        boolean scheduled = read.trigger() == Trigger.SCHEDULED;
        boolean fresh = scheduled && open.isEmpty();
        Suspension suspension = health.suspension();
        Optional<Problem> failure =
                health.failureAt(timestamp, read.trigger()).or(() -> fresh ? health.resting() : Optional.empty());
        boolean cannotRetry = health.stoppage().isPresent() || timestamp <= progress.reached() || failure.isPresent();
        if (fresh && suspension != null && cannotRetry) {
            custody.answer(read, new InputAnswer.Suspended(self.id(), timestamp, suspension));
        } else if (timestamp <= progress.reached()) {
            rounds.answerFromThePast(read);
        } else if (failure.isPresent() && open.isEmpty()) {
            custody.answer(read, new InputAnswer.Failed(self.id(), timestamp, failure.get()));
        } else if (!scheduled && open.filter(PendingRefresh::isScheduled).isPresent()) {
            // A scheduled round may end in a skip, or under an older catalog, and a manual one may not.
            custody.answer(read, new InputAnswer.Passed(self.id(), timestamp, timestamp));
        } else {
            rounds.join(
                    timestamp,
                    read.trigger(),
                    read.deadline(),
                    read.revision(),
                    round -> round.consumers.put(read.consumer(), read));
        }
    }

    /** Across a refresh boundary no instant is promised, and neither failure nor suspension is passed on. */
    private void readLatest(ReadAt read) {
        if (progress.frontier() == null) {
            custody.answer(read, new InputAnswer.Failed(self.id(), read.timestamp(), notInitialized(self)));
        } else {
            custody.offer(read, self.state().version().number(), 0, 0);
        }
    }

    private void pushed(ChangeBatch batch) {
        String input = batch.table();
        if (progress.consumed(input) > 0 || rounds.all().stream().anyMatch(round -> round.reads(input))) {
            runner.inbox().add(batch);
        }
    }

    private void resumed(long at) {
        if (resumptions.add(at)) {
            schedule.setBehind(true);
            redefinition.hurry();
            custody.tellConsumers(new DynamicTableMessage.Resumed(at));
        }
    }

    private void read(Request<ReadMessage.Held> request, String hold, @Nullable Frontier frontier) {
        if (progress.frontier() == null) {
            self.refuse(request, notInitialized(self));
        } else {
            ReadMessage.Held held = custody.hold(hold, progress.version(), 0, frontier);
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
                        runner.executing(),
                        health.suspension() == null ? schedule.nextTick() : null);
    }

    @Override
    public boolean isRead() {
        return custody.isRead();
    }

    @Override
    public void stop() {
        runner.stop();
        reports.stop();
    }
}
