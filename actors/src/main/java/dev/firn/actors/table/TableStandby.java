package dev.firn.actors.table;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.stored.VersionManager;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Serves a base table's readers while the journal takes no writes. No file is deleted meanwhile, so it keeps no holds. */
final class TableStandby implements Standby {
    private final Entity<TableState> self;

    /** The latest instant that has been read. */
    private long seal;

    TableStandby(Entity<TableState> self) {
        this.self = self;
    }

    @Override
    public boolean serve(Message message) {
        if (message instanceof ReadMessage.Read read) {
            seal = Math.max(seal, Objects.requireNonNullElse(read.at(), 0L));
            withState(read, state -> read(read, state));
        } else if (message instanceof ReadMessage.ReadVersion read) {
            withState(read, state -> VersionManager.readUnheld(self, state.contents(), read));
        } else if (message instanceof TableMessage.Describe describe) {
            withState(describe, state -> self.replyIfCurrent(describe, state.status()));
        } else if (message instanceof TableMessage.Write write) {
            Optional<Long> stamp = self.state().receipts().stampOf(write.id());
            stamp.ifPresent(stored -> self.reply(write, new LongReply(stored)));
            return stamp.isPresent();
        } else {
            return false;
        }
        return true;
    }

    /** A prepared transaction may have been committed and acknowledged, which only its coordinator knows. */
    private void withState(Request<?> request, Consumer<TableState> answer) {
        TableState state = self.state();
        TableState.Prepared prepared = state.prepared();
        if (prepared == null) {
            answer.accept(state);
            return;
        }
        self.<CoordinatorMessage.Verdict>ask(
                Address.coordinatorOf(prepared.transaction()),
                replyTo -> new CoordinatorMessage.Peek(prepared.transaction(), replyTo),
                verdict -> {
                    // Otherwise the outage is over, and the handler gets the request when it is resent.
                    if (self.state().equals(state)) {
                        answer.accept(state.apply(new TableState.Resolved(verdict.stamp(), 0)));
                    }
                },
                problem -> self.refuse(request, problem));
    }

    private void read(ReadMessage.Read read, TableState state) {
        Long instant = read.at();
        Optional<Long> number = instant == null
                ? Optional.of(state.version().number())
                : Optional.ofNullable(Timeline.versions(state).floorEntry(instant))
                        .map(Map.Entry::getValue)
                        .filter(state.contents()::retains);
        number.ifPresentOrElse(
                found -> self.replyIfCurrent(
                        read,
                        state.contents().held(found, state.lastStamp(), null).provisionally()),
                () -> self.refuse(read, TableActor.movedOn(self)));
    }

    @Override
    public void recordPromises() {
        if (seal > self.state().seal()) {
            self.record(new TableState.Sealed(seal));
        }
    }
}
