package dev.firn.actors.node;

import dev.firn.actors.protocol.Message;
import dev.firn.cluster.Peer;
import dev.firn.planner.catalog.CatalogObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A member of the cluster, and what it is doing.
 *
 * @param activity none if it did not answer
 * @param objects the catalog's objects whose actors live on it
 */
public record NodeStatus(Peer peer, boolean self, @Nullable Activity activity, List<CatalogObject> objects) {
    /** What a node says of itself. */
    public record Activity(
            long pid,
            long startedAt,
            int runningRefreshes,
            int queuedRefreshes,
            long heapUsed,
            long heapLimit,
            List<String> shards)
            implements Message {}
}
