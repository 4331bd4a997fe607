package dev.firn.runtime.embedded;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.session.Submission;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps track of one connection's work in the background, so that closing can wait for it and then end it. */
// The callbacks only forget futures that have ended, which are told apart by identity.
@SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
public final class Background {
    private static final Logger LOG = LoggerFactory.getLogger(Background.class);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(60);

    private final SessionServices services;
    private final Executor pool;

    private final Set<CompletableFuture<?>> accepted = ConcurrentHashMap.newKeySet();
    private final Set<CompletableFuture<?>> waits = ConcurrentHashMap.newKeySet();
    private final Set<CompletableFuture<?>> streams = ConcurrentHashMap.newKeySet();
    private final Set<LocalConnection> running = ConcurrentHashMap.newKeySet();
    private final List<Supplier<CompletionStage<?>>> mailboxes = new CopyOnWriteArrayList<>();
    private volatile boolean refusing;
    private volatile boolean ended;

    Background(SessionServices services, Executor pool) {
        this.services = services;
        this.pool = pool;
    }

    SessionServices services() {
        return services;
    }

    /** Runs work on this thread, as the one operation of a connection with a copy of the session. */
    <T> T call(Session template, String sql, Function<OperationContext, T> work) {
        try (LocalConnection connection = new LocalConnection(services, template.copy(), pool, running::remove)) {
            running.add(connection);
            return connection.call(sql, Submission.local(), context -> {
                // Checked once the statement can be cancelled, so that end() either cancels it or is seen here.
                if (ended) {
                    throw closed();
                }
                return work.apply(context);
            });
        }
    }

    /** Runs work on a thread of the pool. Closing waits for it. */
    <T> CompletableFuture<T> start(Supplier<T> work) {
        return ended
                ? CompletableFuture.failedFuture(closed())
                : track(accepted, CompletableFuture.supplyAsync(work, pool));
    }

    /** A future that closing will wait for. It is refused once closing has begun. */
    synchronized <T> CompletableFuture<T> promise() {
        if (refusing) {
            throw closed();
        }
        return track(accepted, new CompletableFuture<>());
    }

    /** Makes the future fail when the connection closes. */
    public <T> CompletableFuture<T> whileOpen(CompletableFuture<T> wait) {
        track(waits, wait);
        if (ended) {
            wait.completeExceptionally(closed());
        }
        return wait;
    }

    /** Has closing complete a running stream, whether or not its consumer asks for more. */
    public void stream(CompletionStage<?> terminated, Runnable complete) {
        CompletableFuture<?> over = track(streams, terminated.toCompletableFuture());
        whileOpen(over.copy()).whenComplete((value, failure) -> complete.run());
    }

    /** Completes once the streams that run now have ended, in any way. */
    CompletableFuture<Boolean> streamsEnded() {
        return allEnded(streams);
    }

    /** Has closing wait first until a mailbox has handed over the work in it. The stage tells when it has. */
    public void beforeDrain(Supplier<CompletionStage<?>> emptied) {
        mailboxes.add(emptied);
    }

    private static <T> CompletableFuture<T> track(Set<CompletableFuture<?>> set, CompletableFuture<T> future) {
        set.add(future);
        future.whenComplete((value, failure) -> set.remove(future));
        return future;
    }

    /** Waits for the work that was accepted, until {@link System#nanoTime} reaches the deadline, and takes no more. */
    void drain(long deadline) {
        if (!refusing) {
            mailboxes.forEach(mailbox -> await(List.of(mailbox.get().toCompletableFuture()), deadline));
        }
        synchronized (this) {
            refusing = true;
        }
        await(accepted, deadline);
    }

    boolean hasEnded() {
        return ended;
    }

    /** Cancels whatever is left, and waits until it has stopped. */
    void end() {
        refusing = true;
        ended = true;
        waits.forEach(wait -> wait.completeExceptionally(closed()));
        running.forEach(LocalConnection::cancel);
        if (!await(accepted, System.nanoTime() + STOP_TIMEOUT.toNanos())) {
            LOG.warn("Work of a closed connection was still running after {} seconds", STOP_TIMEOUT.toSeconds());
        }
    }

    private static CompletableFuture<Boolean> allEnded(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .handle((value, failure) -> true);
    }

    static boolean await(Collection<? extends CompletableFuture<?>> futures, long deadline) {
        return allEnded(futures)
                .completeOnTimeout(false, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
    }

    static SqlException closed() {
        return new SqlException(ErrorCode.CLOSED, "The connection is closed. Nothing more was done.");
    }
}
