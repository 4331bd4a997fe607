package dev.firn.actors.table;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage.Read;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.ReadMessage.ReadVersion;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.stored.VersionManager;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A base table: it stamps commits, seals the instants that are read, and pushes its changes to its consumers. */
public final class TableActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<TableState>(
                    TableState.class, TableState::empty, TableState::apply, TableState.EVENTS, TableActor::new)
            .withStandby(TableStandby::new);

    private static final int MAX_HELD_BACK = 10_000;

    private final Entity<TableState> self;
    private final Timeline timeline;
    private final VersionManager versions;
    private final WriteLock lock;
    private final TableCommits commits;
    /** Reads that wait for a prepared transaction or a checkpoint. One that is forgotten comes again. */
    private final Set<Message> heldBack = BoundedMaps.set(MAX_HELD_BACK);

    private TableActor(Entity<TableState> self) {
        this.self = self;
        timeline = new Timeline(self);
        lock = new WriteLock(self);
        versions = new VersionManager(
                self, () -> self.state().contents(), () -> self.state().prepared() != null, this::proceed);
        commits = new TableCommits(self, timeline, versions, lock, this::proceed);
    }

    @Override
    public void receive(Message message) {
        if (mustWait(message)) {
            holdBack(message);
        } else if (message instanceof TableMessage own) {
            receiveOwn(own);
        } else if (message instanceof Adopt adopt) {
            adopt(adopt);
        } else if (message instanceof Read read) {
            read(read);
        } else if (message instanceof ReadAt read) {
            readAt(read);
        } else {
            versions.receive(message);
        }
    }

    private void receiveOwn(TableMessage message) {
        if (message instanceof TableMessage.Write write) {
            commits.write(write);
        } else if (message instanceof TableMessage.Prepare prepare) {
            commits.prepare(prepare);
        } else if (message instanceof TableMessage.Resolve resolve) {
            commits.resolve(resolve.transaction(), resolve.stamp());
            self.replyIfCurrent(resolve, new Done());
        } else if (message instanceof TableMessage.Lock request) {
            lock.lock(request);
        } else if (message instanceof TableMessage.RenewLock renew) {
            lock.renew(renew.holder());
        } else if (message instanceof TableMessage.Unlock unlock) {
            lock.unlock(unlock.holder());
        } else if (message instanceof TableMessage.Reserve reserve) {
            self.reply(reserve, new LongReply(self.state().version().nextPosition()));
            self.record(new TableState.Reserved(Math.max(0, reserve.positions())));
        } else if (message instanceof TableMessage.ReadMark read) {
            self.replyIfCurrent(read, self.state().producers().of(read.producer()));
        } else if (message instanceof TableMessage.ReadMarks read) {
            self.replyIfCurrent(read, timeline.producersAt(read.at()).pageAfter(read.after(), read.at()));
        } else if (message instanceof TableMessage.Inherit inherit) {
            self.record(new TableState.Inherited(inherit.note(), inherit.marks().reached()));
            timeline.noteProducers(0);
            self.reply(inherit, new Done());
        } else if (message instanceof TableMessage.Describe describe) {
            self.replyIfCurrent(describe, self.state().status());
        }
    }

    /** A client's read waits for any prepared transaction, since its commit may have been acknowledged already. */
    private boolean mustWait(Message message) {
        TableState.Prepared prepared = self.state().prepared();
        if (message instanceof ReadAt read) {
            return !versions.isSendable() || (prepared != null && prepared.stamp() <= read.timestamp());
        }
        if (message instanceof Read || message instanceof ReadVersion) {
            return !versions.isSendable() || prepared != null;
        }
        return message instanceof TableMessage.Describe && prepared != null;
    }

    private void holdBack(Message message) {
        self.yieldIfUnwritable();
        Problem failure = versions.isSendable() ? null : versions.checkpointFailure();
        if (failure == null) {
            heldBack.add(message);
        } else if (message instanceof ReadAt read) {
            versions.answer(read, new InputAnswer.Failed(self.id(), read.timestamp(), failure));
        } else if (message instanceof Request<?> request) {
            self.refuse(request, failure);
        }
    }

    private void adopt(Adopt request) {
        if (self.state().version().sequence() == 0) {
            long stamp = Objects.requireNonNull(request.stamp());
            self.record(new TableState.Adopted(request.version(), stamp));
            timeline.committed(stamp);
        }
        self.reply(request, new Done());
    }

    private void proceed() {
        List<Message> reads = List.copyOf(heldBack);
        heldBack.clear();
        reads.forEach(this::receive);
        commits.planFlush();
    }

    private void read(Read read) {
        Long instant = read.at();
        Optional<Long> number = instant == null
                ? Optional.of(self.state().version().number())
                : timeline.read(instant).map(Map.Entry::getValue);
        if (number.isPresent()) {
            self.replyIfCurrent(
                    read, versions.hold(read.hold(), number.get(), self.state().lastStamp(), null));
        } else {
            self.refuse(read, movedOn(self));
        }
    }

    static Problem movedOn(Entity<?> table) {
        return new Problem(ErrorCode.CONFLICT, table.name() + " has moved on. Read it again.", null);
    }

    private void readAt(ReadAt read) {
        timeline.read(read.timestamp())
                .ifPresentOrElse(
                        version -> versions.offer(read, version.getValue(), version.getKey(), 0),
                        () -> versions.answer(
                                read,
                                new InputAnswer.Passed(
                                        self.id(),
                                        read.timestamp(),
                                        self.state().lastStamp())));
    }

    @Override
    public boolean isRead() {
        return versions.isRead();
    }
}
