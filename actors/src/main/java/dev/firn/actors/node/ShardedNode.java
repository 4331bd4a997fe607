package dev.firn.actors.node;

import akka.actor.typed.ActorRef;
import akka.cluster.sharding.typed.ShardingEnvelope;
import akka.cluster.sharding.typed.javadsl.ClusterSharding;
import akka.cluster.sharding.typed.javadsl.EntityTypeKey;
import com.google.common.io.Closer;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Post;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.time.SystemClock;
import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.Storage;
import dev.firn.cluster.ClusterNode;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A node whose actors Cluster Sharding spreads over the cluster. All kinds share one entity type, since each type would
 * bring a coordinator to start and to wait for.
 */
final class ShardedNode implements Node {
    private static final EntityTypeKey<Message> ACTORS = EntityTypeKey.create(Message.class, "actors");
    private static final Duration RESEND = Duration.ofSeconds(1);
    private static final Duration CHORES = Duration.ofSeconds(2);

    private final ClusterNode cluster;
    private final Assembly assembly;
    private final Closer parts;

    private ShardedNode(ClusterNode cluster, Assembly assembly, Closer parts) {
        this.cluster = cluster;
        this.assembly = assembly;
        this.parts = parts;
    }

    static Node start(NodeSettings settings, QueryResolver resolver, Storage storage) {
        Closer parts = Closer.create();
        try {
            return start(settings, resolver, storage, parts);
        } catch (RuntimeException e) {
            close(parts);
            throw e;
        }
    }

    /** The parts are closed in the reverse order of their registration. */
    private static Node start(NodeSettings settings, QueryResolver resolver, Storage storage, Closer parts) {
        CompletableFuture<Journal> journal = CompletableFuture.supplyAsync(
                () -> Journal.open(settings.shared().resolve("journal")),
                task -> Threads.named("firn-start").newThread(task).start());
        parts.register(
                () -> Optional.ofNullable(journal.exceptionally(failure -> null).join())
                        .ifPresent(Journal::close));
        SystemClock clock = new SystemClock();
        parts.register(clock::close);
        Closer workers = parts.register(Closer.create());
        ClusterNode cluster = join(settings.seeds());
        parts.register(cluster::close);

        CompletableFuture<ActorRef<ShardingEnvelope<Message>>> region = new CompletableFuture<>();
        Post post = new Post(
                cluster.system(),
                (to, message) -> region.join().tell(new ShardingEnvelope<>(to.toString(), message)),
                RESEND);
        Assembly assembly = new Assembly(
                cluster.system(), cluster, post, clock, Await.answer(journal), settings, resolver, storage);
        workers.register(assembly::close);
        region.complete(ClusterSharding.get(cluster.system())
                .init(akka.cluster.sharding.typed.javadsl.Entity.of(
                        ACTORS, context -> assembly.behavior(Address.parse(context.getEntityId())))));
        parts.register(post::close);

        assembly.services.account().current();
        Steward steward = new Steward(assembly.services, CHORES);
        workers.register(steward::close);
        parts.register(steward::stop);
        return new ShardedNode(cluster, assembly, parts);
    }

    private static ClusterNode join(List<String> seeds) {
        try {
            return ClusterNode.join(Assembly.config(), seeds);
        } catch (RuntimeException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.UNAVAILABLE,
                    seeds.isEmpty()
                            ? "Cannot start a node. Check that this process may listen on 127.0.0.1."
                            : "Cannot join the cluster at " + String.join(", ", seeds) + ". Check that it is running.");
        }
    }

    @Override
    public String address() {
        return cluster.address();
    }

    @Override
    public long now() {
        return assembly.clock.now();
    }

    @Override
    public Catalogs catalogs() {
        return assembly.catalogs;
    }

    @Override
    public Tables tables() {
        return assembly.tables;
    }

    @Override
    public DynamicTables dynamicTables() {
        return assembly.dynamicTables;
    }

    @Override
    public Warehouses warehouses() {
        return assembly.warehouses;
    }

    @Override
    public synchronized void close() {
        close(parts);
    }

    private static void close(Closer parts) {
        try {
            parts.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
