package dev.firn.actors.node;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.cluster.sharding.typed.ShardingEnvelope;
import akka.cluster.sharding.typed.javadsl.ClusterSharding;
import akka.cluster.sharding.typed.javadsl.Entity;
import akka.cluster.sharding.typed.javadsl.EntityTypeKey;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Histories;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Tasks;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.metrics.NodeMetrics;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.time.Clock;
import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.Storage;
import dev.firn.cluster.ClusterNode;
import dev.firn.cluster.ClusterProfile;
import dev.firn.cluster.ClusterSettings;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.RequestLog;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node whose actors Cluster Sharding spreads over the cluster. All kinds share one entity type, since each type would
 * bring a coordinator to start and to wait for.
 */
final class ShardedNode implements Node {
    private static final EntityTypeKey<Message> ACTORS = EntityTypeKey.create(Message.class, "actors");
    private static final Duration RESEND = Duration.ofSeconds(1);
    private static final Duration CHORES = Duration.ofSeconds(2);

    private final ClusterNode cluster;
    private final NodeAssembly assembly;
    private final Closer parts;
    private final ClusterStatus census;
    private final @Nullable JournalMembership roster;

    private ShardedNode(
            ClusterNode cluster,
            NodeAssembly assembly,
            ClusterStatus census,
            @Nullable JournalMembership roster,
            Closer parts) {
        this.census = census;
        this.roster = roster;
        this.cluster = cluster;
        this.assembly = assembly;
        this.parts = parts;
    }

    static Node start(NodeSettings settings, QueryResolver resolver, Storage storage, @Nullable Clock clock) {
        Closer parts = Closer.create();
        try {
            return start(settings, resolver, storage, clock, parts);
        } catch (RuntimeException e) {
            close(parts);
            throw e;
        }
    }

    /** The parts are closed in the reverse order of their registration. */
    private static Node start(
            NodeSettings settings, QueryResolver resolver, Storage storage, @Nullable Clock given, Closer parts) {
        CompletableFuture<Journal> journal = CompletableFuture.supplyAsync(
                settings.journal(),
                task -> Threads.named("firn-start").newThread(task).start());
        parts.register(
                () -> Optional.ofNullable(journal.exceptionally(failure -> null).join())
                        .ifPresent(Journal::close));
        Closer timing = parts.register(Closer.create());
        Supplier<Clock> clock = Suppliers.memoize(() -> given != null
                ? given
                : timing.register(new ClockSupervisor(Await.answer(journal))).clock());
        Closer workers = parts.register(Closer.create());
        JournalMembership roster = settings.cluster().profile() == ClusterProfile.EMBEDDED
                ? null
                : parts.register(new JournalMembership(
                        Await.answer(journal), settings.cluster().failureTimeout()));
        boolean witnessed = roster != null && Await.answer(journal).time().isPresent();
        // A wrong clock is refused before the node joins. An embedded node saves time by opening its journal meanwhile.
        if (witnessed) {
            var unused = clock.get();
        }
        ClusterNode cluster = join(settings.cluster(), roster);
        parts.register(cluster::close);
        if (roster != null) {
            if (!witnessed) {
                roster.refuseSkew(System.currentTimeMillis());
            }
            roster.enter(cluster);
        }

        CompletableFuture<ActorRef<ShardingEnvelope<Message>>> region = new CompletableFuture<>();
        Messenger post = new Messenger(
                cluster.system(),
                (to, message) -> region.join().tell(new ShardingEnvelope<>(to.toString(), message)),
                RESEND);
        NodeAssembly assembly = new NodeAssembly(
                cluster.system(), cluster, post, clock.get(), Await.answer(journal), settings, resolver, storage);
        workers.register(assembly::close);
        region.complete(ClusterSharding.get(cluster.system())
                .init(Entity.of(ACTORS, context -> assembly.behavior(Address.parse(context.getEntityId())))));
        parts.register(post::close);
        cluster.lost().thenRun(post::close);
        ClusterStatus census = new ClusterStatus(cluster, assembly.services, region.join());

        assembly.services.account().current();
        NodeMaintenance steward = new NodeMaintenance(assembly.services, CHORES);
        workers.register(steward::close);
        parts.register(steward::stop);
        parts.register(assembly::settle);
        return new ShardedNode(cluster, assembly, census, roster, parts);
    }

    private static ClusterNode join(ClusterSettings settings, @Nullable JournalMembership roster) {
        try {
            return ClusterNode.join(NodeAssembly.config(), settings, roster);
        } catch (RuntimeException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.UNAVAILABLE,
                    e.getCause() instanceof TimeoutException
                            ? "No cluster took this node within a minute. Check that the other nodes can reach "
                                    + settings.address()
                                    + ", and that they have the same journal, and the same data folder or TLS settings."
                            : "Cannot start a node"
                                    + (roster == null
                                            ? ""
                                            : ". Check that this process may listen on " + settings.bound())
                                    + ": "
                                    + Throwables.getRootCause(e).getMessage());
        }
    }

    @Override
    public List<NodeStatus> nodes() {
        return census.take();
    }

    @Override
    public CompletionStage<String> lost() {
        return cluster.lost();
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(cluster.lost().toCompletableFuture().getNow(null))
                .or(() -> roster == null ? Optional.empty() : roster.trouble());
    }

    @Override
    public ActorSystem<?> system() {
        return cluster.system();
    }

    @Override
    public void awaitIdle() {
        Idleness.await(assembly.services);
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
    public Tasks tasks() {
        return assembly.tasks;
    }

    @Override
    public Warehouses warehouses() {
        return assembly.warehouses;
    }

    @Override
    public RequestLog requests() {
        return assembly.services.journal().requests(assembly.services.clock()::now);
    }

    @Override
    public Histories histories() {
        return assembly.services.histories();
    }

    @Override
    public NodeMetrics vitals() {
        return assembly.services.vitals();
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
