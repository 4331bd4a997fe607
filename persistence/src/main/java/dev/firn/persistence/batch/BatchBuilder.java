package dev.firn.persistence.batch;

import static java.util.Objects.requireNonNull;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.ObjectVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.jspecify.annotations.Nullable;

/** Builds a batch column by column, from Java values and from rows of other batches. All columns must end up as long. */
public final class BatchBuilder {
    private static final int ALIGNMENT = 8;

    private final BatchSchema schema;
    private final List<VectorBuilder> vectors = new ArrayList<>();

    public BatchBuilder(BatchSchema schema) {
        this.schema = schema;
        schema.types()
                .values()
                .forEach(type -> VectorLayout.of(type).forEach(layout -> vectors.add(new VectorBuilder(layout))));
    }

    /** Adds one of the Java values that {@link SqlType.Kind} names, or a Long in the column's unit. */
    public void add(int field, @Nullable Object value) {
        BatchSchema.Place place = requireNonNull(schema.place(field));
        Object stored = value == null ? null : StoredValues.stored(value, place.type());
        vectors.get(place.vector()).add(stored);
        if (place.type().kind() == StoredType.Kind.ZONED) {
            vectors.get(place.vector() + 1).add(stored);
            vectors.get(place.vector() + 2)
                    .add(
                            value instanceof OffsetDateTime zoned
                                    ? (Object) (zoned.getOffset().getTotalSeconds() / 60L)
                                    : null);
        }
    }

    /** Adds all values of a vector that has the column's kind and scale. */
    public void addAll(int field, ColumnVector values) {
        VectorBuilder own = vectors.get(requireNonNull(schema.place(field)).vector());
        if (values instanceof LongVector longs) {
            own.add(longs);
        } else if (own.isVarying()) {
            own.add((ObjectVector) values);
        } else {
            IntStream.range(0, values.size()).forEach(row -> add(field, values.get(row)));
        }
    }

    /** Adds to each column of the source its rows from one up to another. It must have their types here. */
    public void add(RowBatch source, int from, int until) {
        for (int field : source.schema().types().keySet()) {
            int next = requireNonNull(schema.place(field)).vector();
            for (HeapVector vector : source.vectors(field)) {
                vectors.get(next++).add(vector, from, until);
            }
        }
    }

    /** Writes Arrow's message for a record batch. Arrow's own writer would need each buffer off the heap first. */
    public RowBatch build() {
        List<ByteBuffer> buffers = Lists.flatMap(vectors, VectorBuilder::buffers);
        int[] starts = new int[buffers.size() + 1];
        for (int i = 0; i < buffers.size(); i++) {
            starts[i + 1] = aligned(starts[i] + buffers.get(i).remaining());
        }
        ByteBuffer metadata = metadata(buffers, starts);
        int body = RowBatch.PREFIX + aligned(metadata.remaining());
        ByteBuffer message = ByteBuffer.allocate(body + starts[buffers.size()]).order(ByteOrder.LITTLE_ENDIAN);
        message.putInt(MessageSerializer.IPC_CONTINUATION_TOKEN)
                .putInt(body - RowBatch.PREFIX)
                .put(metadata);
        for (int i = 0; i < buffers.size(); i++) {
            message.position(body + starts[i]).put(buffers.get(i));
        }
        return new RowBatch(schema, message.array());
    }

    /** FlatBuffers are written back to front. */
    private ByteBuffer metadata(List<ByteBuffer> buffers, int[] starts) {
        FlatBufferBuilder out = new FlatBufferBuilder(128 + 16 * (vectors.size() + buffers.size()));
        RecordBatch.startNodesVector(out, vectors.size());
        for (int i = vectors.size() - 1; i >= 0; i--) {
            FieldNode.createFieldNode(out, vectors.get(i).rows(), vectors.get(i).nulls());
        }
        int nodes = out.endVector();
        RecordBatch.startBuffersVector(out, buffers.size());
        for (int i = buffers.size() - 1; i >= 0; i--) {
            Buffer.createBuffer(out, starts[i], buffers.get(i).remaining());
        }
        int header = RecordBatch.createRecordBatch(out, vectors.get(0).rows(), nodes, out.endVector(), 0, 0);
        out.finish(Message.createMessage(
                out, MetadataVersion.V5, MessageHeader.RecordBatch, header, starts[buffers.size()], 0));
        return out.dataBuffer();
    }

    private static int aligned(int bytes) {
        return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
}
