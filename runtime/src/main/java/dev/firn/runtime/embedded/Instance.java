package dev.firn.runtime.embedded;

import akka.Done;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.access.Logins;
import dev.firn.runtime.statement.task.TaskSessions;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A running node with its open connections. Safe for use by many threads. */
public final class Instance implements AutoCloseable {
    private static final int BACKGROUND_THREADS = 64;

    /** A stream ends at once, unless one of its stages blocks, as the one that calls {@link #close} does. */
    private static final Duration STREAM_TIMEOUT = Duration.ofSeconds(5);

    private final Engine engine;
    private final SessionServices services;
    private final Set<LocalConnection> connections = new HashSet<>();
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            BACKGROUND_THREADS,
            BACKGROUND_THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            Threads.named("firn-api"));
    private final CompletableFuture<Done> stopped = new CompletableFuture<>();
    private boolean closed;

    private Instance(Engine engine) {
        this.engine = engine;
        services = SessionServices.of(engine);
        pool.allowCoreThreadTimeOut(true);
        engine.node().tasks().runWith(new TaskSessions(engine, services.queries(), services.statements()));
    }

    /** Starts an engine, takes it over, and lets its tasks run. Any failure is a {@code SqlException}. */
    public static Instance start(Supplier<Engine> engine) {
        return SqlExceptions.translating(() -> new Instance(engine.get()));
    }

    public Engine engine() {
        return engine;
    }

    public Logins logins() {
        return new Logins(engine.node().catalogs());
    }

    /** A new session for {@link Identity#LOCAL}, or for a user whom {@link #logins} has let in. */
    public synchronized LocalConnection connect(Identity identity) {
        if (closed) {
            throw new IllegalStateException("Firn is closed.");
        }
        LocalConnection connection = new LocalConnection(services, Session.open(engine, identity), pool, this::forget);
        connections.add(connection);
        return connection;
    }

    /** A closed connection stays listed until its streams have ended, so that {@link #close} waits for them. */
    private void forget(LocalConnection connection) {
        var unused = connection.background().streamsEnded().thenRun(() -> {
            synchronized (this) {
                connections.remove(connection);
            }
        });
    }

    /** Completes when a close has ended. */
    public CompletionStage<Done> stopped() {
        return stopped;
    }

    @Override
    public void close() {
        close(LocalConnection.CLOSE_TIMEOUT);
    }

    /** Takes no more work, gives running work the time to finish, cancels the rest, and stops the engine. */
    public void close(Duration timeout) {
        List<LocalConnection> open;
        synchronized (this) {
            open = closed ? null : List.copyOf(connections);
            closed = true;
        }
        if (open == null) {
            stopped.join();
            return;
        }
        long deadline = System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(timeout), Long.MAX_VALUE / 4);
        try (Engine last = engine) {
            open.forEach(LocalConnection::refuseStatements);
            open.forEach(connection -> connection.drain(deadline));
            engine.node().tasks().drain(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
            open.forEach(LocalConnection::cancel);
            open.forEach(LocalConnection::end);
            // A stream that runs in the engine's actor system would be aborted with it.
            Background.await(
                    Lists.map(open, connection -> connection.background().streamsEnded()),
                    System.nanoTime() + STREAM_TIMEOUT.toNanos());
        } finally {
            pool.shutdown();
            stopped.complete(Done.done());
        }
    }
}
