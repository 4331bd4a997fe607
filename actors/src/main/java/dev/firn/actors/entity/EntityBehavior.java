package dev.firn.actors.entity;

import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.persistence.typed.PersistenceId;
import akka.persistence.typed.SnapshotAdapter;
import akka.persistence.typed.SnapshotCompleted;
import akka.persistence.typed.javadsl.CommandHandler;
import akka.persistence.typed.javadsl.Effect;
import akka.persistence.typed.javadsl.EventHandler;
import akka.persistence.typed.javadsl.EventSourcedBehavior;
import akka.persistence.typed.javadsl.SignalHandler;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Message;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs an {@link Entity} on Akka Persistence. If a write fails, as a stale twin's does, the actor stops; the next
 * message starts it afresh from the journal.
 */
public final class EntityBehavior<S> extends EventSourcedBehavior<Message, Object, S> {
    static final int SNAPSHOT_EVERY = 100;

    private static final Logger LOG = LoggerFactory.getLogger(EntityBehavior.class);

    private final ActorContext<Message> context;
    private final Blueprint<S> blueprint;
    private final Entity<S> entity;
    private final Presence<S> presence;

    private EntityBehavior(ActorContext<Message> context, Address address, Blueprint<S> blueprint, Services services) {
        super(PersistenceId.ofUniqueId(address.toString()));
        this.context = context;
        this.blueprint = blueprint;
        this.entity = new Entity<>(context.getSelf(), address, blueprint, services);
        this.presence = new Presence<>(entity, blueprint);
    }

    public static <S> Behavior<Message> create(Address address, Blueprint<S> blueprint, Services services) {
        return Behaviors.setup(context -> new EntityBehavior<>(context, address, blueprint, services));
    }

    @Override
    public S emptyState() {
        return blueprint.empty().apply(entity.id());
    }

    @Override
    public CommandHandler<Message, Object, S> commandHandler() {
        return this::turn;
    }

    private Effect<Object, S> turn(S state, Message message) {
        entity.begin(state, lastSequenceNumber(context));
        presence.receive(message);
        Entity.Turn turn = entity.end();
        if (turn.stop()) {
            return Effect().stop();
        }
        if (turn.events().isEmpty()) {
            turn.act();
            return Effect().none();
        }
        return Effect().persist(List.<Object>copyOf(turn.events())).thenRun(turn::act);
    }

    /** Applies what was stored and not what was recorded, so that a recovered state cannot differ from the live one. */
    @Override
    public EventHandler<S, Object> eventHandler() {
        return (state, event) -> {
            Stored stored = (Stored) event;
            return blueprint
                    .decode(stored.format(), stored.payload())
                    .map(decoded -> blueprint.apply().apply(state, decoded))
                    .orElse(state);
        };
    }

    @Override
    public boolean shouldSnapshot(S state, Object event, long sequence) {
        return sequence % SNAPSHOT_EVERY == 0;
    }

    @Override
    public SnapshotAdapter<S> snapshotAdapter() {
        return new SnapshotAdapter<>() {
            @Override
            public Object toJournal(S state) {
                return blueprint.encodeState(state);
            }

            @Override
            public S fromJournal(Object stored) {
                return blueprint.decodeState((Stored) stored);
            }
        };
    }

    @Override
    public SignalHandler<S> signalHandler() {
        return newSignalHandlerBuilder()
                .onSignal(SnapshotCompleted.class, (state, signal) -> trim())
                .onSignal(PostStop.instance(), state -> presence.stopped())
                .build();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next snapshot trims what this one could not.
    private void trim() {
        entity.services()
                .journal()
                .trim(entity.address().toString(), blueprint.spareEvents())
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        LOG.debug("Cannot trim the journal of {}", entity.address(), failure);
                    }
                });
    }
}
