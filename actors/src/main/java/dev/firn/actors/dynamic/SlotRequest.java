package dev.firn.actors.dynamic;

import dev.firn.actors.account.QueryBinding;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Redelivery;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.Problem;
import java.util.function.Consumer;

/** A dynamic table's claim on one warehouse slot. */
final class SlotRequest {
    private final Entity<?> self;
    private final Address<WarehouseMessage> warehouse;
    private final boolean lengthy;
    private final Runnable granted;
    private final Consumer<Problem> refused;
    private final String holder = CatalogObject.newId();

    private long deadline = Long.MAX_VALUE;
    private Redelivery redelivery = Redelivery.NONE;
    private boolean held;
    private int cluster;

    SlotRequest(
            Entity<?> self,
            Address<WarehouseMessage> warehouse,
            boolean lengthy,
            Runnable granted,
            Consumer<Problem> refused) {
        this.self = self;
        this.warehouse = warehouse;
        this.lengthy = lengthy;
        this.granted = granted;
        this.refused = refused;
        held = isFree();
    }

    private boolean isFree() {
        return warehouse.id().equals(QueryBinding.BACKGROUND.id());
    }

    boolean isFor(Address<WarehouseMessage> wanted, boolean lengthyWork) {
        return warehouse.equals(wanted) && lengthy == lengthyWork;
    }

    boolean isHeld() {
        return held;
    }

    int cluster() {
        return cluster;
    }

    /** Asks for the slot, or again if the deadline is earlier than before. */
    void ask(long by) {
        if (held || by >= deadline) {
            return;
        }
        deadline = by;
        redelivery.cancel();
        redelivery = self.<WarehouseMessage, WarehouseMessage.Granted>ask(
                warehouse,
                replyTo -> new WarehouseMessage.Acquire(holder, by, lengthy, self.id(), replyTo),
                slot -> {
                    cluster = slot.cluster();
                    held = true;
                    redelivery = self.renew(warehouse, new WarehouseMessage.Renew(holder, lengthy, self.id()));
                    granted.run();
                },
                refused);
    }

    void vacate() {
        redelivery.cancel();
        if (!isFree()) {
            self.send(warehouse, new WarehouseMessage.ReleaseSlot(holder));
        }
    }
}
