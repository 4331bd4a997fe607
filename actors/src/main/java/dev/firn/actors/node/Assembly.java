package dev.firn.actors.node;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.firn.actors.account.AccountReplica;
import dev.firn.actors.account.Graph;
import dev.firn.actors.calls.CatalogCalls;
import dev.firn.actors.calls.DynamicTableCalls;
import dev.firn.actors.calls.TableCalls;
import dev.firn.actors.calls.WarehouseCalls;
import dev.firn.actors.catalog.CatalogActor;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.dynamic.DynamicTableActor;
import dev.firn.actors.entity.Blueprint;
import dev.firn.actors.entity.EntityBehavior;
import dev.firn.actors.entity.JournalAccess;
import dev.firn.actors.entity.Services;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Post;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.sequence.SequenceActor;
import dev.firn.actors.table.TableActor;
import dev.firn.actors.time.Clock;
import dev.firn.actors.time.HybridClock;
import dev.firn.actors.transaction.CoordinatorActor;
import dev.firn.actors.warehouse.WarehouseActor;
import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.Storage;
import dev.firn.cluster.Membership;
import dev.firn.persistence.inbox.Inboxes;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import java.util.concurrent.atomic.AtomicBoolean;

/** A node's actors and its clients' calls, put together on an actor system whose routing is supplied. */
final class Assembly {
    final Services services;
    final HybridClock clock;
    final Catalogs catalogs;
    final Tables tables;
    final DynamicTables dynamicTables;
    final Warehouses warehouses;

    Assembly(
            ActorSystem<?> system,
            Membership membership,
            Post post,
            Clock wallClock,
            Journal journal,
            NodeSettings settings,
            QueryResolver resolver,
            Storage storage) {
        Attachments catalogFiles = settings.catalogFiles();
        services = new Services(
                wallClock,
                post,
                journal,
                catalogFiles,
                new AccountReplica(post, catalogFiles),
                new Graph(resolver),
                storage,
                new Inboxes(settings.local().resolve("inboxes"), Inboxes.Limits.DEFAULT),
                new Workers(),
                membership,
                new AtomicBoolean());
        JournalAccess.of(system).supply(services);
        clock = new HybridClock(wallClock);
        catalogs = new CatalogCalls(services);
        tables = new TableCalls(services, clock);
        dynamicTables = new DynamicTableCalls(services, clock);
        warehouses = new WarehouseCalls(services);
    }

    /** What the actor system must be configured with. */
    static Config config() {
        return ConfigFactory.parseResources(Assembly.class.getClassLoader(), "firn-actors.conf");
    }

    Behavior<Message> behavior(Address address) {
        Blueprint<?> blueprint = switch (address.kind()) {
            case CATALOG -> CatalogActor.BLUEPRINT;
            case COORDINATOR -> CoordinatorActor.BLUEPRINT;
            case TABLE -> TableActor.BLUEPRINT;
            case DYNAMIC -> DynamicTableActor.BLUEPRINT;
            case WAREHOUSE -> WarehouseActor.BLUEPRINT;
            case SEQUENCE -> SequenceActor.BLUEPRINT;
        };
        return EntityBehavior.create(address, blueprint, services);
    }

    /** Waits for the workers, once the actors have stopped. */
    void close() {
        services.workers().close();
        services.inboxes().close();
    }
}
