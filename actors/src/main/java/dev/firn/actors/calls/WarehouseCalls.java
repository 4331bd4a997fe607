package dev.firn.actors.calls;

import dev.firn.actors.client.Warehouses;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Post;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.SqlException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Slots for queries. A query's deadline is the moment it asks. */
public final class WarehouseCalls implements Warehouses {
    private final Services services;

    public WarehouseCalls(Services services) {
        this.services = services;
    }

    @Override
    public Slot acquire(String warehouse, CompletionStage<?> cancelled) {
        Post post = services.post();
        Address actor = Address.warehouse(warehouse);
        String holder = CatalogObject.newId();
        long deadline = services.clock().now();
        try {
            // Nobody knows how long a query will run, so queries never take the last slot from short refreshes.
            Await.answer(
                    post.<Done>waitFor(actor, replyTo -> new WarehouseMessage.Acquire(holder, deadline, true, replyTo)),
                    cancelled);
        } catch (SqlException e) {
            post.send(actor, new WarehouseMessage.Vacate(holder));
            throw e;
        }
        CompletableFuture<Void> renewal = post.renew(actor, new WarehouseMessage.Renew(holder, true));
        return () -> {
            renewal.cancel(false);
            post.send(actor, new WarehouseMessage.Vacate(holder));
        };
    }

    @Override
    public WarehouseStatus status(String warehouse) {
        return Await.answer(
                services.post().<WarehouseStatus>ask(Address.warehouse(warehouse), WarehouseMessage.Describe::new));
    }
}
