package dev.firn.persistence.work;

import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.Version;
import dev.firn.planner.type.Micros;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One refresh to run.
 *
 * @param table the dynamic table's own latest version
 * @param previous null for the first load
 * @param inputs every input of the query, by table id
 *
 */
public record RefreshJob(
        Version table,
        @Nullable Previous previous,
        long dataTimestamp,
        Map<String, Input> inputs,
        PendingChanges inbox) {
    /** What the last successful refresh left. */
    public record Previous(long dataTimestamp, RefreshMemory memory) {}

    /**
     * How far to read one input.
     *
     * @param consumed the version already applied; 0 if the input is new, or no longer retains that version
     * @param target the version to reach
     * @param consumedAs the id that the input had at the previous refresh: its own, or that of a table that it goes on from
     */
    public record Input(long consumed, Version target, String consumedAs) {
        public Input(long consumed, Version target) {
            this(consumed, target, target.table());
        }

        public boolean wasReplaced() {
            return !consumedAs.equals(target.table());
        }

        /** The input as the previous refresh saw it. */
        public Version before() {
            return target.asOf(consumed);
        }
    }

    public Input input(String id) {
        return Objects.requireNonNull(inputs.get(id), id);
    }

    public long inputRows() {
        return inputs.values().stream()
                .mapToLong(input -> input.target().rows())
                .sum();
    }

    /** Whether every input's change since the previous refresh can still be read. */
    public boolean hasAllChanges() {
        return inputs.values().stream().allMatch(input -> input.consumed() != 0);
    }

    /** What the query reads as the current time. */
    public Instant clock() {
        return Micros.toInstant(dataTimestamp);
    }
}
