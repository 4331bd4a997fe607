package dev.firn.runtime.node;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.node.Node;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.index.IndexedTables;
import dev.firn.persistence.index.Indexing;
import dev.firn.persistence.index.KeyIndexes;
import dev.firn.persistence.thread.Threads;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.definition.SearchColumns;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What a node's key indexes get from it: threads, the catalog's keys, and versions that stay while they are read. */
final class NodeIndexing implements IndexedTables {
    private final CompletableFuture<Node> started;
    private final ExecutorService builds = pool("firn-index-build");
    private final ExecutorService upkeep = pool("firn-index-upkeep");

    NodeIndexing(CompletableFuture<Node> started) {
        this.started = started;
    }

    private static ExecutorService pool(String name) {
        return new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                Threads.named(name),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    Indexing in(Path folder, Executor executor) {
        return new Indexing(folder, IndexSettings.defaults(), executor, this, builds::execute, upkeep::execute);
    }

    private Optional<CatalogObject> table(String id) {
        return Optional.ofNullable(started.getNow(null))
                .flatMap(node -> node.catalogState().catalog().byId(id));
    }

    @Override
    public boolean exists(String id) {
        return !started.isDone() || table(id).isPresent();
    }

    @Override
    public Declared declared(String id) {
        return table(id)
                .map(object -> (Definition.Stored) object.definition())
                .map(table -> new Declared(table.fields(), SearchColumns.keys(table)))
                .orElse(Declared.NONE);
    }

    @Override
    public void reading(String id, Consumer<Version> work) {
        table(id).ifPresent(table -> {
            try (Snapshot snapshot = started.join().tables().read(List.of(table))) {
                work.accept(Objects.requireNonNull(snapshot.versions().get(id)));
            }
        });
    }

    /** Ends the background work, which needs the node's actors. */
    void stop(KeyIndexes indexes) {
        indexes.stop();
        builds.shutdown();
        upkeep.shutdown();
        Threads.awaitEnd(builds);
        Threads.awaitEnd(upkeep);
    }
}
