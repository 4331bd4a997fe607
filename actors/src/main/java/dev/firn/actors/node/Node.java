package dev.firn.actors.node;

import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.Storage;

/** A running member of a cluster. */
public interface Node extends AutoCloseable {
    /** Starts a node on loopback, on a free port, and returns once it serves requests. */
    static Node start(NodeSettings settings, QueryResolver resolver, Storage storage) {
        return ShardedNode.start(settings, resolver, storage);
    }

    /** What other nodes give as a seed. */
    String address();

    /** The cluster's clock, in microseconds since the epoch. */
    long now();

    Catalogs catalogs();

    Tables tables();

    DynamicTables dynamicTables();

    Warehouses warehouses();

    /** Cancels running work, waits for the workers to end, and leaves the cluster. */
    @Override
    void close();
}
