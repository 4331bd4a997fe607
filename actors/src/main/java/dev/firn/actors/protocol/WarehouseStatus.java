package dev.firn.actors.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A warehouse as SHOW describes it.
 *
 * @param slots of the clusters that run, or that would on resuming
 * @param unsettled what it has cost since its last entry in the history
 */
public record WarehouseStatus(
        State state,
        int clusters,
        int slots,
        int running,
        int queued,
        @Nullable Long resumedAt,
        Metering unsettled) implements Message {
    public enum State {
        STARTED,
        /** Suspended, and still finishing the work that it had begun. */
        SUSPENDING,
        SUSPENDED
    }
}
