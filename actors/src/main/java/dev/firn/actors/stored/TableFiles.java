package dev.firn.actors.stored;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;

/**
 * The part of a table's state that names its files.
 *
 * @param horizon the oldest checkpoint whose files are kept; none while all are
 * @param sweptBefore the files of write attempts begun before this may have been deleted
 */
public record TableFiles(
        Version version,
        Map<String, Subscription> consumers,
        @Nullable Checkpoint horizon,
        long sweptBefore) {
    /** The formats of the events that change it. */
    private static final Map<String, Class<? extends Event>> EVENTS = Map.of(
            "checkpointed/1", Checkpointed.class,
            "collecting/1", Collecting.class,
            "subscribed/1", Subscribed.class,
            "unsubscribed/1", Unsubscribed.class);

    /**
     * A consumer's durable hold on the changes after a version.
     *
     * @param since when the consumer last made progress, or had none to make
     */
    public record Subscription(long version, long since) {}

    record Checkpointed(Checkpoint checkpoint) implements Event {}

    /** Comes before any file is deleted. */
    record Collecting(@Nullable Checkpoint horizon, long sweepBefore) implements Event {}

    record Subscribed(String consumer, Subscription subscription) implements Event {}

    record Unsubscribed(String consumer) implements Event {}

    public static TableFiles empty(String table) {
        return new TableFiles(Version.empty(table), Map.of(), null, 0);
    }

    /** The formats of a table's own events together with those of its contents. */
    public static Map<String, Class<? extends Event>> formatsWith(Map<String, Class<? extends Event>> own) {
        return HashTreePMap.from(EVENTS).plusAll(own);
    }

    public TableFiles with(Version newer) {
        return new TableFiles(newer, consumers, horizon, sweptBefore);
    }

    /** With a first version that is a checkpoint, and nothing before it. */
    public TableFiles adopting(Version first) {
        return new TableFiles(first, consumers, first.checkpoint(), sweptBefore);
    }

    public TableFiles apply(Event event) {
        if (event instanceof Checkpointed made) {
            return with(version.install(made.checkpoint()));
        }
        if (event instanceof Collecting collecting) {
            return new TableFiles(version, consumers, collecting.horizon(), collecting.sweepBefore());
        }
        if (event instanceof Subscribed added) {
            return withConsumers(HashTreePMap.from(consumers).plus(added.consumer(), added.subscription()));
        }
        return withConsumers(HashTreePMap.from(consumers).minus(((Unsubscribed) event).consumer()));
    }

    private TableFiles withConsumers(Map<String, Subscription> changed) {
        return new TableFiles(version, changed, horizon, sweptBefore);
    }

    /** Whether the version, and the changes after it, can still be read. */
    public boolean retains(long number) {
        return number >= oldest();
    }

    long oldest() {
        return horizon == null ? 1 : horizon.version();
    }

    /** Whether any of the edit's files may have been swept. */
    public boolean expired(Edit edit) {
        return edit.startedAt() < sweptBefore;
    }

    /** How many edits no checkpoint covers. */
    public int tailEdits() {
        return (int) tail().count();
    }

    long tailEditsInFiles() {
        return tail().filter(edit -> edit.carried() == null).count();
    }

    private Stream<Edit> tail() {
        return version.tail().stream().flatMap(commit -> commit.edits().stream());
    }

    /** The size of the rows that those edits carry. */
    long tailBytes() {
        return tail().mapToLong(Edit::carriedBytes).sum();
    }

    /**
     * The version to hold on behalf of a reader of this one. It is below the checkpoint's, since a compaction replaces
     * the reader's files without making a new version.
     */
    long keepFrom(long number) {
        Checkpoint checkpoint = version.checkpoint();
        return Math.min(number, checkpoint == null ? 0 : checkpoint.version() - 1);
    }

    /** A version, as a reader is told of it. */
    public ReadMessage.Held held(long number, long lastStamp, @Nullable Frontier frontier) {
        return new ReadMessage.Held(version.asOf(number), keepFrom(number), lastStamp, frontier, null, false);
    }
}
