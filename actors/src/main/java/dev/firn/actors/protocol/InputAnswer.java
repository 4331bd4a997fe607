package dev.firn.actors.protocol;

import dev.firn.persistence.version.Version;
import dev.firn.planner.error.Problem;

/** What an input says to {@link ReadMessage.ReadAt}. */
public sealed interface InputAnswer extends DynamicTableMessage.Shared {
    String input();

    long timestamp();

    /**
     * The input's version at the timestamp. Its files are held for the consumer.
     *
     * @param since the version is right for every instant from this one to the timestamp
     * @param oldest the oldest version from which changes can still be read
     * @param longestRun how long the slowest refresh takes, of the input and of all upstream of it
     * @param idle whether no later change is known, here or upstream, and the consumer will be told of the next
     */
    record Available(
            String input, long timestamp, Version version, long since, long oldest, long longestRun, boolean idle)
            implements InputAnswer {}

    /** The input has moved on as far as {@code reached}, and has no version for the timestamp. */
    record Passed(String input, long timestamp, long reached) implements InputAnswer {}

    record Failed(String input, long timestamp, Problem problem) implements InputAnswer {}

    record Suspended(String input, long timestamp, Suspension suspension) implements InputAnswer {}
}
