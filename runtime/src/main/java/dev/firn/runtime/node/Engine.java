package dev.firn.runtime.node;

import dev.firn.actors.node.Node;
import dev.firn.actors.node.NodeSettings;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.table.Upkeep;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.worker.Resolver;
import dev.firn.runtime.worker.TableUpkeep;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The parts of one node, joined: its actors, its executor and its view of the store. */
public final class Engine implements AutoCloseable {
    private final Path folder;
    private final @Nullable DataFolder lock;
    private final Executor executor;
    private final TableStore store;
    private final Resolver resolver;
    private final Node node;
    private final AtomicInteger peers = new AtomicInteger();

    private Engine(Path folder, @Nullable DataFolder lock, String name, List<String> seeds) {
        this.folder = folder;
        this.lock = lock;
        Path tables = folder.resolve("tables");
        Path local = folder.resolve("local").resolve(name);
        executor = new Executor(ExecutorSettings.defaults(tables, local.resolve("scratch")));
        // The store needs the cluster's clock, and the cluster's workers need the store.
        CompletableFuture<Node> started = new CompletableFuture<>();
        store = new TableStore(
                tables,
                () -> Optional.ofNullable(started.getNow(null))
                        .map(Node::now)
                        .orElseGet(() -> Micros.of(Instant.now())));
        resolver = new Resolver(store, executor);
        CompletableFuture<?> warm = CompletableFuture.runAsync(this::warmUp);
        try {
            node = Node.start(
                    new NodeSettings(folder, local.resolve("inboxes"), seeds),
                    resolver,
                    new TableUpkeep(new Upkeep(store, executor)));
        } catch (RuntimeException e) {
            var unused = warm.whenComplete((done, failure) -> executor.close());
            throw e;
        }
        started.complete(node);
        var unused = warm.thenRun(UnpackedLibraries::unlink);
    }

    /** Takes over the folder, and frees it if the node does not start. */
    public static Engine start(DataFolder folder) {
        Engine engine = null;
        try {
            engine = new Engine(folder.root(), folder, "node", List.of());
            long now = engine.node.now();
            if (engine.node.catalogs().current().version() == 0) {
                engine.node.catalogs().update(catalog -> Account.furnish(catalog, now));
            }
            return engine;
        } catch (RuntimeException e) {
            if (engine == null) {
                folder.close();
            } else {
                engine.close();
            }
            throw e;
        }
    }

    public Engine startPeer() {
        return new Engine(folder, null, "peer-" + peers.incrementAndGet(), List.of(node.address()));
    }

    /** Loads the executor, the parser and the binder while the actors start. A failure here shows again on first use. */
    private void warmUp() {
        BindingContext nothing = BindingContext.of(Catalog.EMPTY, Account.DATABASE, Account.SCHEMA, Settings.DEFAULT);
        executor.run(
                Executor.Size.SMALL,
                new Cancellation(),
                workspace -> workspace.rows(new Binder(nothing)
                        .query(SqlParser.query("SELECT ABS(1) + 1"))
                        .plan()));
    }

    /** The data folder, which all nodes reach. */
    public Path folder() {
        return folder;
    }

    public Node node() {
        return node;
    }

    public Executor executor() {
        return executor;
    }

    public TableStore store() {
        return store;
    }

    public Resolver resolver() {
        return resolver;
    }

    @Override
    public void close() {
        try (DataFolder last = lock;
                Executor second = executor) {
            node.close();
        }
    }
}
