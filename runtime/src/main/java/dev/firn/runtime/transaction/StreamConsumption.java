package dev.firn.runtime.transaction;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.StreamOffset;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** The streams that one writing statement has read, each locked, and the offsets that they get if it succeeds. */
public final class StreamConsumption {
    private final Transaction transaction;
    private final Map<String, StreamOffset> locked = new HashMap<>();
    private final Map<String, StreamOffset> reached = new HashMap<>();

    public StreamConsumption(Transaction transaction) {
        this.transaction = transaction;
    }

    /** Takes the stream's lease, and then reads its offset. */
    public StreamOffset lock(
            CatalogObject stream, Duration timeout, CompletionStage<?> cancelled, Supplier<StreamOffset> offset) {
        transaction.lock(stream, timeout, cancelled);
        return locked.computeIfAbsent(stream.id(), id -> offset.get());
    }

    /** The committed offset of each stream that the statement has read, by id. */
    public Map<String, StreamOffset> locked() {
        return Collections.unmodifiableMap(locked);
    }

    /** One of the streams whose offset will move, if there is any. */
    public Optional<String> moving() {
        return reached.keySet().stream().findFirst();
    }

    /** Leaves what has been read to the next consumer. */
    public void consumeNothing() {
        reached.clear();
    }

    public void reach(String stream, StreamOffset offset) {
        reached.put(stream, offset);
    }

    /** The catalog with the offsets moved, for a CREATE, which takes effect there. */
    public Catalog into(Catalog catalog) {
        Catalog moved = catalog;
        for (Map.Entry<String, StreamOffset> offset : reached.entrySet()) {
            CatalogObject stream = catalog.byId(offset.getKey()).orElse(null);
            if (stream != null) {
                moved = moved.with(stream.with(((Definition.Stream) stream.definition()).at(offset.getValue())));
            }
        }
        return moved;
    }

    /** Has the transaction move the offsets when it commits. */
    public void moveAtCommit() {
        reached.forEach(transaction::moveStream);
    }

    /** Moves the offsets by a commit of their own, for a table that no catalog publishes. */
    public void commit() {
        moveAtCommit();
        transaction.commit();
    }
}
