package dev.firn.actors.entity;

import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts and ends an actor, and routes its messages. Any message starts an actor, even a late one for a dropped object,
 * so it first asks the catalog whether its object exists. Then it persists a start event, which fences any stale copy
 * on another node. While the journal takes no writes, its {@link Standby} runs in place of its {@link Handler}.
 */
final class EntityLifecycle<S> {
    private static final Logger LOG = LoggerFactory.getLogger(EntityLifecycle.class);

    /** How long an actor that cannot start, or has retired, stays to refuse late messages. */
    private static final long LINGER = 10 * Ticks.SECOND;

    /** A retired actor stays until its last readers have gone, so it still follows their holds. */
    private static final Set<Class<? extends Message>> TAKEN_WHEN_RETIRED = Set.of(
            Lifecycle.Retire.class,
            Lifecycle.AwaitIdle.class,
            Lifecycle.StopIfDropped.class,
            ReadMessage.RenewHold.class,
            ReadMessage.Release.class);

    private final Entity<S> entity;
    private final EntityType<S> entityType;
    private final List<Message> early = new ArrayList<>();
    private final List<Lifecycle.AwaitIdle> awaitingIdle = new ArrayList<>();
    private Dispatch<Message> dispatch = new Dispatch<>();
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
        if (message instanceof DeferredAction deferred) {
            deferred.action().run();
            proceed();
        } else if (handler != null || standby != null) {
            deliver(message);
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
                        if (found.equals(Optional.of(entity.address().lifecycle()))) {
                            start();
                        } else if (early.size() > asked) {
                            // Messages that arrived during the look-up may follow an UNDROP, so look again for those.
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
            String object = entity.address().kind().followsCatalog() ? entity.name() + " cannot be used. " : "";
            refuseEarly(new Problem(unreadable.code(), object + unreadable.message(), null));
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
        dispatch = dispatchOf(started);
        entity.when(entity.services().outage().end(), over -> resume());
        deliverEarly();
    }

    Dispatch<Message> dispatchOf(Standby started) {
        return new Dispatch<>()
                .including(started.dispatch())
                .on(Lifecycle.AwaitIdle.class, awaitingIdle::add)
                .on(Lifecycle.StopIfDropped.class, dropped -> entity.stop())
                .refuse(Lifecycle.Flush.class)
                .ignore(Lifecycle.Wake.class, Lifecycle.Retire.class);
    }

    /** Probes the journal first, so that no request fails once the outage is over. */
    private void refuseIfUnwritable(Message message) {
        entity.when(entity.services().outage().probe(), writable -> {
            if (writable) {
                resume();
            }
            if (handler != null) {
                deliver(message);
            } else if (standby != null) {
                refuse(message, JournalOutage.UNWRITABLE);
            }
        });
    }

    private void resume() {
        if (standby != null) {
            // The standby kept no holds, so the handler must give its readers time to renew theirs.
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
        dispatch = dispatchOf(started);
        deliverEarly();
    }

    Dispatch<Message> dispatchOf(Handler started) {
        return new Dispatch<>()
                .including(started.dispatch())
                .on(Lifecycle.AwaitIdle.class, awaitingIdle::add)
                .on(Lifecycle.StopIfDropped.class, this::stopIfDropped)
                .on(Lifecycle.Flush.class, request -> flush(started, request))
                .on(Lifecycle.Wake.class, wake -> entity.atRevision(wake.revision(), started::catalogChanged))
                .on(Lifecycle.Retire.class, request -> retire(started, request));
    }

    private void deliverEarly() {
        early.forEach(this::deliver);
        early.clear();
    }

    private void deliver(Message message) {
        if (retired && !TAKEN_WHEN_RETIRED.contains(message.getClass())) {
            refuse(message, Problems.DROPPED);
            return;
        }
        Dispatch.Outcome outcome = dispatch.receive(message);
        if (outcome == Dispatch.Outcome.UNKNOWN) {
            // The actor goes on: its state is untouched, and a restart would cost others their leases and refreshes.
            String fault =
                    entity.address() + " does not take " + message.getClass().getName();
            entity.refuse(message, Problems.of(new IllegalArgumentException(fault)));
        } else if (outcome == Dispatch.Outcome.REFUSED) {
            refuseIfUnwritable(message);
        } else if (!(message instanceof Lifecycle.AwaitIdle)) {
            proceed();
        }
    }

    private void proceed() {
        if (handler != null && !retired && !entity.isStopping()) {
            handler.proceed();
        }
    }

    private void stopIfDropped(Lifecycle.StopIfDropped notice) {
        entity.atRevision(
                notice.revision(),
                () -> entity.catalogState().catalog().dropped(entity.id()).ifPresent(dropped -> entity.stop()));
    }

    private void flush(Handler running, Lifecycle.Flush request) {
        running.flush();
        entity.reply(request, new Done());
    }

    private void retire(Handler running, Lifecycle.Retire request) {
        retirement = request;
        if (!retired) {
            retired = true;
            running.stop();
            entity.abandon();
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
        } else if (message instanceof DynamicTableMessage.Pushed pushed && why.equals(Problems.DROPPED)) {
            entity.sendToTable(pushed.batch().table(), new ReadMessage.Unsubscribe(entity.id()));
        } else {
            entity.refuse(message, why);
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
