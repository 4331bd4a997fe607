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
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.check.DamageReports;
import dev.firn.actors.check.Scrub;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Tasks;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.entity.Histories;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.metrics.NodeMetrics;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.time.Clock;
import dev.firn.cluster.ClusterNode;
import dev.firn.cluster.ClusterProfile;
import dev.firn.cluster.ClusterSettings;
import dev.firn.persistence.index.IndexStatus;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.RequestLog;
import dev.firn.persistence.thread.Threads;
import dev.firn.persistence.work.QueryResolver;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A running member of a cluster. Cluster Sharding spreads the actors over the members. All kinds of actor share one
 * entity type, since each type would bring a coordinator to start and to wait for.
 */
public final class Node implements AutoCloseable {
    private static final EntityTypeKey<Message> ACTORS = EntityTypeKey.create(Message.class, "actors");
    private static final Duration RESEND = Duration.ofSeconds(1);
    private static final Duration MAINTENANCE_PERIOD = Duration.ofSeconds(2);

    private final ClusterNode cluster;
    private final NodeAssembly assembly;
    private final Closer parts;
    private final ClusterStatus clusterStatus;
    private final @Nullable JournalMembership membership;

    private Node(
            ClusterNode cluster,
            NodeAssembly assembly,
            ClusterStatus clusterStatus,
            @Nullable JournalMembership membership,
            Closer parts) {
        this.clusterStatus = clusterStatus;
        this.membership = membership;
        this.cluster = cluster;
        this.assembly = assembly;
        this.parts = parts;
    }

    /**
     * Starts a node, and returns once it serves requests.
     *
     * @param clock none to use the machine's
     */
    public static Node start(NodeSettings settings, QueryResolver resolver, Storage storage, @Nullable Clock clock) {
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
        JournalMembership membership = settings.cluster().profile() == ClusterProfile.EMBEDDED
                ? null
                : parts.register(new JournalMembership(
                        Await.answer(journal), settings.cluster().failureTimeout()));
        boolean hasReference =
                membership != null && Await.answer(journal).time().isPresent();
        // A wrong clock is refused before the node joins. An embedded node saves time by opening its journal meanwhile.
        if (hasReference) {
            var unused = clock.get();
        }
        ClusterNode cluster = join(settings.cluster(), membership);
        parts.register(cluster::close);
        if (membership != null) {
            if (!hasReference) {
                membership.refuseSkew(System.currentTimeMillis());
            }
            membership.enter(cluster);
        }

        Routes routes = new Routes();
        Messenger messenger = new Messenger(cluster.system(), routes, RESEND);
        NodeAssembly assembly = new NodeAssembly(
                cluster.system(), cluster, messenger, clock.get(), Await.answer(journal), settings, resolver, storage);
        workers.register(assembly::close);
        ActorRef<ShardingEnvelope<Message>> region = ClusterSharding.get(cluster.system())
                .init(Entity.of(ACTORS, context -> {
                    Address<?> address = Address.parse(context.getEntityId());
                    return routes.noted(address, assembly.behavior(address));
                }));
        routes.through(region);
        parts.register(messenger::close);
        cluster.lost().thenRun(messenger::close);
        ClusterStatus clusterStatus = new ClusterStatus(cluster, assembly.services, region);

        assembly.services.catalog().current();
        NodeMaintenance maintenance = new NodeMaintenance(assembly.services, MAINTENANCE_PERIOD);
        workers.register(maintenance::close);
        parts.register(maintenance::stop);
        parts.register(assembly::flush);
        return new Node(cluster, assembly, clusterStatus, membership, parts);
    }

    private static ClusterNode join(ClusterSettings settings, @Nullable JournalMembership membership) {
        try {
            return ClusterNode.join(NodeAssembly.config(), settings, membership);
        } catch (RuntimeException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.UNAVAILABLE,
                    e.getCause() instanceof TimeoutException
                            ? "No cluster took this node within a minute. Check that the other nodes can reach "
                                    + settings.address()
                                    + ", and that they have the same journal, and the same data folder or TLS settings."
                            : "Cannot start a node"
                                    + (membership == null
                                            ? ""
                                            : ". Check that this process may listen on " + settings.bound())
                                    + ": "
                                    + Throwables.getRootCause(e).getMessage());
        }
    }

    /** Every member of the cluster, and what it is doing. */
    public List<NodeStatus> nodes() {
        return clusterStatus.take();
    }

    /** Completes, with the reason, if the cluster goes on without this node. It then serves nothing more. */
    public CompletionStage<String> lost() {
        return cluster.lost();
    }

    /** Why the node cannot serve requests just now, if it cannot. It never blocks. */
    public Optional<String> trouble() {
        return Optional.ofNullable(cluster.lost().toCompletableFuture().getNow(null))
                .or(() -> membership == null ? Optional.empty() : membership.trouble());
    }

    public ActorSystem<?> system() {
        return cluster.system();
    }

    /** Waits until the actors have done all that is due, which is only of use under a clock that stands still. */
    public void awaitIdle() {
        // One actor can set another off, so this asks until no actor has had a turn between two askings.
        Map<Address<Lifecycle>, LongReply> before = null;
        for (var turns = turnsWhenIdle(); !turns.equals(before); turns = turnsWhenIdle()) {
            before = turns;
        }
    }

    private Map<Address<Lifecycle>, LongReply> turnsWhenIdle() {
        List<Address<Lifecycle>> actors = catalogs().known().objects().stream()
                .flatMap(object -> Address.of(object).stream())
                .toList();
        return Await.each(actors, actor -> assembly.services.messenger().waitFor(actor, Lifecycle.AwaitIdle::new));
    }

    /** The cluster's clock, in microseconds since the epoch. */
    public long now() {
        return assembly.clock.now();
    }

    public Catalogs catalogs() {
        return assembly.catalogs;
    }

    /** This node's copy of the catalog, which is at most a moment behind. */
    public CatalogState catalogState() {
        return assembly.services.catalog().cached();
    }

    public Tables tables() {
        return assembly.tables;
    }

    public DynamicTables dynamicTables() {
        return assembly.dynamicTables;
    }

    public Tasks tasks() {
        return assembly.tasks;
    }

    public Warehouses warehouses() {
        return assembly.warehouses;
    }

    /** What has become of the requests of all nodes' clients. */
    public RequestLog requests() {
        return assembly.services.journal().requests(assembly.services.clock()::now);
    }

    public Histories histories() {
        return assembly.services.histories();
    }

    /** Starts the scrub. Close it before the node. */
    public Scrub startScrub(Scrub.Pass pass) {
        return new Scrub(assembly.services, pass, assembly.damage);
    }

    public DamageReports damage() {
        return assembly.damage;
    }

    /** What the actors on this node measure. */
    public NodeMetrics metrics() {
        return assembly.services.metrics();
    }

    public List<IndexStatus> indexes() {
        return assembly.services.storage().indexes();
    }

    /** What this node's housekeeping has read since it started. */
    public Storage.Reads housekeepingReads() {
        return assembly.services.storage().reads();
    }

    /** Cancels running work, waits for the workers to end, and leaves the cluster. */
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
