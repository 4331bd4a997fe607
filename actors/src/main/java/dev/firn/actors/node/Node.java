package dev.firn.actors.node;

import akka.actor.typed.ActorSystem;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Histories;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Tasks;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.metrics.NodeMetrics;
import dev.firn.actors.time.Clock;
import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.Storage;
import dev.firn.persistence.journal.RequestLog;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A running member of a cluster. */
public interface Node extends AutoCloseable {
    /** Starts a node, and returns once it serves requests. */
    static Node start(NodeSettings settings, QueryResolver resolver, Storage storage) {
        return start(settings, resolver, storage, null);
    }

    /** The same, on a clock other than the machine's. */
    static Node start(NodeSettings settings, QueryResolver resolver, Storage storage, @Nullable Clock clock) {
        return ShardedNode.start(settings, resolver, storage, clock);
    }

    ActorSystem<?> system();

    /** Waits until the actors have done all that is due, which is only of use under a clock that stands still. */
    void awaitIdle();

    /** Every member of the cluster, and what it is doing. */
    List<NodeStatus> nodes();

    /** Completes, with the reason, if the cluster goes on without this node. It then serves nothing more. */
    CompletionStage<String> lost();

    /** Why the node cannot serve requests just now, if it cannot. It never blocks. */
    Optional<String> trouble();

    /** The cluster's clock, in microseconds since the epoch. */
    long now();

    Catalogs catalogs();

    Tables tables();

    DynamicTables dynamicTables();

    Tasks tasks();

    Warehouses warehouses();

    Histories histories();

    /** What has become of the requests of all nodes' clients. */
    RequestLog requests();

    /** What the actors on this node measure. */
    NodeMetrics vitals();

    /** Cancels running work, waits for the workers to end, and leaves the cluster. */
    @Override
    void close();
}
