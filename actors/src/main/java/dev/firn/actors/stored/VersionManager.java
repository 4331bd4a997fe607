package dev.firn.actors.stored;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Event;
import dev.firn.actors.entity.Redelivery;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Consumers;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.Held;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.persistence.journal.StoredCommit;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Pin;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Manages a table's versions for its actor: readers' holds, pushes to consumers, checkpoints and deleting files. */
public final class VersionManager {
    /** Refuses a write so old that its files may have been swept. */
    public static final Problem ATTEMPT_EXPIRED = new Problem(
            ErrorCode.CONFLICT, "The write began over a day ago, and its files have been deleted. Run it again.", null);

    /** Commits wait for a checkpoint while the tail is so many times as long as that which starts one. */
    private static final int FULL_TAIL = 6;

    private static final int MAX_WATCHERS = 10_000;

    private final Entity<?> self;
    private final Supplier<TableFiles> files;
    private final ReadHolds holds = new ReadHolds();
    private final Subscriptions subscriptions;

    /** Those who wait for the table to move on. They are not journaled: one that is forgotten asks again. */
    private final Map<String, ReadMessage.Watch> watchers = BoundedMaps.map(MAX_WATCHERS);

    private final Checkpoints checkpoints;
    private final GarbageCollector garbage;
    private final Expirer expirer;
    private long dataTimestamp = Long.MIN_VALUE;

    /**
     * Starts the upkeep.
     *
     * @param hasUnlistedEdits whether the table has accepted edits that its version does not list yet
     * @param checkpointEnded runs whenever a checkpoint has been installed or has failed
     */
    public VersionManager(
            Entity<?> self, Supplier<TableFiles> files, BooleanSupplier hasUnlistedEdits, Runnable checkpointEnded) {
        this.self = self;
        this.files = files;
        subscriptions = new Subscriptions(self, files);

        checkpoints = new Checkpoints(self, files, () -> checkpointEnded(checkpointEnded));
        // The readers of an earlier run need time to renew their holds.
        long notBefore = self.services().mayHaveUnknownReaders() ? self.now() + ReadHolds.TIME : 0;
        garbage = new GarbageCollector(self, files, this::pinned, notBefore);
        expirer = new Expirer(
                self, files, subscriptions, this::pinned, hasUnlistedEdits, checkpoints::consider, notBefore);
        garbage.collect();
        checkpoints.consider();
        if (self.services().mayHaveUnknownReaders()) {
            // The earlier run may have promised idle consumers a notice, or have stopped between a commit and its push.
            tellConsumers(new DynamicTableMessage.Stale(self.id(), self.now()));
        }
    }

    private void checkpointEnded(Runnable callback) {
        garbage.collect();
        expirer.suggest();
        callback.run();
    }

    /** The messages that mean the same to base tables and to dynamic tables. */
    public Dispatch<ReadMessage> dispatch() {
        return new Dispatch<ReadMessage>()
                .on(ReadMessage.RenewHold.class, renew -> holds.renew(renew.hold(), renew.pin(), self.now()))
                .on(ReadMessage.Release.class, release -> holds.release(release.hold()))
                .on(ReadMessage.Unsubscribe.class, unsubscribe -> subscriptions.remove(unsubscribe.consumer()))
                .on(ReadMessage.Watch.class, this::watch);
    }

    private void watch(ReadMessage.Watch watch) {
        watchers.put(watch.watcher(), watch);
        reached(dataTimestamp);
    }

    /** Notes a dynamic table's data timestamp, and tells those who waited for it or for the latest version. */
    public void reached(long timestamp) {
        dataTimestamp = timestamp;
        watchers.values().removeIf(watch -> {
            boolean due = files.get().version().number() >= watch.version() || timestamp >= watch.dataTimestamp();
            if (due) {
                self.reply(watch, new Done());
            }
            return due;
        });
    }

    /** The earliest data timestamp that someone waits for. */
    public long firstAwaited() {
        return watchers.values().stream()
                .mapToLong(ReadMessage.Watch::dataTimestamp)
                .reduce(Long.MAX_VALUE, Math::min);
    }

    public void readVersion(ReadMessage.ReadVersion read) {
        readVersion(self, files.get(), read, held -> hold(read.hold(), held));
    }

    /** A {@link Standby} passes the identity as {@code hold}: it deletes no file, and so needs no holds. */
    public static void readVersion(
            Entity<?> self, TableFiles files, ReadMessage.ReadVersion read, UnaryOperator<Held> hold) {
        if (files.retains(read.number())) {
            self.replyIfCurrent(read, hold.apply(files.held(read.number(), 0, null)));
        } else {
            self.refuse(
                    read,
                    ErrorCode.HISTORY_EXPIRED,
                    "The version of " + self.name() + " that was last consumed is no longer retained."
                            + " Refresh the dynamic table first.");
        }
    }

    /** Keeps the version's files under the name of a hold, and gives the version back. */
    public Held hold(String name, Held held) {
        holds.take(name, held.version().pin(), self.now());
        return held;
    }

    /**
     * Answers a consumer with a version, and holds the changes that it has yet to apply.
     *
     * @param idle whether the consumer will be told as soon as the latest version may no longer be the answer
     */
    public void offer(ReadAt read, long number, long since, long longestRun, boolean idle) {
        boolean retained = read.consumed() > 0 && files.get().retains(read.consumed());
        subscriptions.consumed(read.consumer(), retained ? read.consumed() : number);
        Held held =
                hold(ReadAt.hold(read.consumer(), read.timestamp()), files.get().held(number, 0, null));
        answer(
                read,
                new InputAnswer.Available(
                        self.id(),
                        read.timestamp(),
                        held.version(),
                        since,
                        files.get().horizon(),
                        longestRun,
                        idle && read.watching() && number == held.version().latest()));
    }

    public void answer(ReadAt read, InputAnswer answer) {
        self.send(Address.dynamicTable(read.consumer()), answer);
    }

    public Consumers consumers() {
        return subscriptions.latest();
    }

    /** The table has taken over another's state, whose tail may be due for a checkpoint. */
    public void adopted() {
        checkpoints.consider();
    }

    public void tellConsumers(DynamicTableMessage message) {
        subscriptions.consumers().forEach(consumer -> self.send(Address.dynamicTable(consumer), message));
    }

    /** Records the event that applies some edits, with their commit beside it, and pushes that to the consumers. */
    public void commit(Event event, List<Edit> edits, long stamp) {
        commit(event, edits, stamp, stamp);
    }

    /** The same for a refresh, whose rows were due as soon as the base tables changed, and not only at its stamp. */
    public void commit(Event event, List<Edit> edits, long stamp, long since) {
        if (edits.isEmpty()) {
            self.record(event);
            return;
        }
        Commit commit = files.get().version().next(edits, stamp);
        byte[] bytes = commit.encode();
        self.record(event, new StoredCommit(self.id(), commit.sequence(), bytes));
        self.afterwards(() -> self.services().storage().committed(self.id(), commit));
        if (commit.totals().visible()) {
            ChangeBatch batch = ChangeBatch.of(self.id(), commit.version(), bytes);
            tellConsumers(new DynamicTableMessage.Pushed(batch, since));
        }
        reached(dataTimestamp);
        checkpoints.consider();
    }

    /** Records the event that puts an empty state in place of a damaged one. */
    public void restart(Event event) {
        self.record(event);
        tellConsumers(new DynamicTableMessage.Stale(self.id(), self.now()));
        checkpoints.restarted();
        garbage.collect();
        reached(dataTimestamp);
    }

    /** Whether the next commit must wait for a checkpoint. */
    public boolean isFull() {
        return Checkpoints.isLong(files.get().version().tail(), FULL_TAIL);
    }

    /** Why waiting for a checkpoint is in vain, if it is. */
    public @Nullable Problem checkpointFailure() {
        return checkpoints.failure();
    }

    public boolean isRead() {
        return holds.all(self.now()).isPresent();
    }

    private Pin pinned() {
        return holds.all(self.now())
                .orElse(Pin.NOTHING)
                .and(checkpoints.pinned())
                .and(expirer.pinned());
    }

    /** Holds a dynamic table's latest version for its own refresh, until the result is run. */
    public Runnable holdForSelf() {
        Pin pin = files.get().version().pin();
        holds.take(self.id(), pin, self.now());
        Redelivery renewal = self.renew(Address.dynamicTable(self.id()), new ReadMessage.RenewHold(self.id(), pin));
        return () -> {
            renewal.cancel();
            holds.release(self.id());
        };
    }
}
