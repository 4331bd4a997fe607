package dev.firn.actors.node;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.AskPattern;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.sharding.ShardRegion;
import akka.cluster.sharding.typed.HashCodeMessageExtractor;
import akka.pattern.Patterns;
import dev.firn.actors.entity.Services;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.NodeStatus.Activity;
import dev.firn.actors.protocol.Message;
import dev.firn.cluster.ClusterNode;
import dev.firn.cluster.Peer;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Lists;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Asks every node what it is doing, and answers for this one. */
final class ClusterStatus {
    private static final String ACTOR = "firn-status";
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    record Ask(ActorRef<Activity> replyTo) implements Message {}

    private final ClusterNode cluster;
    private final Services services;
    private final long startedAt;

    ClusterStatus(ClusterNode cluster, Services services, ActorRef<?> region) {
        this.cluster = cluster;
        this.services = services;
        startedAt = services.clock().now();
        cluster.system()
                .systemActorOf(
                        Behaviors.<Ask>receiveMessage(ask -> {
                            Patterns.ask(Adapter.toClassic(region), ShardRegion.getRegionStatsInstance(), TIMEOUT)
                                    .thenAccept(stats ->
                                            ask.replyTo().tell(activity((ShardRegion.ShardRegionStats) stats)));
                            return Behaviors.same();
                        }),
                        ACTOR,
                        Props.empty());
    }

    private Activity activity(ShardRegion.ShardRegionStats stats) {
        Workers workers = services.workers();
        return new Activity(
                ProcessHandle.current().pid(),
                startedAt,
                workers.running(Workers.Pool.REFRESH) + workers.running(Workers.Pool.LARGE_REFRESH),
                workers.queued(Workers.Pool.REFRESH) + workers.queued(Workers.Pool.LARGE_REFRESH),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                Runtime.getRuntime().maxMemory(),
                Lists.concat(List.copyOf(stats.getStats().keySet()), List.copyOf(stats.getFailed())));
    }

    List<NodeStatus> take() {
        ActorSystem<?> system = cluster.system();
        HashCodeMessageExtractor<Message> sharding = new HashCodeMessageExtractor<>(
                system.settings().config().getInt("akka.cluster.sharding.number-of-shards"));
        Map<String, List<CatalogObject>> byShard = new HashMap<>();
        for (CatalogObject object : services.catalog().cached().catalog().objects()) {
            Address.of(object)
                    .ifPresent(actor -> byShard.computeIfAbsent(
                                    sharding.shardId(actor.toString()), shard -> new ArrayList<>())
                            .add(object));
        }
        return Lists.map(Lists.map(cluster.peers(), peer -> status(peer, byShard)), CompletableFuture::join);
    }

    private CompletableFuture<NodeStatus> status(Peer peer, Map<String, List<CatalogObject>> byShard) {
        boolean self = peer.run().equals(cluster.self());
        NodeStatus silent = new NodeStatus(peer, self, null, List.of());
        if (peer.status().equals("UNREACHABLE")) {
            return CompletableFuture.completedFuture(silent);
        }
        ActorRef<Ask> actor =
                ActorRefResolver.get(cluster.system()).resolveActorRef(peer.system() + "/system/" + ACTOR);
        return AskPattern.<Ask, Activity>ask(
                        actor, Ask::new, TIMEOUT, cluster.system().scheduler())
                .thenApply(activity -> new NodeStatus(
                        peer,
                        self,
                        activity,
                        activity.shards().stream()
                                .flatMap(shard -> byShard.getOrDefault(shard, List.of()).stream())
                                .toList()))
                .exceptionally(failure -> silent)
                .toCompletableFuture();
    }
}
