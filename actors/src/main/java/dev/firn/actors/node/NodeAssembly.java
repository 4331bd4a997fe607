package dev.firn.actors.node;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.catalog.replica.DependencyGraph;
import dev.firn.actors.check.DamageReports;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Tasks;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.entity.EntityBehavior;
import dev.firn.actors.entity.JournalAccess;
import dev.firn.actors.entity.JournalOutage;
import dev.firn.actors.entity.Services;
import dev.firn.actors.entity.TaskHost;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.history.NodeHistories;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.metrics.NodeMetrics;
import dev.firn.actors.metrics.TableMetrics;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.time.Clock;
import dev.firn.actors.time.HybridClock;
import dev.firn.actors.time.PacedClock;
import dev.firn.actors.time.Turns;
import dev.firn.cluster.Membership;
import dev.firn.persistence.inbox.Inboxes;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.work.QueryResolver;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.time.Ticks;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** A node's actors and its clients' calls, put together on an actor system whose routing is supplied. */
final class NodeAssembly {
    private static final int FLUSH_SECONDS = 10;
    private static final int CHECKPOINTS_AT_ONCE = 16;
    private static final long CHECKPOINT_GAP =
            Ticks.SECOND / (2L * Runtime.getRuntime().availableProcessors());

    final Services services;
    final HybridClock clock;
    final Catalogs catalogs;
    final Tables tables;
    final DynamicTables dynamicTables;
    final Warehouses warehouses;
    final Tasks tasks;
    final DamageReports damage;

    NodeAssembly(
            ActorSystem<?> system,
            Membership membership,
            Messenger messenger,
            Clock wallClock,
            Journal journal,
            NodeSettings settings,
            QueryResolver resolver,
            Storage storage) {
        Attachments catalogFiles = settings.catalogFiles();
        services = new Services(
                wallClock,
                new PacedClock(wallClock),
                new Turns(CHECKPOINTS_AT_ONCE, CHECKPOINT_GAP),
                messenger,
                journal,
                new JournalOutage(journal, messenger),
                catalogFiles,
                new CatalogReplica(messenger, journal, catalogFiles),
                new DependencyGraph(resolver),
                storage,
                new Inboxes(settings.local().resolve("inboxes"), Inboxes.Limits.DEFAULT),
                new Workers(),
                new TaskHost(),
                new NodeHistories(messenger, journal, wallClock),
                new NodeMetrics(),
                membership,
                new AtomicBoolean());
        JournalAccess.of(system).supply(services);
        clock = new HybridClock(wallClock);
        catalogs = new Catalogs(services, clock);
        tables = new Tables(services, clock);
        dynamicTables = new DynamicTables(services, clock);
        warehouses = new Warehouses(services);
        tasks = new Tasks(services);
        damage = new DamageReports(services);
    }

    /** What the actor system must be configured with. */
    static Config config() {
        return ConfigFactory.parseResources(NodeAssembly.class.getClassLoader(), "firn-actors.conf");
    }

    Behavior<Message> behavior(Address<?> address) {
        return EntityBehavior.create(address, EntityTypes.of(address.kind()), services);
    }

    /** Has this node's actors record what they hold only in memory, before they stop. */
    void flush() {
        Messenger messenger = services.messenger();
        Stream<String> unwritten = services.metrics().tables().stream()
                .filter(TableMetrics::hasUnwrittenTicks)
                .map(TableMetrics::id);
        Stream<CompletableFuture<?>> flushed = Stream.concat(
                        Stream.concat(unwritten, damage.suspects().stream()).map(Address::dynamicTable),
                        services.metrics().warehouses().keySet().stream().map(Address::warehouse))
                .map(actor -> messenger.ask(actor.lifecycle(), Lifecycle.Flush::new));
        CompletableFuture.allOf(flushed.toArray(CompletableFuture<?>[]::new))
                .handle((all, dropped) -> new Done())
                .thenCompose(all -> services.histories().flush())
                .orTimeout(FLUSH_SECONDS, TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    LoggerFactory.getLogger(NodeAssembly.class)
                            .warn("The latest history could not be written", failure);
                    return new Done();
                })
                .join();
    }

    /** Waits for the workers, once the actors have stopped. */
    void close() {
        services.workers().close();
        services.inboxes().close();
    }
}
