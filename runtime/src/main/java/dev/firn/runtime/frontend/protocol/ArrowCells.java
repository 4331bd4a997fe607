package dev.firn.runtime.frontend.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Rows as one Arrow stream in Snowflake's layout, which holds numbers and times as scaled integers. */
final class ArrowCells {
    private static final ArrowType INT32 = MinorType.INT.getType();
    private static final ArrowType INT64 = MinorType.BIGINT.getType();

    /** The greatest scales at which a value still fits one integer. Past them, seconds and nanoseconds go apart. */
    private static final int INT32_TIME_SCALE = 4;

    private static final int WHOLE_TIMESTAMP_SCALE = 7;
    private static final int WHOLE_ZONED_SCALE = 3;

    private static final int DOUBLE_DIGITS = 15;

    private ArrowCells() {}

    /** @param decimals whether a fraction that may have more digits than a double is always a decimal */
    static void write(List<Field> columns, List<List<@Nullable Object>> rows, boolean decimals, OutputStream out)
            throws IOException {
        Schema schema = new Schema(IntStream.range(0, columns.size())
                .mapToObj(i -> layout(columns.get(i), rows, i, decimals))
                .toList());
        try (BufferAllocator memory = new RootAllocator();
                VectorSchemaRoot batch = VectorSchemaRoot.create(schema, memory);
                ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, out)) {
            for (int column = 0; column < columns.size(); column++) {
                FieldVector vector = batch.getVector(column);
                vector.setInitialCapacity(rows.size());
                vector.allocateNew();
                for (int row = 0; row < rows.size(); row++) {
                    Object value = rows.get(row).get(column);
                    if (value != null) {
                        set(vector, row, value, columns.get(column).type());
                    }
                }
            }
            batch.setRowCount(rows.size());
            writer.writeBatch();
        }
    }

    private static org.apache.arrow.vector.types.pojo.Field layout(
            Field column, List<List<@Nullable Object>> rows, int index, boolean decimals) {
        SqlType type = column.type();
        int scale = RowTypes.scale(type);
        List<String> parts = parts(type);
        ArrowType physical = switch (type.kind()) {
            case NUMBER ->
                !(decimals && scale > 0 && type.precision() > DOUBLE_DIGITS)
                                && rows.stream().allMatch(row -> fitsLong(row.get(index), type))
                        ? INT64
                        : new ArrowType.Decimal(SqlType.MAX_DIGITS, scale, 128);
            case FLOAT -> MinorType.FLOAT8.getType();
            case BOOLEAN -> MinorType.BIT.getType();
            case BINARY -> MinorType.VARBINARY.getType();
            case DATE -> MinorType.DATEDAY.getType();
            case TIME -> scale <= INT32_TIME_SCALE ? INT32 : INT64;
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> parts.isEmpty() ? INT64 : ArrowType.Struct.INSTANCE;
            case TEXT, NULL, VARIANT, OBJECT, ARRAY -> MinorType.VARCHAR.getType();
        };
        Map<String, String> metadata = Map.of(
                "logicalType", RowTypes.name(type).toUpperCase(Locale.ROOT),
                "precision", Integer.toString(RowTypes.precision(type)),
                "scale", Integer.toString(scale),
                "byteLength", parts.contains("fraction") ? "16" : "8");
        return field(
                column.name(),
                physical,
                metadata,
                Lists.map(parts, part -> field(part, part.equals("epoch") ? INT64 : INT32, metadata, List.of())));
    }

    private static org.apache.arrow.vector.types.pojo.Field field(
            String name,
            ArrowType type,
            Map<String, String> metadata,
            List<org.apache.arrow.vector.types.pojo.Field> children) {
        return new org.apache.arrow.vector.types.pojo.Field(name, new FieldType(true, type, null, metadata), children);
    }

    private static List<String> parts(SqlType type) {
        if (type.is(Kind.TIMESTAMP_TZ)) {
            return type.precision() <= WHOLE_ZONED_SCALE
                    ? List.of("epoch", "timezone")
                    : List.of("epoch", "fraction", "timezone");
        }
        return type.holdsTimestamp() && type.precision() > WHOLE_TIMESTAMP_SCALE
                ? List.of("epoch", "fraction")
                : List.of();
    }

    private static boolean fitsLong(@Nullable Object number, SqlType type) {
        return number == null || scaled(number, type).unscaledValue().bitLength() < Long.SIZE;
    }

    private static BigDecimal scaled(Object value, SqlType type) {
        return value instanceof BigDecimal number
                ? number.setScale(type.scale(), RoundingMode.HALF_UP)
                : Epochs.seconds(value, type.precision());
    }

    private static void set(FieldVector vector, int row, Object value, SqlType type) {
        if (vector instanceof BaseIntVector integers) {
            integers.setWithPossibleTruncate(
                    row, scaled(value, type).unscaledValue().longValueExact());
        } else if (vector instanceof VarCharVector texts) {
            texts.setSafe(row, value.toString().getBytes(UTF_8));
        } else if (vector instanceof Float8Vector floats) {
            floats.setSafe(row, (Double) value);
        } else if (vector instanceof DecimalVector decimals) {
            decimals.setSafe(row, scaled(value, type));
        } else if (vector instanceof BitVector bits) {
            bits.setSafe(row, (Boolean) value ? 1 : 0);
        } else if (vector instanceof VarBinaryVector binaries) {
            binaries.setSafe(row, (byte[]) value);
        } else if (vector instanceof DateDayVector days) {
            days.setSafe(row, (int) ((LocalDate) value).toEpochDay());
        } else {
            setParts((StructVector) vector, row, value, type);
        }
    }

    private static void setParts(StructVector parts, int row, Object value, SqlType type) {
        parts.setIndexDefined(row);
        if (parts.getChild("fraction") instanceof BaseIntVector fractions) {
            Instant instant = Epochs.instant(value);
            ((BaseIntVector) parts.getChild("epoch")).setWithPossibleTruncate(row, instant.getEpochSecond());
            fractions.setWithPossibleTruncate(row, instant.getNano());
        } else {
            set(parts.getChild("epoch"), row, value, type);
        }
        if (parts.getChild("timezone") instanceof BaseIntVector offsets) {
            offsets.setWithPossibleTruncate(row, Epochs.offset(value));
        }
    }
}
