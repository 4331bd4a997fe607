package dev.firn.runtime;

import akka.actor.Cancellable;
import akka.actor.CoordinatedShutdown;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.annotation.InternalApi;
import dev.firn.actors.api.Command;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.thread.Threads;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Identity;
import java.nio.file.Path;
import java.time.Duration;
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
    final Instance instance;
    private final ActorSystem<?> system;
    private @Nullable ActorRef<Command> actor;

    private Firn(Instance instance, ActorSystem<?> system) {
        this.instance = instance;
        this.system = system;
    }

    /**
     * Opens a data folder, making it if it is missing or empty. Only one process can have it open.
     *
     * @throws FirnException if the folder is in use, or is not Firn's
     */
    public static Firn open(Path dataFolder) {
        return wrap(() -> start(dataFolder));
    }

    /**
     * Opens a data folder for a program that has an actor system. Firn's {@link #actor} and its subscriptions run there,
     * and the system's coordinated shutdown closes Firn. The system needs no configuration: the tables' own actors keep
     * to a system of Firn's, so that no cluster, journal or serializer of the program's can put their data at risk.
     *
     * @throws FirnException if the folder is in use, or is not Firn's
     */
    public static Firn open(Path dataFolder, ActorSystem<?> system) {
        Instance instance = FirnException.translating(() -> start(dataFolder));
        Cancellable task = CoordinatedShutdown.get(system)
                .addCancellableTask(CoordinatedShutdown.PhaseBeforeActorSystemTerminate(), "firn", () -> {
                    Threads.named("firn-close").newThread(instance::close).start();
                    return instance.stopped();
                });
        var unused = instance.stopped().thenRun(task::cancel);
        return new Firn(instance, system);
    }

    private static Instance start(Path dataFolder) {
        return Instance.start(() -> Engine.start(DataFolder.open(dataFolder), NodeConfig.EMBEDDED));
    }

    /** Not part of the API: it lets Firn's own test kit and load tests start a node in their own way. */
    @InternalApi
    public static Firn wrap(Supplier<Instance> start) {
        Instance instance = FirnException.translating(start);
        return new Firn(instance, instance.engine().node().system());
    }

    /** A new session, in the schema FIRN.PUBLIC and on the warehouse COMPUTE_WH. */
    public Connection connect() {
        return new Connection(instance.connect(Identity.LOCAL), system);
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
        return instance.engine().folder();
    }

    /** As {@link #close(Duration)}, with 30 seconds. */
    @Override
    public void close() {
        instance.close();
    }

    /**
     * Takes no more work, waits for what it has taken, and frees the folder. Open transactions are rolled back. A
     * scheduled refresh is cancelled, and done again after the next start.
     *
     * @param timeout how long running statements and tasks, appended batches and the actors' commands may take, after which they
     *     are cancelled
     */
    public void close(Duration timeout) {
        instance.close(timeout);
    }
}
