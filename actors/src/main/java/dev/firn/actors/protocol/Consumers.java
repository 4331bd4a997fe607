package dev.firn.actors.protocol;

import java.util.Map;
import java.util.OptionalLong;

/** The dynamic tables that read a table, by id. If they are too many for a message, it has those furthest behind. */
public record Consumers(Map<String, Subscription> byId) implements Message {
    public static final int MOST = 500;

    /**
     * A consumer's durable hold on the changes after a version.
     *
     * @param since when the consumer last made progress, or had none to make
     */
    public record Subscription(long version, long since) {}

    /** The oldest version that any of them holds; none if there are no consumers. */
    public OptionalLong oldest() {
        return byId.values().stream().mapToLong(Subscription::version).min();
    }
}
