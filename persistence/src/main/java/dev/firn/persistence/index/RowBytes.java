package dev.firn.persistence.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.Units;
import dev.firn.planner.vector.VectorWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The covered fields of a row, as an entry's value. Each is NULL, an integer of {@link Units}, or bytes after their length. */
final class RowBytes {
    private static final int NULL = 0;
    private static final int BYTES = 1;

    private final byte[] bytes;
    private int at;

    private RowBytes(byte[] bytes) {
        this.bytes = bytes;
    }

    static void put(ByteSink value, ColumnVector[] fields, int row) {
        for (ColumnVector field : fields) {
            if (field.isNull(row)) {
                value.put(NULL);
            } else if (field instanceof LongVector longs) {
                value.putInteger(longs.units(row));
            } else {
                Object object = requireNonNull(field.get(row));
                byte[] content = object instanceof byte[] binary
                        ? binary
                        : object.toString().getBytes(UTF_8);
                value.put(BYTES);
                value.putInteger(content.length);
                value.put(content, 0, content.length);
            }
        }
    }

    /** Reads so many rows that lie end to end, and gives a vector for each wanted field. */
    static Map<IndexedField, ColumnVector> read(
            ByteSink values, int rows, List<IndexedField> covered, List<IndexedField> wanted) {
        @Nullable VectorWriter[] writers = new VectorWriter[covered.size()];
        Arrays.setAll(
                writers,
                i -> wanted.contains(covered.get(i))
                        ? new VectorWriter(covered.get(i).type(), rows)
                        : null);
        RowBytes reader = new RowBytes(values.array());
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < writers.length; i++) {
                reader.next(writers[i], covered.get(i).type(), row);
            }
        }
        Map<IndexedField, ColumnVector> vectors = new HashMap<>();
        for (int i = 0; i < writers.length; i++) {
            VectorWriter writer = writers[i];
            if (writer != null) {
                vectors.put(covered.get(i), writer.build());
            }
        }
        return vectors;
    }

    private void next(@Nullable VectorWriter into, SqlType type, int row) {
        if (bytes[at] == NULL) {
            at++;
        } else if (bytes[at] == BYTES) {
            at++;
            int length = (int) integer();
            if (into != null) {
                into.set(row, object(type, length));
            }
            at += length;
        } else {
            long units = integer();
            if (into != null) {
                into.setUnits(row, units);
            }
        }
    }

    private long integer() {
        int header = (bytes[at++] & 0xFF) - ByteSink.ZERO;
        long value = header < 0 ? -1 : 0;
        for (int left = header < 0 ? ~header : header; left > 0; left--) {
            value = value << 8 | (bytes[at++] & 0xFF);
        }
        return value;
    }

    private Object object(SqlType type, int length) {
        if (type.is(SqlType.Kind.BINARY)) {
            return Arrays.copyOfRange(bytes, at, at + length);
        }
        String text = new String(bytes, at, length, UTF_8);
        return switch (type.kind()) {
            case NUMBER -> new BigDecimal(text);
            case FLOAT -> Double.valueOf(text);
            case BOOLEAN -> Boolean.valueOf(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP_NTZ -> LocalDateTime.parse(text);
            case TIMESTAMP_LTZ -> Instant.parse(text);
            case TIMESTAMP_TZ -> OffsetDateTime.parse(text);
            default -> text;
        };
    }
}
