package dev.firn.persistence.executor;

import dev.firn.persistence.batch.BatchBuilder;
import dev.firn.persistence.batch.BatchSchema;
import dev.firn.persistence.batch.KnownSchemaReader;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.vector.BeyondInline;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** Moves batches out of DuckDB and into it. */
public final class BatchTransfer {
    private static final BufferAllocator MEMORY = new RootAllocator();

    /** Few enough that rows of very long values are given up on early. */
    private static final int ROWS_AT_ONCE = 1024;

    /** A batch is on the heap several times over before it has been decoded. */
    private static final long MOST_STREAMED_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 64);

    private BatchTransfer() {}

    /** Runs a query whose columns are the schema's. Nothing if its result has more rows or bytes than given. */
    static Optional<RowBatch> read(
            DuckDbSession duckDb, String query, BatchSchema schema, int mostRows, long mostBytes) {
        List<RowBatch> pieces = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        String limited = "SELECT * FROM (" + query + ") LIMIT " + (mostRows + 1);
        duckDb.forEachBatch(limited, MEMORY, ROWS_AT_ONCE, root -> {
            if (bytes.addAndGet(Lists.sum(root.getFieldVectors(), FieldVector::getBufferSize)) <= mostBytes) {
                pieces.add(copied(root, schema));
            }
        });
        if (bytes.get() > mostBytes || Lists.sum(pieces, RowBatch::rows) > mostRows) {
            return Optional.empty();
        }
        // Built again even from one piece, which drops the validity bits of columns without NULLs.
        BatchBuilder whole = new BatchBuilder(schema);
        pieces.forEach(piece -> whole.add(piece, 0, piece.rows()));
        return Optional.of(whole.build());
    }

    /** Hands over a query's rows as they are made. It throws {@link BeyondInline} at rows too long for the heap. */
    static void stream(DuckDbSession duckDb, String query, BatchSchema schema, Consumer<RowBatch> consumer) {
        duckDb.stream(query, MEMORY, 2 * ROWS_AT_ONCE, root -> {
            if (Lists.sum(root.getFieldVectors(), FieldVector::getBufferSize) > MOST_STREAMED_BYTES) {
                throw BeyondInline.size();
            }
            consumer.accept(copied(root, schema));
        });
    }

    /** Hands over the values of a query of one BIGINT column that has no NULL, however many there are. */
    public static void forEachLong(DuckDbSession duckDb, String query, LongConsumer consumer) {
        duckDb.forEachBatch(query, MEMORY, 16 * ROWS_AT_ONCE, root -> {
            BigIntVector values = (BigIntVector) root.getVector(0);
            for (int row = 0; row < root.getRowCount(); row++) {
                consumer.accept(values.get(row));
            }
        });
    }

    private static RowBatch copied(VectorSchemaRoot root, BatchSchema schema) {
        if (!Lists.map(root.getSchema().getFields(), field -> field.getType())
                .equals(Lists.map(schema.arrow().getFields(), field -> field.getType()))) {
            throw new IllegalStateException("The executor gave " + root.getSchema() + " for " + schema.types());
        }
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
            MessageSerializer.serialize(new WriteChannel(Channels.newChannel(message)), batch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new RowBatch(schema, message.toByteArray());
    }

    /** Copies batches of one schema into a temporary table, taking each as it is needed, and gives the table's name. */
    public static String write(DuckDbSession duckDb, BatchSchema schema, Iterator<RowBatch> batches) {
        String table = duckDb.newName();
        return scanOnce(duckDb, schema, batches, stream -> {
            duckDb.execute("CREATE TEMP TABLE " + table + " AS SELECT * FROM " + stream);
            return table;
        });
    }

    /** Runs work on the name of a relation with a batch's rows, which it may scan once. That spares a copy. */
    public static <T> T scanOnce(DuckDbSession duckDb, RowBatch batch, Function<String, T> work) {
        return scanOnce(duckDb, batch.schema(), List.of(batch).iterator(), work);
    }

    private static <T> T scanOnce(
            DuckDbSession duckDb, BatchSchema schema, Iterator<RowBatch> batches, Function<String, T> work) {
        ArrowReader reader = new KnownSchemaReader(schema.arrow(), MEMORY) {
            @Override
            public boolean loadNextBatch() throws IOException {
                prepareLoadNextBatch();
                boolean more = batches.hasNext();
                if (more) {
                    loadRecordBatch(MessageSerializer.deserializeRecordBatch(
                            new ReadChannel(Channels.newChannel(
                                    new ByteArrayInputStream(batches.next().arrow()))),
                            MEMORY));
                }
                return more;
            }
        };
        return duckDb.scanOnce(reader, MEMORY, work);
    }
}
