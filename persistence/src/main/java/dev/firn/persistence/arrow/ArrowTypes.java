package dev.firn.persistence.arrow;

import dev.firn.planner.function.Types;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow form of each SQL type, which depends on nothing but the {@link TimeUnit} chosen for times. */
public final class ArrowTypes {
    /** The key of a field's metadata that holds its SQL type. */
    private static final String SQL_TYPE = "firn.type";

    private static final int LONG_DIGITS = 18;
    private static final ArrowType INT32 = new ArrowType.Int(32, true);

    private ArrowTypes() {}

    /** Nanoseconds in 64 bits span too few years, so with that unit a timestamp is a struct. */
    public static Schema schema(List<Field> columns, TimeUnit unit) {
        return new Schema(Lists.map(columns, column -> field(column, unit)));
    }

    private static org.apache.arrow.vector.types.pojo.Field field(Field column, TimeUnit unit) {
        SqlType type = Types.storable(column.type());
        List<org.apache.arrow.vector.types.pojo.Field> parts = parts(type, unit);
        return new org.apache.arrow.vector.types.pojo.Field(
                column.name(),
                new FieldType(
                        true,
                        parts.isEmpty() ? arrow(type, unit) : ArrowType.Struct.INSTANCE,
                        null,
                        Map.of(SQL_TYPE, type.toString())),
                parts);
    }

    /** The members of a timestamp that is a struct; otherwise none. */
    static List<org.apache.arrow.vector.types.pojo.Field> parts(SqlType type, TimeUnit unit) {
        boolean offset = type.is(SqlType.Kind.TIMESTAMP_TZ);
        Map<String, ArrowType> parts = new LinkedHashMap<>();
        if (type.holdsTimestamp() && unit == TimeUnit.NANOSECOND) {
            parts.put("seconds", timestamp(type, TimeUnit.SECOND));
            parts.put("nanos", INT32);
        } else if (offset) {
            parts.put("utc", timestamp(type, unit));
        }
        if (offset) {
            parts.put("minutes", INT32);
        }
        return Lists.map(
                parts.entrySet(),
                part -> org.apache.arrow.vector.types.pojo.Field.nullable(part.getKey(), part.getValue()));
    }

    private static ArrowType timestamp(SqlType type, TimeUnit unit) {
        return new ArrowType.Timestamp(unit, type.is(SqlType.Kind.TIMESTAMP_NTZ) ? null : "UTC");
    }

    private static ArrowType arrow(SqlType type, TimeUnit unit) {
        return switch (type.kind()) {
            case NUMBER ->
                isLong(type)
                        ? new ArrowType.Int(64, true)
                        : new ArrowType.Decimal(SqlType.MAX_DIGITS, type.scale(), 128);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> ArrowType.Utf8.INSTANCE;
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(unit, 64);
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> timestamp(type, unit);
        };
    }

    private static boolean isLong(SqlType number) {
        return number.scale() == 0 && number.precision() <= LONG_DIGITS;
    }

    static TimeUnit unitOf(Width width) {
        return width.hasNanos() ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    }

    /** SQL that converts a value so that DuckDB exports it in the layout of {@link #schema}. */
    static String exported(String value, SqlType type, Width width) {
        if (!type.holdsTimeOfDay() || !width.hasNanos()) {
            boolean decimal = type.is(SqlType.Kind.NUMBER) && !isLong(type);
            return "CAST(" + value + " AS "
                    + (decimal ? "DECIMAL(" + SqlType.MAX_DIGITS + "," + type.scale() + ")" : Width.WIDE.physical(type))
                    + ")";
        }
        boolean offset = type.is(SqlType.Kind.TIMESTAMP_TZ);
        String micros = Nanos.epochMicros(offset ? "struct_extract(" + value + ", 'utc')" : value, width);
        String nanos = Nanos.nanos(value, type, width);
        if (type.is(SqlType.Kind.TIME)) {
            return "(" + micros + " * 1000 + " + nanos + ")";
        }
        String fraction = "(" + micros + " % 1000000 + 1000000) % 1000000";
        return "CASE WHEN " + value + " IS NOT NULL THEN {'seconds': (" + micros + " - " + fraction
                + ") // 1000000, 'nanos': CAST("
                + fraction + " * 1000 + " + nanos + " AS INTEGER)"
                + (offset ? ", 'minutes': struct_extract(" + value + ", 'minutes')" : "") + "} END";
    }
}
