package dev.firn.actors.client;

import dev.firn.actors.protocol.WarehouseStatus;
import java.util.concurrent.CompletionStage;

/** Warehouses' slots. */
public interface Warehouses {
    /**
     * Waits for a slot for one query. Hold it for executor work only: never while waiting for a lease or a refresh.
     *
     * @param warehouse its id
     */
    Slot acquire(String warehouse, CompletionStage<?> cancelled);

    WarehouseStatus status(String warehouse);

    /** Renewed until it is closed. */
    interface Slot extends AutoCloseable {
        @Override
        void close();
    }
}
