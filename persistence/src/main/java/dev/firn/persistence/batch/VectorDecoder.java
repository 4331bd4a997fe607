package dev.firn.persistence.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.ObjectVector;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads a column of a batch as a vector of the inline executor's. */
public final class VectorDecoder {
    /** Text of few distinct values is decoded once for each, which also makes it quick to hash and compare. */
    private static final int REMEMBERED_TEXTS = 256;

    private static final int HASHED_BYTES = 8;

    private final HeapVector stored;
    private final int @Nullable [] rows;
    private final int size;

    private VectorDecoder(HeapVector stored, int @Nullable [] rows, int size) {
        this.stored = stored;
        this.rows = rows;
        this.size = size;
    }

    /**
     * A field that the batch lacks is all NULL.
     *
     * @param rows those wanted, where -1 gives NULL; null for all
     */
    public static ColumnVector decode(RowBatch batch, int field, SqlType type, int @Nullable [] rows) {
        int size = rows == null ? batch.rows() : rows.length;
        StoredType stored = batch.schema().types().get(field);
        if (stored == null) {
            return Vectors.constant(null, type, size);
        }
        StoredType.Kind wanted = StoredType.of(type, Width.WIDE).kind();
        if (stored.kind() != wanted && !(stored.sqlType().is(SqlType.Kind.NUMBER) && type.is(SqlType.Kind.NUMBER))) {
            throw new BeyondInline("a column that is stored as another type");
        }
        List<HeapVector> vectors = batch.vectors(field);

        VectorDecoder decoder = new VectorDecoder(vectors.get(0), rows, size);
        ColumnVector values = switch (stored.kind()) {
            case TEXT -> decoder.texts(type);
            case BINARY -> decoder.objects(type, decoder::bytes);
            case ZONED -> decoder.objects(type, row -> zoned(vectors, row));
            case INT64, DECIMAL18, DECIMAL38 -> Vectors.as(decoder.numbers(stored), type);
            default -> decoder.longs(type);
        };
        int nanos = StoredTimes.nanosField(field);
        return type.holdsTimeOfDay() && batch.schema().types().containsKey(nanos) && batch.nulls(nanos) < batch.rows()
                ? withNanos(values, (LongVector) decode(batch, nanos, SqlType.COUNT, rows))
                : values;
    }

    private static ColumnVector withNanos(ColumnVector micros, LongVector nanos) {
        VectorWriter times = new VectorWriter(micros.type(), micros.size());
        for (int row = 0; row < micros.size(); row++) {
            Temporal time = (Temporal) micros.get(row);
            times.set(row, time == null || nanos.isNull(row) ? time : time.plus(nanos.units(row), ChronoUnit.NANOS));
        }
        return times.build();
    }

    private static Object zoned(List<HeapVector> vectors, int row) {
        return Micros.toInstant(vectors.get(1).units(row))
                .atOffset(ZoneOffset.ofTotalSeconds(60 * (int) vectors.get(2).units(row)));
    }

    /** The stored row for a place of the result; -1 if its value is NULL. */
    private int row(int place) {
        int row = rows == null ? place : rows[place];
        return row < 0 || stored.isNull(row) ? -1 : row;
    }

    private ColumnVector numbers(StoredType type) {
        for (int place = 0; place < size && type.kind() == StoredType.Kind.DECIMAL38; place++) {
            if (row(place) >= 0 && !stored.fitsLong(row(place))) {
                return objects(type.sqlType(), row -> stored.ordered(row, type));
            }
        }
        return longs(type.sqlType());
    }

    private LongVector longs(SqlType type) {
        boolean atOnce = rows == null && stored.layout().width >= Long.BYTES;
        long[] values = atOnce ? stored.words(size) : new long[size];
        boolean[] nulls = null;
        for (int place = 0; place < size && !(atOnce && stored.nulls() == 0); place++) {
            int row = row(place);
            if (row < 0) {
                nulls = nulls == null ? new boolean[size] : nulls;
                nulls[place] = true;
            } else if (!atOnce) {
                values[place] = stored.units(row);
            }
        }
        return new LongVector(type, values, nulls);
    }

    private ObjectVector objects(SqlType type, IntFunction<Object> value) {
        @Nullable Object[] values = new Object[size];
        for (int place = 0; place < size; place++) {
            int row = row(place);
            values[place] = row < 0 ? null : value.apply(row);
        }
        return new ObjectVector(type, values);
    }

    private byte[] bytes(int row) {
        return Arrays.copyOfRange(stored.bytes().array(), stored.start(row), stored.start(row + 1));
    }

    private ObjectVector texts(SqlType type) {
        byte[] bytes = stored.bytes().array();
        int slots = Integer.highestOneBit(Math.max(1, Math.min(REMEMBERED_TEXTS, size)));
        @Nullable String[] texts = new String[slots];
        int[] firstRows = new int[slots];
        return objects(type, row -> {
            int start = stored.start(row);
            int end = stored.start(row + 1);
            int hash = 0;
            for (int at = Math.max(start, end - HASHED_BYTES); at < end; at++) {
                hash = 31 * hash + bytes[at];
            }
            int slot = hash & (slots - 1);
            String text = texts[slot];
            int first = firstRows[slot];
            if (text == null
                    || !Arrays.equals(bytes, start, end, bytes, stored.start(first), stored.start(first + 1))) {
                text = new String(bytes, start, end - start, UTF_8);
                texts[slot] = text;
                firstRows[slot] = row;
            }
            return text;
        });
    }
}
