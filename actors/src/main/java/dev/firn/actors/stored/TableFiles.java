package dev.firn.actors.stored;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.Consumers;
import dev.firn.actors.protocol.Consumers.Subscription;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;

/**
 * The part of a table's state that names its files.
 *
 * @param horizon the oldest version that is kept
 * @param collected the last checkpoint whose garbage may have been deleted
 * @param sweptBefore the files of write attempts begun before this may have been deleted
 */
public record TableFiles(
        Version version, Map<String, Subscription> consumers, long horizon, long collected, long sweptBefore) {
    /** The formats of the events that change it. */
    private static final Map<String, Class<? extends Event>> EVENTS = Map.of(
            "checkpointed/2", Checkpointed.class,
            "collecting/2", Collecting.class,
            "subscribed/1", Subscribed.class,
            "unsubscribed/1", Unsubscribed.class);

    record Checkpointed(Checkpoint checkpoint) implements Event {}

    /** Comes before any file is deleted. */
    record Collecting(long horizon, long collected, long sweepBefore) implements Event {}

    record Subscribed(String consumer, Subscription subscription) implements Event {}

    record Unsubscribed(String consumer) implements Event {}

    public static TableFiles empty(String table) {
        return new TableFiles(Version.empty(table), Map.of(), 1, 0, 0);
    }

    /** The formats of a table's own events together with those of its contents. */
    public static Map<String, Class<? extends Event>> formatsWith(Map<String, Class<? extends Event>> own) {
        return HashTreePMap.from(EVENTS).plusAll(own);
    }

    public TableFiles with(Version newer) {
        return new TableFiles(newer, consumers, horizon, collected, sweptBefore);
    }

    /** With a first version that is a checkpoint, and nothing before it. */
    public TableFiles adopting(Version first) {
        return new TableFiles(first, consumers, first.number(), collected, sweptBefore);
    }

    /** With the consumers of a table that it replaces, and the versions that they hold. */
    public TableFiles heldBy(Consumers taken) {
        return new TableFiles(version, taken.byId(), taken.oldest().orElse(horizon), collected, sweptBefore);
    }

    public TableFiles apply(Event event) {
        if (event instanceof Checkpointed made) {
            return with(version.install(made.checkpoint()));
        }
        if (event instanceof Collecting collecting) {
            return new TableFiles(
                    version, consumers, collecting.horizon(), collecting.collected(), collecting.sweepBefore());
        }
        if (event instanceof Subscribed added) {
            return withConsumers(HashTreePMap.from(consumers).plus(added.consumer(), added.subscription()));
        }
        return withConsumers(HashTreePMap.from(consumers).minus(((Unsubscribed) event).consumer()));
    }

    private TableFiles withConsumers(Map<String, Subscription> changed) {
        return new TableFiles(version, changed, horizon, collected, sweptBefore);
    }

    /** Whether the version, and the changes after it, can still be read. */
    public boolean retains(long number) {
        return number >= horizon;
    }

    /** Whether any of the edit's files may have been swept. */
    public boolean expired(Edit edit) {
        return edit.startedAt() < sweptBefore;
    }

    /** A version, as a reader is told of it. */
    public ReadMessage.Held held(long number, long lastStamp, @Nullable Frontier frontier) {
        return new ReadMessage.Held(version.asOf(number), lastStamp, frontier, null, false);
    }
}
