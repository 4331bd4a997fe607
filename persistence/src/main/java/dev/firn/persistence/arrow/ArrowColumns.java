package dev.firn.persistence.arrow;

import com.google.common.base.Utf8;
import dev.firn.persistence.foreign.ForeignScalar;
import dev.firn.persistence.foreign.ForeignType;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Maps Arrow types to the types that Firn reads them as. */
final class ArrowColumns {
    private static final List<SqlType> TIMESTAMPS =
            List.of(SqlType.TIMESTAMP_NTZ, SqlType.TIMESTAMP_LTZ, SqlType.TIMESTAMP_TZ);

    private ArrowColumns() {}

    /** Lists, maps and structs become VARIANTs, except the structs that {@link ArrowTypes} uses for timestamps. */
    static ForeignType typeOf(Field field) {
        if (field.getDictionary() != null) {
            throw refused(field, "is dictionary-encoded. Decode it first.");
        }
        ArrowType type = field.getType();
        List<Field> parts = field.getChildren();
        return switch (type.getTypeID()) {
            case Null -> ForeignScalar.cast(SqlType.NULL);
            case Int -> ForeignScalar.cast(SqlType.number(((ArrowType.Int) type).getBitWidth() == 64 ? 20 : 10, 0));
            case Decimal -> decimal(field, (ArrowType.Decimal) type);
            case FloatingPoint -> {
                if (((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.HALF) {
                    throw refused(field, "holds floats of 16 bits. Send 32 or 64.");
                }
                yield ForeignScalar.cast(SqlType.FLOAT);
            }
            case Utf8, LargeUtf8, Utf8View -> ForeignScalar.cast(SqlType.TEXT);
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> ForeignScalar.cast(SqlType.BINARY);
            case Bool -> ForeignScalar.cast(SqlType.BOOLEAN);
            case Date -> ForeignScalar.named("DATE");
            case Time ->
                countsNanos(type)
                        ? ForeignScalar.nanosOfDay("$0").outside("$0 < 0 OR $0 >= 86400000000000")
                        : ForeignScalar.named("TIME");
            case Timestamp -> {
                SqlType held = ((ArrowType.Timestamp) type).getTimezone() == null
                        ? SqlType.TIMESTAMP_NTZ
                        : SqlType.TIMESTAMP_LTZ;
                yield countsNanos(type)
                        ? ForeignScalar.epochNanos("$0", held)
                        : ForeignScalar.cast(held).withinYears("$0");
            }
            case List, LargeList, FixedSizeList -> new ForeignType.ListOf(typeOf(parts.get(0)));
            case Map ->
                new ForeignType.MapOf(
                        typeOf(parts.get(0).getChildren().get(0)),
                        typeOf(parts.get(0).getChildren().get(1)));
            case Struct -> struct(parts);
            default -> throw refused(field, "is " + type + ", which no SQL type holds.");
        };
    }

    private static ForeignType decimal(Field field, ArrowType.Decimal type) {
        if (type.getBitWidth() != 128 || type.getScale() < 0 || type.getScale() >= SqlType.MAX_DIGITS) {
            throw refused(field, "is " + type + ". Send a decimal of 128 bits, with a scale from 0 to 37.");
        }
        return ForeignScalar.cast(SqlType.number(type.getPrecision(), type.getScale()));
    }

    private static ForeignType struct(List<Field> parts) {
        String first = "struct_extract_at($0, 1)";
        String last = "struct_extract_at($0, " + parts.size() + ")";
        if (parts.equals(ArrowTypes.parts(SqlType.TIMESTAMP_TZ, TimeUnit.MICROSECOND))) {
            return ForeignScalar.of(
                            SqlType.TIMESTAMP_LTZ,
                            raw -> TimeTemplate.cutting("READ", first, null, SqlType.TIMESTAMP_LTZ, raw))
                    .withinYears(first)
                    .atOffset(last);
        }
        for (SqlType type : TIMESTAMPS) {
            if (parts.equals(ArrowTypes.parts(type, TimeUnit.NANOSECOND))) {
                boolean offset = type.is(SqlType.Kind.TIMESTAMP_TZ);
                ForeignScalar time = ForeignScalar.fromCount(
                                offset ? SqlType.TIMESTAMP_LTZ : type,
                                "CAST(" + first + " AS TIMESTAMP) + to_microseconds(%s)",
                                "CAST(struct_extract_at($0, 2) AS BIGINT)")
                        .withinYears(first);
                return offset ? time.atOffset(last) : time;
            }
        }
        return new ForeignType.StructOf(Lists.map(parts, Field::getName), Lists.map(parts, ArrowColumns::typeOf));
    }

    /**
     * The field as DuckDB is shown it, over the same buffers: under a name of Firn's own, without metadata, without the zone of
     * an instant, which would only slow its cast, and with nanoseconds as plain numbers.
     */
    static Field plain(Field field, int place) {
        ArrowType type = field.getType();
        if (countsNanos(type)) {
            type = new ArrowType.Int(64, true);
        } else if (type instanceof ArrowType.Timestamp time) {
            type = new ArrowType.Timestamp(time.getUnit(), null);
        }
        List<Field> parts = field.getChildren();
        return new Field(
                Sql.field(place),
                new FieldType(field.isNullable(), type, null),
                Lists.generate(parts.size(), i -> plain(parts.get(i), i + 1)));
    }

    private static boolean countsNanos(ArrowType type) {
        return (type instanceof ArrowType.Time time && time.getUnit() == TimeUnit.NANOSECOND)
                || (type instanceof ArrowType.Timestamp stamp && stamp.getUnit() == TimeUnit.NANOSECOND);
    }

    private static SqlException refused(Field field, String why) {
        return new SqlException(ErrorCode.TYPE_MISMATCH, "The Arrow column '" + field.getName() + "' " + why);
    }
}
