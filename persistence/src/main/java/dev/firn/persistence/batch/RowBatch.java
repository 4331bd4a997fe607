package dev.firn.persistence.batch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Immutable rows on the heap: the message of one Arrow record batch, which is read where it lies. */
public final class RowBatch {
    /** A message starts with a marker, and the length of its metadata. */
    static final int PREFIX = 8;

    private final BatchSchema schema;
    private final byte[] arrow;
    private final ByteBuffer bytes;
    private final RecordBatch header;
    private final int body;

    /** By vector, as far as they have been asked for. A race only computes one twice. */
    private @Nullable ColumnRange @Nullable [] ranges;

    @JsonCreator
    public RowBatch(@JsonProperty("columns") BatchSchema schema, @JsonProperty("arrow") byte[] arrow) {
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
    public byte[] arrow() {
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

    /** The range of a column; nothing if it has no such column. */
    public Optional<ColumnRange> range(int field) {
        BatchSchema.Place place = schema.place(field);
        if (place == null) {
            return Optional.empty();
        }
        @Nullable ColumnRange[] known = ranges;
        if (known == null) {
            known = new ColumnRange[header.nodesLength()];
            ranges = known;
        }
        ColumnRange range = known[place.vector()];
        if (range == null) {
            range = vectors(field).get(0).range(rows(), place.type());
            known[place.vector()] = range;
        }
        return Optional.of(range);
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
