package dev.firn.persistence.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/** Cells of the vectors of {@link ArrowTypes#schema}, as the Java values that {@link SqlType.Kind} names. */
final class ArrowValues {
    private ArrowValues() {}

    static @Nullable Object read(FieldVector vector, int row, SqlType type) {
        if (vector.isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case NUMBER ->
                vector instanceof BigIntVector whole
                        ? BigDecimal.valueOf(whole.get(row))
                        : decimal((DecimalVector) vector, row);
            case FLOAT -> ((Float8Vector) vector).get(row);
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> new String(((BaseVariableWidthVector) vector).get(row), UTF_8);
            case BOOLEAN -> ((BitVector) vector).get(row) != 0;
            case BINARY -> ((BaseVariableWidthVector) vector).get(row);
            case DATE -> LocalDate.ofEpochDay(((DateDayVector) vector).get(row));
            case TIME ->
                LocalTime.ofNanoOfDay(
                        vector instanceof TimeNanoVector nanos
                                ? nanos.get(row)
                                : ((TimeMicroVector) vector).get(row) * 1000);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(vector, row), ZoneOffset.UTC);
            case TIMESTAMP_LTZ -> instant(vector, row);
            case TIMESTAMP_TZ ->
                instant(vector, row)
                        .atOffset(ZoneOffset.ofTotalSeconds(minutes(vector).get(row) * 60));
        };
    }

    private static IntVector minutes(FieldVector timestamp) {
        return (IntVector) ((StructVector) timestamp).getChild("minutes");
    }

    /** Most fit in the low 64 bits, and then need no BigInteger. */
    private static BigDecimal decimal(DecimalVector vector, int row) {
        ArrowBuf data = vector.getDataBuffer();
        long at = (long) row * DecimalVector.TYPE_WIDTH;
        long low = data.getLong(at);
        return data.getLong(at + Long.BYTES) == low >> 63
                ? BigDecimal.valueOf(low, vector.getScale())
                : vector.getObject(row);
    }

    private static Instant instant(FieldVector vector, int row) {
        if (!(vector instanceof StructVector parts)) {
            return Micros.toInstant(((TimeStampVector) vector).get(row));
        }
        long count = ((TimeStampVector) parts.getChildByOrdinal(0)).get(row);
        return parts.getChild("nanos") instanceof IntVector nanos
                ? Instant.ofEpochSecond(count, nanos.get(row))
                : Micros.toInstant(count);
    }

    /** Cells that are never written are NULL. A vector of microseconds must not be given a finer time. */
    static void write(FieldVector vector, int row, Object value, SqlType type) {
        switch (type.kind()) {
            case NUMBER -> {
                BigDecimal number = ((BigDecimal) value).setScale(type.scale(), RoundingMode.HALF_UP);
                if (vector instanceof BigIntVector whole) {
                    whole.setSafe(row, number.longValueExact());
                } else {
                    ((DecimalVector) vector).setSafe(row, number);
                }
            }
            case FLOAT -> ((Float8Vector) vector).setSafe(row, ((Number) value).doubleValue());
            case NULL, TEXT, VARIANT, OBJECT, ARRAY ->
                ((BaseVariableWidthVector) vector).setSafe(row, value.toString().getBytes(UTF_8));
            case BOOLEAN -> ((BitVector) vector).setSafe(row, (Boolean) value ? 1 : 0);
            case BINARY -> ((BaseVariableWidthVector) vector).setSafe(row, (byte[]) value);
            case DATE -> ((DateDayVector) vector).setSafe(row, Math.toIntExact(((LocalDate) value).toEpochDay()));
            case TIME -> {
                if (vector instanceof TimeNanoVector nanos) {
                    nanos.setSafe(row, ((LocalTime) value).toNanoOfDay());
                } else {
                    ((TimeMicroVector) vector).setSafe(row, ((LocalTime) value).toNanoOfDay() / 1000);
                }
            }
            case TIMESTAMP_NTZ -> write(vector, row, ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case TIMESTAMP_LTZ -> write(vector, row, (Instant) value);
            case TIMESTAMP_TZ -> {
                OffsetDateTime zoned = (OffsetDateTime) value;
                write(vector, row, zoned.toInstant());
                minutes(vector).setSafe(row, zoned.getOffset().getTotalSeconds() / 60);
            }
        }
    }

    private static void write(FieldVector vector, int row, Instant instant) {
        if (!(vector instanceof StructVector parts)) {
            ((TimeStampVector) vector).setSafe(row, Micros.of(instant));
            return;
        }
        parts.setIndexDefined(row);
        TimeStampVector count = (TimeStampVector) parts.getChildByOrdinal(0);
        if (parts.getChild("nanos") instanceof IntVector nanos) {
            count.setSafe(row, instant.getEpochSecond());
            nanos.setSafe(row, instant.getNano());
        } else {
            count.setSafe(row, Micros.of(instant));
        }
    }
}
