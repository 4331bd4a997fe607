package dev.firn.actors.work;

import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.Version;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One refresh to run.
 *
 * @param table the dynamic table's own latest version
 * @param previousTimestamp none for the first load, as is the memory
 * @param inputs every input of the query, by id
 * @param large whether it is expected to take long, and so belongs on the executor for large work
 * @param followed whether any consumer waits for its change batch
 */
public record RefreshTask(
        String queryId,
        Version table,
        @Nullable Long previousTimestamp,
        long dataTimestamp,
        Map<String, Input> inputs,
        @Nullable RefreshMemory memory,
        PendingChanges pending,
        boolean large,
        boolean followed) {
    /**
     * How far to read one input.
     *
     * @param consumed the version already applied; 0 if the input is new, or that version is no longer retained
     * @param target the version to reach
     */
    public record Input(long consumed, Version target) {}
}
