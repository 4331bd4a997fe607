package dev.firn.actors.calls;

import dev.firn.actors.client.Warehouses;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.protocol.Metering;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;

/** Slots for queries, and warehouses' state and cost. A query's deadline is the moment it asks. */
public final class WarehouseCalls implements Warehouses {
    private final Services services;
    private final Messenger post;

    public WarehouseCalls(Services services) {
        this.services = services;
        this.post = services.post();
    }

    @Override
    public Slot acquire(String warehouse, CompletionStage<?> cancelled) {
        Address actor = Address.warehouse(warehouse);
        String holder = CatalogObject.newId();
        long deadline = services.clock().now();
        WarehouseMessage.Granted granted;
        try {
            // Nobody knows how long a query will run, so queries never take the last slot from short refreshes.
            granted = Await.answer(
                    post.<WarehouseMessage.Granted>waitFor(
                            actor, replyTo -> new WarehouseMessage.Acquire(holder, deadline, true, null, replyTo)),
                    cancelled);
        } catch (SqlException e) {
            post.send(actor, new WarehouseMessage.Vacate(holder));
            throw e;
        }
        CompletableFuture<Void> renewal = post.renew(actor, new WarehouseMessage.Renew(holder, true, null));
        return new Slot() {
            @Override
            public int cluster() {
                return granted.cluster();
            }

            @Override
            public void close() {
                renewal.cancel(false);
                post.send(actor, new WarehouseMessage.Vacate(holder));
            }
        };
    }

    @Override
    public Map<String, WarehouseStatus> status(Collection<String> warehouses) {
        return Await.each(
                warehouses, id -> post.<WarehouseStatus>ask(Address.warehouse(id), WarehouseMessage.Describe::new));
    }

    @Override
    public boolean setRunning(String warehouse, boolean running) {
        String id = CatalogObject.newId();
        WarehouseStatus before = Await.answer(post.<WarehouseStatus>ask(
                Address.warehouse(warehouse), replyTo -> new WarehouseMessage.SetRunning(id, running, replyTo)));
        return running != (before.state() == WarehouseStatus.State.STARTED);
    }

    /** A stretch that is settled between the two readings is counted once, as the first saw it. */
    @Override
    public List<Metering> metering(HistoryLog<Metering> log, long since) {
        List<String> warehouses =
                Lists.map(services.account().current().catalog().objects(ObjectKind.WAREHOUSE), CatalogObject::id);
        List<Metering> unsettled = Lists.map(status(warehouses).values(), WarehouseStatus::unsettled);
        Map<String, Long> open = unsettled.stream().collect(Collectors.toMap(Metering::run, Metering::serial));
        return Lists.concat(
                unsettled,
                services.histories()
                        .read(
                                log,
                                since,
                                stretch -> stretch.serial() < open.getOrDefault(stretch.run(), Long.MAX_VALUE),
                                Integer.MAX_VALUE));
    }
}
