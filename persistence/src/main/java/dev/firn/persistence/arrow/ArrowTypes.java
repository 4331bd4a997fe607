package dev.firn.persistence.arrow;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Types;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow form of each SQL type, which does not depend on the executor's width, and the SQL type of each Arrow form. */
public final class ArrowTypes {
    /** The key of a field's metadata that holds its SQL type. */
    private static final String SQL_TYPE = "firn.type";

    private static final int LONG_DIGITS = 18;
    private static final ArrowType INSTANT = new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");

    private ArrowTypes() {}

    public static Schema schema(List<Field> columns) {
        return new Schema(Lists.map(columns, ArrowTypes::field));
    }

    private static org.apache.arrow.vector.types.pojo.Field field(Field column) {
        SqlType type = Types.storable(column.type());
        return new org.apache.arrow.vector.types.pojo.Field(
                column.name(),
                new FieldType(true, arrow(type), null, Map.of(SQL_TYPE, type.toString())),
                type.is(SqlType.Kind.TIMESTAMP_TZ) ? zonedParts() : List.of());
    }

    private static List<org.apache.arrow.vector.types.pojo.Field> zonedParts() {
        return List.of(
                org.apache.arrow.vector.types.pojo.Field.nullable("utc", INSTANT),
                org.apache.arrow.vector.types.pojo.Field.nullable("minutes", new ArrowType.Int(32, true)));
    }

    private static ArrowType arrow(SqlType type) {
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
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
            case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case TIMESTAMP_LTZ -> INSTANT;
            case TIMESTAMP_TZ -> ArrowType.Struct.INSTANCE;
        };
    }

    private static boolean isLong(SqlType number) {
        return number.scale() == 0 && number.precision() <= LONG_DIGITS;
    }

    /** The executor's type whose buffers are those of {@link #schema}. */
    static String physical(SqlType type) {
        return type.is(SqlType.Kind.NUMBER) && !isLong(type)
                ? "DECIMAL(" + SqlType.MAX_DIGITS + "," + type.scale() + ")"
                : Width.WIDE.physical(type);
    }

    /** The columns that a caller's batches are read as. Lists, maps and other structs are text that holds JSON. */
    public static List<Field> columns(Schema schema) {
        List<Field> columns = new ArrayList<>();
        for (var field : schema.getFields()) {
            columns.add(Field.of(columns.size() + 1, field.getName(), sqlType(field)));
        }
        return columns;
    }

    static boolean isNested(org.apache.arrow.vector.types.pojo.Field field) {
        return field.getType().isComplex() && !field.getChildren().equals(zonedParts());
    }

    private static SqlType sqlType(org.apache.arrow.vector.types.pojo.Field field) {
        ArrowType type = field.getType();
        if (field.getDictionary() != null) {
            throw refused(field, "is dictionary-encoded. Decode it first.");
        }
        if (type instanceof ArrowType.Decimal decimal) {
            if (decimal.getBitWidth() != 128 || decimal.getScale() < 0 || decimal.getScale() >= SqlType.MAX_DIGITS) {
                throw refused(field, "is " + type + ". Send a decimal of 128 bits, with a scale from 0 to 37.");
            }
            return SqlType.number(decimal.getPrecision(), decimal.getScale());
        }
        return switch (type.getTypeID()) {
            case Null -> SqlType.NULL;
            case Int -> SqlType.number(((ArrowType.Int) type).getBitWidth() == 64 ? 20 : 10, 0);
            case FloatingPoint -> {
                if (((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.HALF) {
                    throw refused(field, "holds floats of 16 bits. Send 32 or 64.");
                }
                yield SqlType.FLOAT;
            }
            case Utf8, LargeUtf8, Utf8View, List, LargeList, FixedSizeList, Map -> SqlType.TEXT;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> SqlType.BINARY;
            case Bool -> SqlType.BOOLEAN;
            case Date -> SqlType.DATE;
            case Time -> SqlType.TIME;
            case Timestamp ->
                ((ArrowType.Timestamp) type).getTimezone() == null ? SqlType.TIMESTAMP_NTZ : SqlType.TIMESTAMP_LTZ;
            case Struct -> isNested(field) ? SqlType.TEXT : SqlType.TIMESTAMP_TZ;
            default -> throw refused(field, "is " + type + ", which no SQL type holds.");
        };
    }

    private static SqlException refused(org.apache.arrow.vector.types.pojo.Field field, String why) {
        return new SqlException(ErrorCode.TYPE_MISMATCH, "The Arrow column '" + field.getName() + "' " + why);
    }
}
