package dev.firn.actors.entity;

import akka.actor.typed.ActorRef;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.time.Clock;
import dev.firn.persistence.journal.StoredCommit;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a {@link Handler} can do in a turn. A recorded event changes the state at once, and whatever else the turn sets
 * off waits until all its events are persisted. So nothing outside the actor learns of a state that a crash could undo.
 */
// The callbacks here only pass results on to the actor, and redeliveries are told apart by identity.
@SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
public final class Entity<S> {
    static final Stored STARTED = new Stored("started/1", Cbor.encode(Map.of()));

    private static final Logger LOG = LoggerFactory.getLogger(Entity.class);

    /** The events of one turn, and what follows once they are persisted. */
    record Turn(List<Stored> events, List<Runnable> actions, boolean stop) {
        void act() {
            actions.forEach(Runnable::run);
        }
    }

    private record Pending(Object token, Clock.Alarm alarm) {}

    private final ActorRef<Message> self;
    private final Address<?> address;
    private final EntityType<S> entityType;
    private final Services services;
    private final Map<String, Pending> alarms = new HashMap<>();
    private final Set<CompletableFuture<Void>> redeliveries = ConcurrentHashMap.newKeySet();
    private final List<Stored> events = new ArrayList<>();
    private final List<Runnable> actions = new ArrayList<>();
    private S state;
    private @Nullable CatalogObject object;
    private long objectRevision = -1;
    private long sequence;
    private long now;
    private int working;
    private boolean abandoned;
    private boolean stopping;

    Entity(ActorRef<Message> self, Address<?> address, EntityType<S> entityType, Services services) {
        this.self = self;
        this.address = address;
        this.entityType = entityType;
        this.services = services;
        this.state = entityType.empty().apply(address.id());
    }

    public Address<?> address() {
        return address;
    }

    public String id() {
        return address.id();
    }

    public Services services() {
        return services;
    }

    /** The instant of this turn. It stands still, so that all of a turn's decisions agree on the time. */
    public long now() {
        return now;
    }

    public S state() {
        return state;
    }

    /** The sequence number of the last event before this turn. */
    public long sequence() {
        return sequence;
    }

    /** The catalog as this node last heard of it. */
    public CatalogState catalogState() {
        return services.catalog().cached();
    }

    /** The qualified name of the actor's object, for people. */
    public String name() {
        return catalogState().nameOf(id());
    }

    /** The definition of the actor's object, as this node last heard of it. */
    public <D extends Definition> Optional<D> definition(Class<D> kind) {
        CatalogState known = catalogState();
        // Most turns ask several times.
        if (known.revision() != objectRevision) {
            objectRevision = known.revision();
            object = known.find(id()).orElse(null);
        }
        return object != null && kind.isInstance(object.definition())
                ? Optional.of(kind.cast(object.definition()))
                : Optional.empty();
    }

    /** Runs the action once this node's catalog has reached the revision. */
    public void atRevision(long revision, Runnable action) {
        if (catalogState().revision() >= revision) {
            action.run();
        } else {
            work(
                    Workers.Pool.PLANNING,
                    () -> services.catalog().atLeast(revision),
                    state -> action.run(),
                    problem -> LOG.debug("{} cannot read the catalog: {}", address, problem.text()));
        }
    }

    public void record(Event event) {
        events.add(entityType.encode(event));
        state = entityType.apply().apply(state, event);
    }

    /** Records an event, and stores the commit in the same write to the journal. */
    public void record(Event event, StoredCommit commit) {
        Stored encoded = entityType.encode(event);
        events.add(new Stored(encoded.format(), encoded.payload(), commit));
        state = entityType.apply().apply(state, event);
    }

    public <P extends Message> void send(Address<P> to, P message) {
        actions.add(() -> services.messenger().send(to, message));
    }

    /** Runs an action once the turn's events are in the journal. */
    public void afterwards(Runnable action) {
        actions.add(action);
    }

    /** Sends without waiting for the turn's events, so the message must say nothing of them. */
    public <P extends Message> void sendAtOnce(Address<P> to, P message) {
        services.messenger().send(to, message);
    }

    /** Sends to a table of either kind, unless it is gone. */
    public void sendToTable(String table, ReadMessage message) {
        catalogState().find(table).flatMap(Address::ofTable).ifPresent(actor -> send(actor, message));
    }

    public <T extends Message> void reply(Request<T> request, T answer) {
        answer(request, Reply.of(answer));
    }

    /** Tells the sender why its message fails, if it waits for an answer. */
    public void refuse(Message message, Problem problem) {
        if (message instanceof Request<?> request) {
            answer(request, Reply.refused(problem));
        } else if (message instanceof ReadMessage.ReadAt read) {
            send(Address.dynamicTable(read.consumer()), new InputAnswer.Failed(id(), read.timestamp(), problem));
        }
    }

    public void refuse(Message message, ErrorCode code, String reason) {
        refuse(message, new Problem(code, reason, null));
    }

    public <T extends Message> void answer(Request<T> request, Reply<T> reply) {
        actions.add(() -> request.replyTo().tell(reply));
    }

    /**
     * Answers a client's read, once the journal shows that no other copy of the actor has taken over. A stale copy
     * stops instead.
     */
    public <T extends Message> void replyIfCurrent(Request<T> request, T answer) {
        await(
                () -> services.journal().askHighest(address.toString()),
                highest -> {
                    if (highest <= sequence) {
                        reply(request, answer);
                    } else {
                        LOG.info("{} has been taken over elsewhere, and stops", address);
                        stop();
                    }
                },
                problem -> refuse(request, problem));
    }

    /** Runs the action in a turn of its own, behind the messages that have arrived so far. */
    public void later(Runnable action) {
        actions.add(() -> defer(action));
    }

    /** Runs blocking work on a worker, and one of the callbacks in a later turn. */
    public <T> void work(Workers.Pool pool, Supplier<T> work, Consumer<T> done, Consumer<Problem> failed) {
        await(
                () -> CompletableFuture.completedFuture(pool)
                        .thenApplyAsync(chosen -> work.get(), services.workers().pool(pool)),
                done,
                failed);
    }

    private <T> void await(Supplier<CompletableFuture<T>> start, Consumer<T> done, Consumer<Problem> failed) {
        working++;
        actions.add(() -> start.get()
                .whenComplete((result, failure) -> self.tell(new DeferredAction(() -> {
                    working--;
                    report(result, failure, done, failed);
                }))));
    }

    /** Asks another actor until it answers, or the result is cancelled: after that neither callback runs. */
    public <P extends Message, T extends Message> Redelivery ask(
            Address<P> to, Messenger.Question<P, T> question, Consumer<T> done, Consumer<Problem> failed) {
        CompletableFuture<Void> ended = track();
        actions.add(() -> {
            CompletableFuture<T> answer = services.messenger().waitFor(to, question);
            ended.thenRun(() -> answer.cancel(false));
            answer.whenComplete((result, failure) -> defer(() -> {
                if (redeliveries.remove(ended)) {
                    report(result, failure, done, failed);
                }
            }));
        });
        return () -> end(ended);
    }

    /** Sends a message now and again, until the result is cancelled. */
    public <P extends Message> Redelivery sendRepeatedly(Address<P> to, P message) {
        return repeat(() -> services.messenger().sendRepeatedly(to, message));
    }

    /** Sends a renewal from time to time, until the result is cancelled. */
    public <P extends Message> Redelivery renew(Address<P> to, P message) {
        return repeat(() -> services.messenger().renew(to, message));
    }

    /** Runs the action in a turn at or after the instant, in place of any earlier alarm of that name. */
    public void alarm(String name, long instant, Runnable action) {
        cancelAlarm(name);
        Object token = new Object();
        DeferredAction ring = new DeferredAction(() -> {
            Pending pending = alarms.get(name);
            if (pending != null && pending.token().equals(token)) {
                cancelAlarm(name);
                action.run();
            }
        });
        alarms.put(name, new Pending(token, services.alarms().at(instant, () -> self.tell(ring))));
    }

    public void cancelAlarm(String name) {
        Pending pending = alarms.remove(name);
        if (pending != null) {
            pending.alarm().cancel();
        }
    }

    private Redelivery repeat(Supplier<CompletableFuture<Void>> start) {
        CompletableFuture<Void> ended = track();
        actions.add(() -> {
            CompletableFuture<Void> sending = start.get();
            // Cancelling would fill in a stack trace, twice for each input of each tick.
            ended.thenAccept(sending::complete);
        });
        return () -> end(ended);
    }

    private CompletableFuture<Void> track() {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        redeliveries.add(ended);
        return ended;
    }

    private void end(CompletableFuture<Void> ended) {
        redeliveries.remove(ended);
        ended.complete(null);
    }

    private void defer(Runnable action) {
        self.tell(new DeferredAction(() -> {
            if (!abandoned) {
                action.run();
            }
        }));
    }

    private <T> void report(T result, @Nullable Throwable failure, Consumer<T> done, Consumer<Problem> failed) {
        // What fails because the node is stopping has not failed by any fault of its own.
        if (abandoned || (failure != null && services.messenger().isClosed())) {
            return;
        }
        if (failure == null) {
            done.accept(result);
        } else {
            failed.accept(Problems.of(failure));
        }
    }

    void begin(S persisted, long lastSequence) {
        state = persisted;
        sequence = lastSequence;
        readClock();
    }

    void readClock() {
        now = services.clock().now();
    }

    Turn end() {
        Turn turn = new Turn(List.copyOf(events), List.copyOf(actions), stopping);
        events.clear();
        actions.clear();
        return turn;
    }

    void recordStart() {
        events.add(STARTED);
    }

    /** Whether it waits for a worker or for another actor. */
    boolean isBusy() {
        return hasWork() || !redeliveries.isEmpty();
    }

    boolean hasWork() {
        return working > 0;
    }

    /** Ends all alarms and redeliveries, and drops the results of the work that still runs. */
    void abandon() {
        abandoned = true;
        cancelAlarms();
        List.copyOf(redeliveries).forEach(this::end);
    }

    void cancelAlarms() {
        List.copyOf(alarms.keySet()).forEach(this::cancelAlarm);
    }

    /** Runs the callback in a turn after the result has come. */
    <T> void when(CompletableFuture<T> result, Consumer<T> callback) {
        actions.add(() -> result.thenAccept(value -> defer(() -> callback.accept(value))));
    }

    /**
     * Call it before making a reader wait for a write. If the journal takes no writes, the actor stops, so that its
     * {@link Standby} answers the resent read.
     */
    public void yieldIfUnwritable() {
        if (services.outage().isConfirmed()) {
            stop();
        }
    }

    void stop() {
        stopping = true;
    }

    boolean isStopping() {
        return stopping;
    }
}
