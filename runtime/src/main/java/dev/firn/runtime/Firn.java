package dev.firn.runtime;

import dev.firn.cluster.NodeConfig;
import dev.firn.runtime.access.Logins;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.StandardHandlers;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
    private final Engine engine;
    private final Handlers handlers = StandardHandlers.all();
    private final Set<Connection> connections = new HashSet<>();
    private boolean closed;

    private Firn(Engine engine) {
        this.engine = engine;
    }

    /**
     * Opens a data folder, making it if it is missing or empty. Only one process can have it open.
     *
     * @throws FirnException if the folder is in use, or is not Firn's
     */
    public static Firn open(Path dataFolder) {
        return FirnException.translating(() -> open(DataFolder.open(dataFolder)));
    }

    /** Internal: takes over a folder that is already locked. */
    public static Firn open(DataFolder folder) {
        return open(folder, NodeConfig.EMBEDDED);
    }

    /** Internal: starts a node of any profile, on a folder that is already locked for it. */
    public static Firn open(DataFolder folder, NodeConfig config) {
        return FirnException.translating(() -> new Firn(Engine.start(folder, config)));
    }

    /** Internal: starts another node of this one's cluster, on the same folder. Close it before this one. */
    public Firn startPeer() {
        return FirnException.translating(() -> new Firn(engine.startPeer()));
    }

    /** A new session, in the schema FIRN.PUBLIC and on the warehouse COMPUTE_WH. */
    public Connection connect() {
        return connect(Identity.LOCAL);
    }

    /** Internal: checks and sets passwords, for a door that others reach. */
    public Logins logins() {
        return new Logins(engine.node().catalogs());
    }

    /** Internal: a new session for a user whom {@link #logins} has let in. */
    public synchronized Connection connect(Identity identity) {
        if (closed) {
            throw new IllegalStateException("Firn is closed.");
        }
        Connection connection = new Connection(new Session(engine, handlers, identity), this::forget);
        connections.add(connection);
        return connection;
    }

    private synchronized void forget(Connection connection) {
        connections.remove(connection);
    }

    /** Internal: the parts of this node. */
    public Engine engine() {
        return engine;
    }

    public Path dataFolder() {
        return engine.folder();
    }

    /** Cancels running statements and refreshes, closes every connection, and frees the folder. */
    @Override
    public void close() {
        List<Connection> open;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            open = List.copyOf(connections);
        }
        try {
            open.forEach(Connection::cancel);
            open.forEach(Connection::close);
        } finally {
            engine.close();
        }
    }
}
