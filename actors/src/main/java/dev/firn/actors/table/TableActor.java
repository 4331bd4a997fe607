package dev.firn.actors.table;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage.Held;
import dev.firn.actors.protocol.ReadMessage.Read;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.ReadMessage.ReadVersion;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.stored.StoredTable;
import dev.firn.actors.stored.VersionManager;
import dev.firn.persistence.journal.Journal;
import dev.firn.planner.catalog.Predecessor;
import dev.firn.planner.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A base table: it stamps commits, seals the instants that are read, and pushes its changes to its consumers. */
public final class TableActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            TableState.class,
            TableState::empty,
            TableState::apply,
            TableState.EVENTS,
            TableActor::new,
            TableStandby::new);

    private static final int MAX_HELD_BACK = 10_000;

    private final Entity<TableState> self;
    private final Timeline timeline;
    private final VersionManager versions;
    private final WriteLock lock;
    private final TableCommits commits;
    /** Reads that wait for a prepared transaction. One that is forgotten comes again. */
    private final Map<Message, Runnable> heldBack = BoundedMaps.map(MAX_HELD_BACK);

    private TableActor(Entity<TableState> self) {
        this.self = self;
        timeline = new Timeline(self);
        lock = new WriteLock(self);
        versions = new VersionManager(
                self, () -> self.state().contents(), () -> self.state().prepared() != null, this::retryHeldBack);
        commits = new TableCommits(self, timeline, versions, lock, this::retryHeldBack);
    }

    /** The table as the journal has it. */
    public static StoredTable stored(Journal journal, String table) {
        TableState state = (TableState) TYPE.read(journal, Address.table(table));
        return new StoredTable(state.version(), state.offsets().byName());
    }

    @Override
    public Dispatch<TableMessage> dispatch() {
        return new Dispatch<TableMessage>()
                .on(TableMessage.Write.class, commits::write)
                .on(TableMessage.Prepare.class, commits::prepare)
                .on(TableMessage.Resolve.class, this::resolve)
                .on(TableMessage.Lock.class, lock::lock)
                .on(TableMessage.RenewLock.class, renew -> lock.renew(renew.holder()))
                .on(TableMessage.Unlock.class, unlock -> lock.unlock(unlock.holder()))
                .on(TableMessage.ReadOffset.class, this::readOffset)
                .on(TableMessage.ReadOffsets.class, this::readOffsets)
                .on(TableMessage.Inherit.class, this::inherit)
                .on(TableMessage.Restart.class, commits::restart)
                .on(TableMessage.Describe.class, this::describe)
                .on(TableMessage.ReadConsumers.class, read -> self.reply(read, versions.consumers()))
                .on(TableMessage.Succeed.class, this::succeed)
                .on(Adopt.class, this::adopt)
                .on(Read.class, this::read)
                .on(ReadVersion.class, this::readVersion)
                .on(ReadAt.class, this::readAt)
                .including(versions.dispatch());
    }

    private void resolve(TableMessage.Resolve request) {
        commits.resolve(request.transaction(), request.stamp());
        self.replyIfCurrent(request, new Done());
    }

    private void readOffset(TableMessage.ReadOffset read) {
        if (self.state().prepared() != null) {
            holdBack(read, this::readOffset);
        } else {
            self.replyIfCurrent(read, self.state().offsets().of(read.name()));
        }
    }

    private void readOffsets(TableMessage.ReadOffsets read) {
        self.replyIfCurrent(read, timeline.offsetsAt(read.at(), read.after()));
    }

    private void inherit(TableMessage.Inherit request) {
        self.record(new TableState.Inherited(request.page().offsets()));
        timeline.inherited();
        self.reply(request, new Done());
    }

    private void adopt(Adopt request) {
        if (self.state().version().sequence() == 0) {
            long stamp = Objects.requireNonNull(request.stamp());
            self.record(new TableState.Adopted(request.version(), stamp));
            timeline.committed(stamp);
        }
        self.reply(request, new Done());
    }

    private void succeed(TableMessage.Succeed request) {
        if (self.state().version().sequence() == 0) {
            self.record(new TableState.Succeeded(request.version(), request.stamp(), request.consumers()));
            timeline.committed(request.stamp());
            versions.adopted();
        }
        self.reply(request, new Done());
    }

    private void describe(TableMessage.Describe request) {
        if (self.state().prepared() != null) {
            holdBack(request, this::describe);
        } else {
            self.replyIfCurrent(request, self.state().status());
        }
    }

    private void read(Read read) {
        if (mustWait(Long.MAX_VALUE)) {
            holdBack(read, this::read);
        } else {
            Optional.ofNullable(read.at()).ifPresent(timeline::seal);
            answer(self, read, self.state(), timeline.versions(), held -> versions.hold(read.hold(), held));
        }
    }

    /**
     * Answers a client's read from a state, for the actor and for its standby.
     *
     * @param byStamp the numbers of the table's latest versions
     * @param hold makes sure that the version stays readable
     */
    static void answer(
            Entity<?> self, Read read, TableState state, NavigableMap<Long, Long> byStamp, UnaryOperator<Held> hold) {
        Long instant = read.at();
        Optional<Long> number = instant == null
                ? Optional.of(state.version().number())
                : state.versionAt(instant, byStamp).map(Map.Entry::getValue);
        if (number.isPresent()) {
            self.replyIfCurrent(read, hold.apply(state.contents().held(number.get(), state.lastStamp(), null)));
        } else {
            self.refuse(read, ErrorCode.CONFLICT, self.name() + " has moved on. Read it again.");
        }
    }

    private void readVersion(ReadVersion read) {
        if (mustWait(Long.MAX_VALUE)) {
            holdBack(read, this::readVersion);
        } else {
            versions.readVersion(read);
        }
    }

    private void readAt(ReadAt read) {
        long timestamp = read.timestamp();
        if (mustWait(timestamp)) {
            holdBack(read, this::readAt);
            return;
        }
        timeline.seal(timestamp);
        TableState state = self.state();
        state.versionAt(timestamp, timeline.versions())
                .filter(version -> !wasAnothersAt(timestamp))
                .ifPresentOrElse(
                        version -> versions.offer(read, version.getValue(), version.getKey(), 0, true),
                        () -> versions.answer(read, new InputAnswer.Passed(self.id(), timestamp, state.lastStamp())));
    }

    /** Before its creation, a successor has the rows of the table that it replaced, which its readers may have no right to. */
    private boolean wasAnothersAt(long timestamp) {
        return self.catalogState()
                .catalog()
                .byId(self.id())
                .filter(table ->
                        timestamp < table.createdOn() && !Predecessor.of(table).isEmpty())
                .isPresent();
    }

    /**
     * A read waits while a prepared transaction could commit by the instant.
     * A client's read waits for any prepared transaction, since its commit may have been acknowledged already.
     */
    private boolean mustWait(long instant) {
        TableState.Prepared prepared = self.state().prepared();
        return prepared != null && prepared.stamp() <= instant;
    }

    private <M extends Message> void holdBack(M read, Consumer<M> retry) {
        self.yieldIfUnwritable();
        heldBack.put(read, () -> retry.accept(read));
    }

    private void retryHeldBack() {
        List<Runnable> reads = List.copyOf(heldBack.values());
        heldBack.clear();
        reads.forEach(Runnable::run);
        commits.planFlush();
    }

    @Override
    public boolean isRead() {
        return versions.isRead();
    }
}
