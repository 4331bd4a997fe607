package dev.firn.runtime;

import dev.firn.actors.api.Appended;
import dev.firn.actors.api.IdempotencyKey;
import dev.firn.runtime.embedded.AppendQueue;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Adds batches of rows to one base table, in order, without waiting for each commit. It is the way to ingest for a long
 * time: batches that arrive during one commit share the next, so small ones cost little.
 *
 * <pre>{@code
 * try (Appender appender = connection.appender("readings")) {
 *     appender.append(batch, new IdempotencyKey("gateway-7", offset));
 * }
 * }</pre>
 *
 * <p>A batch is whole or absent, and goes through the casts, defaults and NOT NULL checks of an INSERT. Text for a
 * VARIANT, OBJECT or ARRAY column is parsed as JSON. Commits are no part of the connection's transaction.
 *
 * <p>With 64 MB waiting, {@code append} blocks until a commit makes room. A batch that fails fails its own stage, and
 * the next {@link #flush} or {@link #close}. If it had a key, its producer's later batches fail with code 900006 until it
 * is sent again, since it would otherwise pass for a duplicate.
 *
 * <p>Safe for use by many threads. Stages complete on the thread that commits, so do not block in their callbacks.
 */
public final class Appender implements AutoCloseable {
    private final AppendQueue queue;

    Appender(AppendQueue queue) {
        this.queue = queue;
    }

    /**
     * Appends an Arrow batch, which is copied and can be refilled at once.
     *
     * @param batch whose fields are named as the table's columns, in any case. Columns left out get their defaults
     * @return a stage that completes once the rows are durable, or with a {@link FirnException}
     */
    public CompletionStage<Appended> append(VectorSchemaRoot batch) {
        return FirnException.translating(queue.append(batch, null));
    }

    /** As {@link #append(VectorSchemaRoot)}, unless the table has had this key or a later one. */
    public CompletionStage<Appended> append(VectorSchemaRoot batch, IdempotencyKey key) {
        return FirnException.translating(queue.append(batch, key));
    }

    /**
     * Appends rows of Java values, which are copied.
     *
     * @param rows each with a value for every column, in the table's order, as {@link Connection#execute} takes them
     * @return a stage that completes once the rows are durable, or with a {@link FirnException}
     */
    public CompletionStage<Appended> append(List<? extends List<? extends @Nullable Object>> rows) {
        return FirnException.translating(queue.append(Variant.unwrapRows(rows), null, true));
    }

    /** As {@link #append(List)}, unless the table has had this key or a later one. */
    public CompletionStage<Appended> append(List<? extends List<? extends @Nullable Object>> rows, IdempotencyKey key) {
        return FirnException.translating(queue.append(Variant.unwrapRows(rows), key, true));
    }

    /** The highest sequence that the table has committed for a producer, which is where to go on after a restart. */
    public OptionalLong lastSequence(String producer) {
        return FirnException.translating(() -> queue.lastSequence(producer));
    }

    /**
     * Waits until every batch so far is durable or has failed.
     *
     * @throws FirnException of the first batch that has failed since the last flush
     */
    public void flush() {
        FirnException.running(queue::flush);
    }

    /** Takes no more batches, and then does a {@link #flush}. */
    @Override
    public void close() {
        FirnException.running(queue::close);
    }
}
