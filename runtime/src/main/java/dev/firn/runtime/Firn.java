package dev.firn.runtime;

import akka.Done;
import akka.actor.Cancellable;
import akka.actor.CoordinatedShutdown;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import dev.firn.actors.api.Command;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.thread.Threads;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.StandardHandlers;
import dev.firn.runtime.statement.task.TaskSessions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A running Firn: open it on a data folder, connect, and run SQL. Dynamic tables refresh for as long as it is open.
 *
 * <pre>{@code
 * try (Firn firn = Firn.open(Path.of("data")); Connection connection = firn.connect()) {
 *     connection.execute("SELECT 1 + 1").rows().get(0).text(0);
 * }
 * }</pre>
 *
 * <p>Safe for use by many threads.
 */
public final class Firn implements AutoCloseable {
    private static final int BACKGROUND_THREADS = 64;

    private final Engine engine;
    private final Handlers handlers = StandardHandlers.all();
    private final Set<Connection> connections = new HashSet<>();
    private final ActorSystem<?> system;
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            BACKGROUND_THREADS,
            BACKGROUND_THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            Threads.named("firn-api"));
    private final CompletableFuture<Done> stopped = new CompletableFuture<>();
    private @Nullable ActorRef<Command> actor;
    private boolean closed;

    private Firn(Engine engine) {
        this(engine, engine.node().system());
    }

    private Firn(Engine engine, ActorSystem<?> system) {
        this.engine = engine;
        this.system = system;
        pool.allowCoreThreadTimeOut(true);
        engine.node().tasks().runWith(new TaskSessions(engine, handlers));
    }

    /**
     * Opens a data folder, making it if it is missing or empty. Only one process can have it open.
     *
     * @throws FirnException if the folder is in use, or is not Firn's
     */
    public static Firn open(Path dataFolder) {
        return on(() -> Engine.start(DataFolder.open(dataFolder), NodeConfig.EMBEDDED));
    }

    /**
     * Opens a data folder for a program that has an actor system. Firn's {@link #actor} and its subscriptions run there,
     * and the system's coordinated shutdown closes Firn. The system needs no configuration: the tables' own actors keep
     * to a system of Firn's, so that no cluster, journal or serializer of the program's can put their data at risk.
     *
     * @throws FirnException if the folder is in use, or is not Firn's
     */
    public static Firn open(Path dataFolder, ActorSystem<?> system) {
        Firn firn = FirnException.translating(
                () -> new Firn(Engine.start(DataFolder.open(dataFolder), NodeConfig.EMBEDDED), system));
        Cancellable task = CoordinatedShutdown.get(system)
                .addCancellableTask(CoordinatedShutdown.PhaseBeforeActorSystemTerminate(), "firn", () -> {
                    Threads.named("firn-close").newThread(firn::close).start();
                    return firn.stopped;
                });
        var unused = firn.stopped.thenRun(task::cancel);
        return firn;
    }

    // This, engine() and connect(Identity) are what Internals calls by name.
    static Firn on(Supplier<Engine> start) {
        return FirnException.translating(() -> new Firn(start.get()));
    }

    /** A new session, in the schema FIRN.PUBLIC and on the warehouse COMPUTE_WH. */
    public Connection connect() {
        return connect(Identity.LOCAL);
    }

    synchronized Connection connect(Identity identity) {
        if (closed) {
            throw new IllegalStateException("Firn is closed.");
        }
        Connection connection = new Connection(new Session(engine, handlers, identity), system, pool, this::forget);
        connections.add(connection);
        return connection;
    }

    private synchronized void forget(Connection connection) {
        connections.remove(connection);
    }

    Engine engine() {
        return engine;
    }

    /**
     * The actor that takes a {@link Command}, as a new {@link #connect connection} would run it. For another role or
     * schema, use {@link Connection#actor}.
     */
    public synchronized ActorRef<Command> actor() {
        if (actor == null) {
            actor = connect().actor();
        }
        return actor;
    }

    /** The system given to {@link #open(Path, ActorSystem)}, or else Firn's own, to ask its actor and run streams in. */
    public ActorSystem<?> system() {
        return system;
    }

    /** The folder that it was opened on. */
    public Path dataFolder() {
        return engine.folder();
    }

    /** As {@link #close(Duration)}, with 30 seconds. */
    @Override
    public void close() {
        close(Connection.PATIENCE);
    }

    /**
     * Takes no more work, waits for what it has taken, and frees the folder. Open transactions are rolled back. A
     * scheduled refresh is cancelled, and done again after the next start.
     *
     * @param patience how long running statements and tasks, appended batches and the actors' commands may take, after which they
     *     are cancelled
     */
    public void close(Duration patience) {
        List<Connection> open;
        synchronized (this) {
            open = closed ? null : List.copyOf(connections);
            closed = true;
        }
        if (open == null) {
            stopped.join();
            return;
        }
        long deadline = System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(patience), Long.MAX_VALUE / 4);
        try (Engine last = engine) {
            open.forEach(Connection::refuseStatements);
            open.forEach(connection -> connection.drain(deadline));
            engine.node().tasks().drain(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
            open.forEach(Connection::cancel);
            open.forEach(Connection::end);
        } finally {
            pool.shutdown();
            stopped.complete(Done.done());
        }
    }
}
