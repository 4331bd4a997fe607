package dev.firn.actors.protocol;

import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.error.Problem;
import dev.firn.planner.type.Width;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a dynamic table's refresh history.
 *
 * @param queryId none unless the refresh ran on a warehouse
 * @param action none unless it succeeded
 * @param reason why it was skipped, or did not refresh incrementally
 * @param endedAt none while it runs
 * @param previousTimestamp the data timestamp before this refresh; none for the first load
 * @param idleUntil if the table had been idle since then, when that ended
 * @param lagSeconds the target lag then in force; none for DOWNSTREAM
 * @param work none unless the refresh ran on a warehouse
 */
public record RefreshRecord(
        @Nullable String queryId,
        State state,
        Trigger trigger,
        @Nullable Action action,
        @Nullable String reason,
        @Nullable Problem problem,
        long dataTimestamp,
        long startedAt,
        @Nullable Long endedAt,
        @Nullable Long previousTimestamp,
        @Nullable Long idleUntil,
        @Nullable Double lagSeconds,
        @Nullable Work work) {
    /** What the table's lag counted from before this refresh; none for the first load. */
    public @Nullable Long lagOrigin() {
        return idleUntil == null ? previousTimestamp : idleUntil;
    }

    public enum State {
        EXECUTING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        UPSTREAM_FAILED,
        SKIPPED
    }

    public enum Action {
        NO_DATA,
        INCREMENTAL,
        FULL,
        REINITIALIZE
    }

    /**
     * What a refresh did on its warehouse. An updated row is one delete and one insert.
     *
     * @param warehouse its name
     * @param changedInputs those whose version had moved, or the first hundred of them
     * @param width at which it succeeded; none if it did not, or if its event does not say
     */
    public record Work(
            String warehouse,
            List<ChangedInput> changedInputs,
            Waits waits,
            long executionMicros,
            long inserted,
            long deleted,
            long bytesWritten,
            RefreshOutcome.Statistics reads,
            @Nullable Width width) {}

    /** An input by its id, with the rows that it gained and lost; none if they were not counted. */
    public record ChangedInput(
            String input, @Nullable Long inserted, @Nullable Long deleted) {}

    /**
     * Where the time went between the request for a refresh and its start, in this order.
     *
     * @param lastInput the id of the input that was ready last
     * @param queuedMicros behind the table's earlier refreshes, and for a slot
     */
    public record Waits(
            long compilationMicros,
            long inputMicros,
            @Nullable String lastInput,
            long queuedMicros) {}
}
