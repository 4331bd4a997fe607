package dev.firn.actors.entity;

import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.persistence.typed.PersistenceId;
import akka.persistence.typed.RecoveryCompleted;
import akka.persistence.typed.SnapshotAdapter;
import akka.persistence.typed.SnapshotCompleted;
import akka.persistence.typed.javadsl.CommandHandler;
import akka.persistence.typed.javadsl.Effect;
import akka.persistence.typed.javadsl.EventHandler;
import akka.persistence.typed.javadsl.EventSourcedBehavior;
import akka.persistence.typed.javadsl.SignalHandler;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Message;
import dev.firn.planner.error.SqlException;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs an {@link Entity} on Akka Persistence. If a write fails, as that of a stale copy does, the actor stops; the next
 * message starts it afresh from the journal.
 */
public final class EntityBehavior<S> extends EventSourcedBehavior<Message, Object, S> {
    static final int SNAPSHOT_EVERY = 100;

    private static final Logger LOG = LoggerFactory.getLogger(EntityBehavior.class);

    private final ActorContext<Message> context;
    private final EntityType<S> entityType;
    private final Entity<S> entity;
    private final EntityLifecycle<S> lifecycle;
    private final CommandQueue commands;
    private boolean recovered;

    private EntityBehavior(
            ActorContext<Message> context,
            Address<?> address,
            EntityType<S> entityType,
            Services services,
            CommandQueue commands) {
        super(PersistenceId.ofUniqueId(address.toString()));
        this.context = context;
        this.entityType = entityType;
        this.commands = commands;
        this.entity = new Entity<>(context.getSelf(), address, entityType, services);
        this.lifecycle = new EntityLifecycle<>(entity, entityType);
    }

    public static <S> Behavior<Message> create(Address<?> address, EntityType<S> entityType, Services services) {
        return Behaviors.setup(context -> {
            CommandQueue commands = new CommandQueue(context.getSelf());
            return Behaviors.intercept(
                    () -> commands, new EntityBehavior<>(context, address, entityType, services, commands));
        });
    }

    @Override
    public S emptyState() {
        return entityType.empty().apply(entity.id());
    }

    @Override
    public CommandHandler<Message, Object, S> commandHandler() {
        return this::turn;
    }

    private Effect<Object, S> turn(S state, Message message) {
        recovered = true;
        entity.begin(state, lastSequenceNumber(context));
        lifecycle.receive(message);
        Entity.Turn turn = entity.end();
        if (turn.stop()) {
            return Effect().stop();
        }
        if (turn.events().isEmpty()) {
            finish(turn);
            return Effect().none();
        }
        return Effect().persist(List.<Object>copyOf(turn.events())).thenRun(() -> finish(turn));
    }

    private void finish(Entity.Turn turn) {
        turn.act();
        commands.turnEnded();
    }

    /** Applies what was stored and not what was recorded, so that a recovered state cannot differ from the live one. */
    @Override
    public EventHandler<S, Object> eventHandler() {
        return (state, event) -> {
            Stored stored = (Stored) event;
            // A start event changes no state.
            return readOr(
                    state,
                    () -> entityType
                            .decode(stored.format(), stored.payload())
                            .map(decoded -> entityType.apply().apply(state, decoded))
                            .orElse(state));
        };
    }

    /**
     * If recovery failed, Akka would just stop the actor, and clients would wait until they time out. So after an entry
     * that cannot be read, recovery skips the rest, and the actor refuses every request with the reason.
     */
    private S readOr(S unread, Supplier<S> reading) {
        if (lifecycle.isUnreadable()) {
            return unread;
        }
        try {
            return reading.get();
        } catch (SqlException e) {
            if (recovered) {
                throw e;
            }
            unreadable(e);
            return unread;
        }
    }

    private void unreadable(SqlException why) {
        LOG.error("{} cannot be recovered", entity.address(), why);
        lifecycle.unreadable(Problems.of(why));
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
                return entityType.encodeState(state);
            }

            @Override
            public S fromJournal(Object stored) {
                return readOr(emptyState(), () -> entityType.decodeState((Stored) stored));
            }
        };
    }

    @Override
    public SignalHandler<S> signalHandler() {
        return newSignalHandlerBuilder()
                .onSignal(
                        RecoveryCompleted.instance(),
                        state -> JournalAccess.of(context.getSystem())
                                .takeDamage(entity.address().toString())
                                .ifPresent(this::unreadable))
                .onSignal(SnapshotCompleted.class, (state, signal) -> trim())
                .onSignal(PostStop.instance(), state -> lifecycle.stopped())
                .build();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next snapshot trims what this one could not.
    private void trim() {
        entity.services()
                .journal()
                .trim(entity.address().toString(), entityType.spareEvents())
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        LOG.debug("Cannot trim the journal of {}", entity.address(), failure);
                    }
                });
    }
}
