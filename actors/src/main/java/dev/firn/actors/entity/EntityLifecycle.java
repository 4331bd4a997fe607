package dev.firn.actors.entity;

import dev.firn.actors.account.CatalogReplica;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The beginning and the end of an actor. Any message starts one, also a late one for a dropped object, so it first
 * asks the catalog whether it should exist. Then it persists a start event, which fences any twin.
 * While the journal takes no writes, its {@link Standby} runs instead.
 */
final class EntityLifecycle<S> {
    private static final Logger LOG = LoggerFactory.getLogger(EntityLifecycle.class);
    private static final long LINGER = 10 * Ticks.SECOND;

    private final Entity<S> entity;
    private final EntityType<S> entityType;
    private final List<Message> early = new ArrayList<>();
    private final List<Lifecycle.AwaitIdle> awaitingIdle = new ArrayList<>();
    private long received;
    private @Nullable Handler handler;
    private @Nullable Standby standby;
    private @Nullable Problem unreadable;
    private boolean retired;
    private Lifecycle.@Nullable Retire retirement;

    EntityLifecycle(Entity<S> entity, EntityType<S> entityType) {
        this.entity = entity;
        this.entityType = entityType;
    }

    /** The actor's state could not be recovered, so it never starts, and writes nothing. */
    void unreadable(Problem why) {
        unreadable = why;
    }

    boolean isUnreadable() {
        return unreadable != null;
    }

    void receive(Message message) {
        received += message instanceof Lifecycle.AwaitIdle ? 0 : 1;
        if (message instanceof DeferredAction step) {
            step.action().run();
        } else if (handler != null) {
            dispatch(handler, message);
        } else if (standby != null) {
            standIn(standby, message);
        } else {
            early.add(message);
            if (early.size() == 1) {
                lookUp();
            }
        }
        if (!awaitingIdle.isEmpty() && !entity.isBusy()) {
            awaitingIdle.forEach(request -> entity.reply(request, new LongReply(received)));
            awaitingIdle.clear();
        }
        if (retirement != null && handler != null && !entity.hasWork() && !handler.isRead()) {
            entity.reply(retirement, new Done());
            retirement = null;
            handler = null;
            linger();
        }
    }

    private void lookUp() {
        if (!entity.address().kind().followsCatalog()) {
            start();
        } else if (retired) {
            refuseEarly(Problems.DROPPED);
        } else {
            CatalogReplica replica = entity.services().catalog();
            int asked = early.size();
            entity.work(
                    Workers.Pool.PLANNING,
                    () -> replica.current().find(entity.id()).flatMap(Address::of),
                    found -> {
                        if (found.equals(Optional.of(entity.address()))) {
                            start();
                        } else if (early.size() > asked) {
                            // Those that came since may follow an UNDROP.
                            List<Message> refused = early.subList(0, asked);
                            refused.forEach(message -> refuse(message, Problems.DROPPED));
                            refused.clear();
                            lookUp();
                        } else {
                            refuseEarly(Problems.DROPPED);
                        }
                    },
                    problem -> {
                        LOG.debug("{} cannot start: {}", entity.address(), problem.text());
                        early.clear();
                    });
        }
    }

    private void start() {
        if (unreadable != null) {
            refuseEarly(unreadable);
            return;
        }
        entity.cancelAlarm("linger");
        if (entity.services().outage().isOn()) {
            standBy();
        } else {
            run();
        }
    }

    private void standBy() {
        Standby started = entityType.standby().apply(entity);
        standby = started;
        entity.when(entity.services().outage().end(), over -> resume());
        early.forEach(message -> standIn(started, message));
        early.clear();
    }

    /** A request is refused only if the journal still takes no write, so none fails after the outage. */
    private void standIn(Standby reader, Message message) {
        if (message instanceof Lifecycle.AwaitIdle request) {
            awaitingIdle.add(request);
        } else if (message instanceof Lifecycle.Shelve) {
            entity.stop();
        } else if (!reader.serve(message) && isRefusable(message)) {
            entity.when(entity.services().outage().probe(), writable -> {
                if (writable) {
                    resume();
                }
                if (handler != null) {
                    dispatch(handler, message);
                } else if (standby != null) {
                    refuse(message, JournalOutage.UNWRITABLE);
                }
            });
        }
    }

    /** Those that only wait for something to happen go on waiting. */
    private static boolean isRefusable(Message message) {
        return message instanceof ReadMessage.ReadAt
                || (message instanceof Request<?>
                        && !(message instanceof Lifecycle.Retire)
                        && !(message instanceof ReadMessage.Watch)
                        && !(message instanceof TableMessage.Resolve)
                        && !(message instanceof CoordinatorMessage.Waiting));
    }

    private void resume() {
        if (standby != null) {
            // The readers that it has served renew their holds with the handler.
            entity.services().restarted().set(true);
            standby.stop();
            entity.cancelAlarms();
            standby.recordPromises();
            standby = null;
            run();
        }
    }

    private void run() {
        entity.recordStart();
        Handler started = entityType.handler().apply(entity);
        handler = started;
        early.forEach(message -> dispatch(started, message));
        early.clear();
    }

    private void dispatch(Handler running, Message message) {
        if (message instanceof Lifecycle.Retire retire) {
            retirement = retire;
            if (!retired) {
                retired = true;
                running.stop();
                entity.abandon();
            }
        } else if (message instanceof Lifecycle.AwaitIdle request) {
            awaitingIdle.add(request);
        } else if (message instanceof Lifecycle.Shelve shelve) {
            entity.atRevision(
                    shelve.revision(),
                    () -> entity.services()
                            .catalog()
                            .cached()
                            .catalog()
                            .dropped(entity.id())
                            .ifPresent(dropped -> entity.stop()));
        } else if (!retired || message instanceof ReadMessage.Keep || message instanceof ReadMessage.Release) {
            running.receive(message);
        } else {
            refuse(message, Problems.DROPPED);
        }
    }

    private void refuseEarly(Problem why) {
        early.forEach(message -> refuse(message, why));
        early.clear();
        linger();
    }

    private void linger() {
        entity.alarm("linger", entity.now() + LINGER, entity::stop);
    }

    private void refuse(Message message, Problem why) {
        if (message instanceof Lifecycle.Retire retire) {
            entity.reply(retire, new Done());
        } else if (message instanceof Request<?> request) {
            entity.refuse(request, why);
        } else if (message instanceof ReadMessage.ReadAt read) {
            entity.send(
                    Address.dynamicTable(read.consumer()), new InputAnswer.Failed(entity.id(), read.timestamp(), why));
        } else if (message instanceof DynamicTableMessage.Pushed pushed && why.equals(Problems.DROPPED)) {
            entity.sendToTable(pushed.batch().table(), new ReadMessage.Unsubscribe(entity.id()));
        }
    }

    void stopped() {
        entity.end();
        entity.readClock();
        try {
            if (handler != null && !retired) {
                entity.services().restarted().set(true);
                handler.stop();
            } else if (standby != null) {
                entity.services().restarted().set(true);
                standby.stop();
            }
        } finally {
            entity.abandon();
        }
        entity.end().act();
    }
}
