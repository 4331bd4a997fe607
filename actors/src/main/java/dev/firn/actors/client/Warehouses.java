package dev.firn.actors.client;

import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.protocol.Metering;
import dev.firn.actors.protocol.WarehouseStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** Warehouses' slots. */
public interface Warehouses {
    /**
     * Waits for a slot for one query. Hold it for executor work only: never while waiting for a lease or a refresh.
     *
     * @param warehouse its id
     */
    Slot acquire(String warehouse, CompletionStage<?> cancelled);

    /** The status of each warehouse, leaving out any that was dropped meanwhile. */
    Map<String, WarehouseStatus> status(Collection<String> warehouses);

    /** Resumes or suspends, and says whether that changed anything. Work that has begun goes on to its end. */
    boolean setRunning(String warehouse, boolean running);

    /** What all warehouses have cost from about an instant up to now, from {@link Metering#TOTALS} or {@link Metering#BY_TABLE}. */
    List<Metering> metering(HistoryLog<Metering> log, long since);

    /** Renewed until it is closed. */
    interface Slot extends AutoCloseable {
        /** Counted from 1. */
        int cluster();

        @Override
        void close();
    }
}
