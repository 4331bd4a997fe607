package dev.firn.runtime.node;

import dev.firn.actors.check.Scrub;
import dev.firn.actors.node.Node;
import dev.firn.actors.time.Clock;
import dev.firn.cluster.ClusterProfile;
import dev.firn.cluster.ClusterSettings;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.backup.DeploymentData;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.KeyIndexes;
import dev.firn.persistence.load.copy.UnloadOutbox;
import dev.firn.persistence.manifest.CommitLog;
import dev.firn.persistence.refresh.RefreshableQuery;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.table.Tuning;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.definition.MaterializedViews;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The parts of one node, joined: its actors, its executor and its view of the store. */
public final class Engine implements AutoCloseable {
    private static final Duration CACHE_UPKEEP = Duration.ofSeconds(30);

    private final Deployment deployment;
    private final @Nullable DataFolder lock;
    private final Executor executor;
    private final TableStore store;
    private final NodeIndexing indexing;
    private final MaterializedViews materializedViews = new MaterializedViews();
    private final Node node;
    private final Scrub scrub;
    private final LocalFiles localFiles = new LocalFiles();
    private final AtomicInteger peers = new AtomicInteger();

    private Engine(NodeConfig config, Path folder, @Nullable DataFolder lock, @Nullable Clock clock, Tuning tuning) {
        this.lock = lock;
        deployment = new Deployment(
                config, folder, folder.resolve("local").resolve(config.cluster().name()));
        Path tables = deployment.root().resolve("tables");
        executor = new Executor(
                ExecutorSettings.defaults(tables, deployment.local().resolve("scratch")), deployment.store());
        // The store needs the cluster's clock, and the cluster's workers need the store.
        CompletableFuture<Node> started = new CompletableFuture<>();
        indexing = new NodeIndexing(started);
        store = new TableStore(
                deployment.store(),
                tables,
                CommitLog.in(deployment::journal),
                () -> Optional.ofNullable(started.getNow(null))
                        .map(Node::now)
                        .orElseGet(() -> clock == null ? Micros.of(Instant.now()) : clock.now()),
                tuning,
                indexing.in(deployment.local().resolve("indexes"), executor));
        CompletableFuture<?> warm = CompletableFuture.runAsync(this::warmUp);
        TableMaintenance maintenance = new TableMaintenance(store, executor);
        try {
            node = Node.start(
                    deployment.nodeSettings(maintenance),
                    RefreshableQuery.resolver(store, executor),
                    maintenance,
                    clock);
        } catch (RuntimeException e) {
            var unused = warm.whenComplete((done, failure) -> executor.close());
            indexes().close();
            deployment.close();
            throw e;
        }
        started.complete(node);
        node.system()
                .scheduler()
                .scheduleWithFixedDelay(
                        CACHE_UPKEEP,
                        CACHE_UPKEEP,
                        store::dropExpired,
                        node.system().executionContext());

        deployment.reportDamageTo(node.damage()::report);
        DeploymentData data = new DeploymentData(deployment.journal(), deployment.store(), deployment.root());
        scrub = node.startScrub(new DataCheck(data, node::now, node::catalogState));
        var unused = warm.thenRun(UnpackedLibraries::unlink);
    }

    /** Takes over the folder, and frees it if the node does not start. */
    public static Engine start(DataFolder folder, NodeConfig config) {
        return start(folder, config, null, Tuning.DEFAULT);
    }

    /** The same, on a clock other than the machine's, and with other sizes. */
    public static Engine start(DataFolder folder, NodeConfig config, @Nullable Clock clock, Tuning tuning) {
        Engine engine = null;
        try {
            engine = new Engine(config, folder.root(), folder, clock, tuning);
            long now = engine.node.now();
            if (engine.node.catalogs().current().version() == 0) {
                engine.node.catalogs().update(catalog -> AccountDefaults.furnish(catalog, now));
            }
            RestoredTasks.suspend(engine.node, engine.deployment.copyMark());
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

    /** Starts another node of this one's local cluster, in this process. */
    public Engine startPeer() {
        NodeConfig own = deployment.config();
        if (own.cluster().profile() != ClusterProfile.LOCAL) {
            throw new IllegalStateException("Only a node of the local profile can have a peer in its process.");
        }
        ClusterSettings peer = ClusterSettings.local("peer-" + peers.incrementAndGet());
        return new Engine(
                new NodeConfig(peer, own.journal(), own.store(), own.s3(), own.webhooks()),
                folder(),
                null,
                null,
                Tuning.DEFAULT);
    }

    /** Loads the executor, the parser and the binder while the actors start. A failure here shows again on first use. */
    private void warmUp() {
        BindingContext nothing =
                BindingContext.of(Catalog.EMPTY, AccountDefaults.DATABASE, AccountDefaults.SCHEMA, Settings.DEFAULT);
        executor.run(
                Executor.Size.SMALL,
                new Cancellation(),
                workspace -> workspace.rows(new Binder(nothing)
                        .query(SqlParser.query("SELECT ABS(1) + 1"))
                        .plan()));
    }

    /** The data folder. Only the files of the {@link #deployment} are sure to reach all nodes. */
    public Path folder() {
        return deployment.folder();
    }

    public Deployment deployment() {
        return deployment;
    }

    public Node node() {
        return node;
    }

    public Scrub scrub() {
        return scrub;
    }

    public LocalFiles localFiles() {
        return localFiles;
    }

    public Executor executor() {
        return executor;
    }

    public TableStore store() {
        return store;
    }

    public UnloadOutbox unloadOutbox(String stream) {
        return new UnloadOutbox(deployment.store(), store.folder(stream));
    }

    public MaterializedViews materializedViews() {
        return materializedViews;
    }

    public KeyIndexes indexes() {
        return store.indexes().orElseThrow();
    }

    @Override
    public void close() {
        try (DataFolder last = lock;
                Deployment fourth = deployment;
                Executor third = executor;
                KeyIndexes second = indexes();
                Node first = node) {
            scrub.close();
            indexing.stop(second);
        }
    }
}
