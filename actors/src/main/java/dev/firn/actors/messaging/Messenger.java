package dev.firn.actors.messaging;

import akka.actor.Cancellable;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.AskPattern;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.Reply;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/**
 * Sends messages to addresses: once, again and again, or until they are answered. An answer completes its future on the
 * thread of the actor that gave it, so what follows from it must not block.
 */
// The callbacks here only complete or clean up after other futures, which are told apart by identity.
@SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
public final class Messenger implements AutoCloseable {
    /** How long {@link #ask} resends a request before it reports the outcome as unknown. */
    public static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** How often holds, leases and slots are renewed. */
    public static final Duration RENEWAL = Duration.ofSeconds(3);

    /** How long after each sending an answer to it is still taken. */
    private static final Duration ANSWER_TIME = Duration.ofSeconds(20);

    private static final Problem STOPPED =
            new Problem(ErrorCode.UNAVAILABLE, "Firn is shutting down. Check whether the statement took effect.", null);
    private static final Problem UNANSWERED = new Problem(
            ErrorCode.UNAVAILABLE,
            "The cluster did not answer in time. Check its log and its disk, and whether the statement took effect.",
            null);

    /** Makes a request, given where its answer goes. */
    @FunctionalInterface
    public interface Question<P extends Message, T extends Message> {
        P answeredTo(ActorRef<Reply<T>> replyTo);
    }

    private final ActorSystem<?> system;
    private final BiConsumer<Address<?>, Message> route;
    private final Duration resendInterval;
    private final Set<CompletableFuture<?>> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** The route may lose a message. Those that one thread sends to a running actor must stay in order. */
    public Messenger(ActorSystem<?> system, BiConsumer<Address<?>, Message> route, Duration resendInterval) {
        this.system = system;
        this.route = route;
        this.resendInterval = resendInterval;
    }

    public <P extends Message> void send(Address<P> to, P message) {
        route.accept(to, message);
    }

    /** Sends now, and again until the result is completed or cancelled. */
    public <P extends Message> CompletableFuture<Void> sendRepeatedly(Address<P> to, P message) {
        send(to, message);
        return every(resendInterval, new CompletableFuture<>(), () -> send(to, message));
    }

    /** Sends a renewal from time to time, until the result is completed or cancelled. */
    public <P extends Message> CompletableFuture<Void> renew(Address<P> to, P message) {
        return every(RENEWAL, new CompletableFuture<>(), () -> send(to, message));
    }

    /** Asks for something that an actor can give at once. It fails with a {@link SqlException}. */
    public <P extends Message, T extends Message> CompletableFuture<T> ask(Address<P> to, Question<P, T> question) {
        long start = System.nanoTime();
        return ask(to, question, () -> System.nanoTime() - start > TIMEOUT.toNanos());
    }

    /** As {@link #ask}, and blocks until the answer comes. Never for an actor. */
    public <P extends Message, T extends Message> T call(Address<P> to, Question<P, T> question) {
        return Await.answer(ask(to, question));
    }

    /** As {@link #call}, for an answer that is one number. */
    public <P extends Message> long callForLong(Address<P> to, Question<P, LongReply> question) {
        return call(to, question).value();
    }

    /** Asks for something that may take any time, until the result is cancelled. */
    public <P extends Message, T extends Message> CompletableFuture<T> waitFor(Address<P> to, Question<P, T> question) {
        return ask(to, question, () -> false);
    }

    private <P extends Message, T extends Message> CompletableFuture<T> ask(
            Address<P> to, Question<P, T> question, BooleanSupplier tooLate) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        Runnable attempt = () -> {
            if (tooLate.getAsBoolean()) {
                answer.completeExceptionally(new SqlException(UNANSWERED));
            } else if (!answer.isDone()) {
                askOnce(to, question, answer);
            }
        };
        every(resendInterval, answer, attempt);
        attempt.run();
        return answer;
    }

    /**
     * Uses Akka's ask pattern only to get a reference for the answer; the request itself goes by the route. The
     * callback names its executor because Akka's stages run even a plain {@code thenAccept} on the default one, which
     * on two cores starts a thread for each task.
     */
    private <P extends Message, T extends Message> void askOnce(
            Address<P> to, Question<P, T> question, CompletableFuture<T> answer) {
        ActorRef<Done> nowhere = system.ignoreRef();
        AskPattern.<Done, Reply<T>>ask(
                        nowhere,
                        replyTo -> {
                            send(to, question.answeredTo(replyTo));
                            return new Done();
                        },
                        ANSWER_TIME,
                        system.scheduler())
                .thenAcceptAsync(reply -> pass(reply, answer), Runnable::run);
    }

    private static <T extends Message> void pass(Reply<T> reply, CompletableFuture<T> answer) {
        try {
            answer.complete(reply.orThrow());
        } catch (SqlException refusal) {
            answer.completeExceptionally(refusal);
        }
    }

    /** Makes the wait fail when the messenger closes. */
    public <T> CompletableFuture<T> whileOpen(CompletableFuture<T> wait) {
        open.add(wait);
        wait.whenComplete((value, failure) -> open.remove(wait));
        if (closed) {
            wait.completeExceptionally(new SqlException(STOPPED));
        }
        return wait;
    }

    private <T> CompletableFuture<T> every(Duration interval, CompletableFuture<T> until, Runnable action) {
        // Cancelling a timer does not take back a run that is already waiting for a thread.
        Runnable unlessDone = () -> {
            if (!until.isDone()) {
                action.run();
            }
        };
        try {
            Cancellable timer = system.scheduler()
                    .scheduleWithFixedDelay(interval, interval, unlessDone, system.executionContext());
            until.whenComplete((value, failure) -> timer.cancel());
        } catch (IllegalStateException terminated) {
            closed = true;
        }
        return whileOpen(until);
    }

    public boolean isClosed() {
        return closed;
    }

    /** Fails every request that still waits. */
    @Override
    public void close() {
        closed = true;
        open.forEach(waiting -> waiting.completeExceptionally(new SqlException(STOPPED)));
    }
}
