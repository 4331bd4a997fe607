package dev.firn.actors.client;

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

/** Slots for queries, and warehouses' state and cost. A query's deadline is the moment at which it asks. */
public final class Warehouses {
    private final Services services;
    private final Messenger messenger;

    public Warehouses(Services services) {
        this.services = services;
        this.messenger = services.messenger();
    }

    /**
     * Waits for a slot for one query. Hold it for executor work only: never while waiting for a lease or a refresh.
     *
     * @param warehouse its id
     */
    public Slot acquire(String warehouse, CompletionStage<?> cancelled) {
        Address<WarehouseMessage> actor = Address.warehouse(warehouse);
        String holder = CatalogObject.newId();
        long deadline = services.clock().now();
        WarehouseMessage.Granted granted;
        try {
            // Nobody knows how long a query will run, so queries never take the last slot from short refreshes.
            granted = Await.answer(
                    messenger.<WarehouseMessage, WarehouseMessage.Granted>waitFor(
                            actor, replyTo -> new WarehouseMessage.Acquire(holder, deadline, true, null, replyTo)),
                    cancelled);
        } catch (SqlException e) {
            messenger.send(actor, new WarehouseMessage.ReleaseSlot(holder));
            throw e;
        }
        CompletableFuture<Void> renewal = messenger.renew(actor, new WarehouseMessage.Renew(holder, true, null));
        return new Slot(granted.cluster(), () -> {
            renewal.cancel(false);
            messenger.send(actor, new WarehouseMessage.ReleaseSlot(holder));
        });
    }

    /** The status of each warehouse, leaving out any that was dropped meanwhile. */
    public Map<String, WarehouseStatus> status(Collection<String> warehouses) {
        return Await.each(warehouses, id -> messenger.ask(Address.warehouse(id), WarehouseMessage.Describe::new));
    }

    /** Resumes or suspends, and says whether that changed anything. Work that has begun goes on to its end. */
    public boolean setRunning(String warehouse, boolean running) {
        String id = CatalogObject.newId();
        WarehouseStatus before = messenger.call(
                Address.warehouse(warehouse), replyTo -> new WarehouseMessage.SetRunning(id, running, replyTo));
        return running != (before.state() == WarehouseStatus.State.STARTED);
    }

    /**
     * What all warehouses have cost from about an instant up to now, from {@link Metering#TOTALS} or {@link Metering#BY_TABLE}.
     * An interval that reaches the history while this runs is counted once, as its warehouse reported it.
     */
    public List<Metering> metering(HistoryLog<Metering> log, long since) {
        List<String> warehouses =
                Lists.map(services.catalog().current().catalog().objects(ObjectKind.WAREHOUSE), CatalogObject::id);
        List<Metering> unsettled = Lists.map(status(warehouses).values(), WarehouseStatus::unsettled);
        Map<String, Long> open = unsettled.stream().collect(Collectors.toMap(Metering::run, Metering::serial));
        return Lists.concat(
                unsettled,
                services.histories()
                        .read(
                                log,
                                since,
                                interval -> interval.serial() < open.getOrDefault(interval.run(), Long.MAX_VALUE),
                                Integer.MAX_VALUE));
    }

    /** Renewed until it is closed. Clusters are counted from 1. */
    public record Slot(int cluster, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }
}
