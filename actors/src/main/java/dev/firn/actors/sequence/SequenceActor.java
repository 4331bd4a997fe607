package dev.firn.actors.sequence;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Event;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.TakeOrdinals;
import dev.firn.planner.error.ErrorCode;
import java.util.Map;

/** Gives out ordinals, each at most once: it answers only after the event that takes them. */
public final class SequenceActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            Taken.class,
            id -> new Taken(0),
            (state, event) -> (Taken) event,
            Map.of("taken/1", Taken.class),
            SequenceActor::new,
            self -> () -> new Dispatch<TakeOrdinals>().refuse(TakeOrdinals.class));

    /** Both the event and the state: every ordinal below this one is gone. */
    record Taken(long below) implements Event {}

    private final Entity<Taken> self;

    /** The latest answers, so that a request which is resent while the disk is slow leaves no gap. */
    private final Map<String, LongReply> given = BoundedMaps.map(256);

    private SequenceActor(Entity<Taken> self) {
        this.self = self;
    }

    @Override
    public Dispatch<TakeOrdinals> dispatch() {
        return new Dispatch<TakeOrdinals>().on(TakeOrdinals.class, this::take);
    }

    private void take(TakeOrdinals take) {
        LongReply earlier = given.get(take.id());
        long first = self.state().below();
        if (earlier != null) {
            self.reply(take, earlier);
        } else if (take.count() < 0 || take.count() > Long.MAX_VALUE - first) {
            self.refuse(take, ErrorCode.LIMIT_EXCEEDED, "The sequence is used up. Create a new one.");
        } else {
            if (take.count() > 0) {
                self.record(new Taken(first + take.count()));
            }
            given.put(take.id(), new LongReply(first));
            self.reply(take, new LongReply(first));
        }
    }
}
