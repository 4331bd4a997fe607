package dev.firn.persistence.index;

import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Where and how a node keeps indexes.
 *
 * @param folder on the node's own disk
 * @param builds runs builds, which take long, one at a time
 * @param upkeep runs the rest, so that it does not wait for a build
 */
public record Indexing(
        Path folder,
        IndexSettings settings,
        dev.firn.persistence.executor.Executor executor,
        IndexedTables tables,
        Consumer<Runnable> builds,
        Consumer<Runnable> upkeep) {}
