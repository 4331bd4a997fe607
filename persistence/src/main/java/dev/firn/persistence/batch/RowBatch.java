package dev.firn.persistence.batch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.firn.planner.type.ValueOrder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;

/** Immutable rows on the heap: the message of one Arrow record batch, which is read where it lies. */
public final class RowBatch {
    /** A message starts with a marker, and the length of its metadata. */
    static final int PREFIX = 8;

    private final BatchSchema schema;
    private final byte[] arrow;
    private final ByteBuffer bytes;
    private final RecordBatch header;
    private final int body;

    @JsonCreator
    RowBatch(@JsonProperty("columns") BatchSchema schema, @JsonProperty("arrow") byte[] arrow) {
        this.schema = schema;
        this.arrow = arrow;
        bytes = ByteBuffer.wrap(arrow).order(ByteOrder.LITTLE_ENDIAN);
        body = PREFIX + bytes.getInt(Integer.BYTES);
        header = (RecordBatch)
                requireNonNull(Message.getRootAsMessage(ByteBuffer.wrap(arrow).position(PREFIX))
                        .header(new RecordBatch()));
    }

    @JsonProperty("columns")
    public BatchSchema schema() {
        return schema;
    }

    @JsonProperty("arrow")
    byte[] arrow() {
        return arrow;
    }

    public int rows() {
        return (int) header.length();
    }

    public int bytes() {
        return arrow.length;
    }

    /** How many values of a column are NULL. */
    public int nulls(int field) {
        return (int) header.nodes(requireNonNull(schema.place(field)).vector()).nullCount();
    }

    /** Reads a column for its range; nothing if it has no such column. */
    public Optional<ColumnRange> range(int field) {
        StoredType type = schema.types().get(field);
        if (type == null) {
            return Optional.empty();
        }
        HeapVector vector = vectors(field).get(0);
        Object min = null;
        Object max = null;
        for (int row = ValueOrder.covers(type.sqlType()) ? rows() - 1 : -1; row >= 0; row--) {
            if (!vector.isNull(row)) {
                Object value = vector.ordered(row, type);
                min = min == null || ValueOrder.compare(value, min) < 0 ? value : min;
                max = max == null || ValueOrder.compare(value, max) > 0 ? value : max;
            }
        }
        return Optional.of(new ColumnRange(type, min, max, vector.nulls()));
    }

    /** The values of an INT64 column that has no NULL. */
    public LongStream longs(int field) {
        HeapVector vector = vectors(field).get(0);
        return IntStream.range(0, rows()).mapToLong(row -> bytes.getLong(vector.start(row)));
    }

    List<HeapVector> vectors(int field) {
        BatchSchema.Place place = requireNonNull(schema.place(field));
        List<HeapVector> vectors = new ArrayList<>(1);
        int buffer = place.buffer();
        for (VectorLayout layout : VectorLayout.of(place.type())) {
            int last = buffer + layout.buffers() - 1;
            int nulls = (int) header.nodes(place.vector() + vectors.size()).nullCount();
            vectors.add(new HeapVector(
                    layout, bytes, nulls, start(buffer), start(Math.min(buffer + 1, last)), start(last)));
            buffer = last + 1;
        }
        return vectors;
    }

    private int start(int buffer) {
        return body + (int) header.buffers(buffer).offset();
    }
}
