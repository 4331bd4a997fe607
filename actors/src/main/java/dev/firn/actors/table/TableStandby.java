package dev.firn.actors.table;

import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.stored.VersionManager;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Serves a base table's readers while the journal takes no writes. No file is deleted meanwhile, so it keeps no holds. */
final class TableStandby implements Standby {
    private final Entity<TableState> self;

    /** The latest instant that has been read. */
    private long seal;

    TableStandby(Entity<TableState> self) {
        this.self = self;
    }

    @Override
    public Dispatch<TableMessage> dispatch() {
        return new Dispatch<TableMessage>()
                .on(ReadMessage.Read.class, this::read)
                .on(ReadMessage.ReadVersion.class, this::readVersion)
                .on(TableMessage.Describe.class, this::describe)
                .on(TableMessage.ReadOffset.class, this::readOffset)
                .refuseUnless(TableMessage.Write.class, this::acknowledgeIfApplied)
                .refuse(TableMessage.Prepare.class, TableMessage.Lock.class)
                .refuse(TableMessage.ReadOffsets.class, ReadMessage.ReadAt.class)
                .refuse(TableMessage.Inherit.class, TableMessage.Restart.class, Adopt.class)
                .refuse(TableMessage.ReadConsumers.class, TableMessage.Succeed.class)
                .ignore(TableMessage.Resolve.class, TableMessage.RenewLock.class, TableMessage.Unlock.class)
                .ignore(ReadMessage.Watch.class, ReadMessage.Unsubscribe.class)
                .ignore(ReadMessage.RenewHold.class, ReadMessage.Release.class);
    }

    private void read(ReadMessage.Read read) {
        seal = Math.max(seal, Objects.requireNonNullElse(read.at(), 0L));
        withState(
                read,
                state -> TableActor.answer(
                        self, read, state, Timeline.versions(state), ReadMessage.Held::provisionally));
    }

    private void readVersion(ReadMessage.ReadVersion read) {
        withState(read, state -> VersionManager.readVersion(self, state.contents(), read, UnaryOperator.identity()));
    }

    private void describe(TableMessage.Describe request) {
        withState(request, state -> self.replyIfCurrent(request, state.status()));
    }

    private void readOffset(TableMessage.ReadOffset read) {
        withState(read, state -> self.replyIfCurrent(read, state.offsets().of(read.name())));
    }

    private boolean acknowledgeIfApplied(TableMessage.Write write) {
        Optional<Long> stamp = self.state().receipts().stampOf(write.id());
        stamp.ifPresent(stored -> self.reply(write, new LongReply(stored)));
        return stamp.isPresent();
    }

    /** A prepared transaction may have been committed and acknowledged, which only its coordinator knows. */
    private void withState(Request<?> request, Consumer<TableState> answer) {
        TableState state = self.state();
        TableState.Prepared prepared = state.prepared();
        if (prepared == null) {
            answer.accept(state);
            return;
        }
        self.<CoordinatorMessage, CoordinatorMessage.Verdict>ask(
                Address.coordinatorOf(prepared.transaction()),
                replyTo -> new CoordinatorMessage.Peek(prepared.transaction(), replyTo),
                verdict -> {
                    // Otherwise the outage is over, and the handler gets the request when it is resent.
                    if (self.state().equals(state)) {
                        answer.accept(state.foresee(verdict.stamp()));
                    }
                },
                problem -> self.refuse(request, problem));
    }

    @Override
    public void recordPromises() {
        if (seal > self.state().seal()) {
            self.record(new TableState.Sealed(seal));
        }
    }
}
