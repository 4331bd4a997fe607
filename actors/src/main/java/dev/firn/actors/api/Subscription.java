package dev.firn.actors.api;

import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a subscription to a table's changes. There is one {@link Batch} for each version, in order.
 *
 * <p>Batches are read from the table's own files, so a slow subscriber delays nobody. To go on after a restart with no
 * gap and no duplicate, store {@link Batch#version} together with what the batch caused, and start {@link Start#after}
 * it.
 */
public final class Subscription {
    private Subscription() {}

    /** Where a subscription begins. */
    public sealed interface Start {
        /** With one batch that holds all the table's rows, and then its changes. */
        static Start snapshot() {
            return Present.SNAPSHOT;
        }

        /** With the next change. */
        static Start now() {
            return Present.NOW;
        }

        /**
         * With the change that follows a version. It fails with code 002841 if that is past the table's retention, or if
         * the name now leads to another table.
         */
        static Start after(TableVersion version) {
            return new After(version);
        }
    }

    /** The starts at the table's latest version. */
    public enum Present implements Start {
        /** See {@link Start#snapshot}. */
        SNAPSHOT,
        /** See {@link Start#now}. */
        NOW
    }

    /** See {@link Start#after}. */
    public record After(TableVersion version) implements Start {}

    /**
     * The net difference between a version and the one before it.
     *
     * @param version the one that the changes lead to
     * @param timestamp of its commit; for a dynamic table, its data timestamp; for a snapshot, when it was read
     * @param snapshot whether these are all the version's rows, to replace what the subscriber has
     * @param columns the names of the table's columns today
     * @param changes deletes first. A large list is read from disk as it is walked. It is empty if the changes cancel
     */
    public record Batch(
            TableVersion version, Instant timestamp, boolean snapshot, List<String> columns, List<Change> changes) {}

    /**
     * A row that came or went. An update is one of each, with the same id.
     *
     * @param rowId stays with the row for as long as the table has it
     * @param deleted whether it went
     * @param values one for each column, as {@code Result.Row.get} gives them
     */
    public record Change(long rowId, boolean deleted, List<@Nullable Object> values) {}

    /** What a subscriber is sent. */
    public sealed interface Event extends NoSerializationVerificationNeeded {}

    /**
     * The subscription has begun.
     *
     * @param version that of the snapshot, or the one whose successor comes first
     */
    public record Started(TableVersion version, ActorRef<Control> subscription) implements Event {}

    /** A batch. No other comes until it is acknowledged. */
    public record Delivered(Batch batch, ActorRef<Control> subscription) implements Event {
        /** Asks for the next batch. */
        public void acknowledge() {
            subscription.tell(new Acknowledge(batch.version()));
        }
    }

    /**
     * The subscription has ended: the table was dropped, a privilege revoked, or the connection closed.
     *
     * @param cause a {@code FirnException}, whose code is 900008 for an orderly close
     */
    public record Failed(RuntimeException cause) implements Event {}

    /** What a subscription takes. */
    public sealed interface Control extends NoSerializationVerificationNeeded {}

    /** Asks for the batch after this version's. It is ignored unless that one was the last delivered. */
    public record Acknowledge(TableVersion version) implements Control {}

    /** Ends the subscription. */
    public record Cancel() implements Control {}
}
