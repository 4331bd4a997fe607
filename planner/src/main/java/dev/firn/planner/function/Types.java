package dev.firn.planner.function;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.List;

/** Type names, and the type in which several values meet. */
public final class Types {
    /** What text becomes when it meets a NUMBER. */
    static final SqlType TEXT_AS_NUMBER = SqlType.number(18, 5);

    private static final int LONGEST_DECLARED_TEXT = 134_217_728;

    /** Of two kinds in one list, the earlier gives way to the later. */
    private static final List<List<Kind>> PRECEDENCE = List.of(
            List.of(Kind.TEXT, Kind.NUMBER, Kind.FLOAT, Kind.BOOLEAN),
            List.of(Kind.VARIANT, Kind.TEXT, Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP_LTZ, Kind.TIMESTAMP_TZ),
            List.of(Kind.VARIANT, Kind.TEXT, Kind.TIME),
            List.of(Kind.NUMBER, Kind.FLOAT, Kind.BOOLEAN, Kind.OBJECT, Kind.VARIANT),
            List.of(Kind.ARRAY, Kind.VARIANT));

    private Types() {}

    /** The type for an upper-case name with single blanks, such as {@code DOUBLE PRECISION}, and the numbers after it. */
    public static SqlType named(String name, List<Integer> parameters) {
        SqlType type = switch (name) {
            case "NUMBER", "DECIMAL", "DEC", "NUMERIC", "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT" ->
                SqlType.INTEGER;
            case "FLOAT", "FLOAT4", "FLOAT8", "DOUBLE", "DOUBLE PRECISION", "REAL" -> SqlType.FLOAT;
            case "VARCHAR",
                    "STRING",
                    "TEXT",
                    "VARCHAR2",
                    "NVARCHAR",
                    "NVARCHAR2",
                    "CHAR VARYING",
                    "CHARACTER VARYING",
                    "NCHAR VARYING" -> SqlType.TEXT;
            case "CHAR", "CHARACTER", "NCHAR" -> SqlType.text(1);
            case "BINARY", "VARBINARY" -> SqlType.BINARY;
            case "BOOLEAN", "BOOL" -> SqlType.BOOLEAN;
            case "DATE" -> SqlType.DATE;
            case "TIME" -> SqlType.TIME;
            case "TIMESTAMP", "DATETIME", "TIMESTAMP_NTZ", "TIMESTAMPNTZ", "TIMESTAMP WITHOUT TIME ZONE" ->
                SqlType.TIMESTAMP_NTZ;
            case "TIMESTAMP_LTZ", "TIMESTAMPLTZ", "TIMESTAMP WITH LOCAL TIME ZONE" -> SqlType.TIMESTAMP_LTZ;
            case "TIMESTAMP_TZ", "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" -> SqlType.TIMESTAMP_TZ;
            case "VARIANT" -> SqlType.VARIANT;
            case "OBJECT" -> SqlType.OBJECT;
            case "ARRAY" -> SqlType.ARRAY;
            default -> throw new SqlException(ErrorCode.UNSUPPORTED, "Unsupported data type '" + name + "'.");
        };
        return parameters.isEmpty() ? type : sized(name, type, parameters);
    }

    private static SqlType sized(String name, SqlType type, List<Integer> parameters) {
        int size = parameters.get(0);
        if (parameters.size() > (type.is(Kind.NUMBER) ? 2 : 1)) {
            throw new SqlException(ErrorCode.INVALID_STATEMENT, "Type " + name + " has too many parameters.");
        }
        return switch (type.kind()) {
            case NUMBER ->
                SqlType.number(
                        within(name, "precision", size, 1, SqlType.MAX_DIGITS),
                        within(
                                name,
                                "scale",
                                parameters.size() == 1 ? 0 : parameters.get(1),
                                0,
                                Math.min(size, SqlType.MAX_DIGITS - 1)));
            case TEXT, BINARY -> new SqlType(type.kind(), within(name, "length", size, 1, LONGEST_DECLARED_TEXT), 0);
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                new SqlType(type.kind(), within(name, "precision", size, 0, 9), 0);
            case FLOAT -> type;
            default -> throw new SqlException(ErrorCode.INVALID_STATEMENT, "Type " + name + " takes no parameters.");
        };
    }

    private static int within(String type, String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "Invalid " + what + " " + value + " for " + type + ": it must be from " + least + " to " + most
                            + ".");
        }
        return value;
    }

    /** The type of a column of a set operation or of VALUES. It is NULL only if all are. */
    public static SqlType common(List<SqlType> types) {
        return types.stream().reduce(SqlType.NULL, Types::common);
    }

    private static SqlType common(SqlType left, SqlType right) {
        if (left.is(Kind.NULL) || right.is(Kind.NULL)) {
            return left.is(Kind.NULL) ? right : left;
        }
        if (left.kind() == right.kind()) {
            return left.is(Kind.NUMBER)
                    ? number(Math.max(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()))
                    : left.precision() >= right.precision() ? left : right;
        }
        for (List<Kind> order : PRECEDENCE) {
            if (order.contains(left.kind()) && order.contains(right.kind())) {
                SqlType winner = order.indexOf(left.kind()) > order.indexOf(right.kind()) ? left : right;
                return widened(winner);
            }
        }
        throw new SqlException(
                ErrorCode.TYPE_MISMATCH,
                "Can not convert " + right + " into " + left + ". Cast one of the values to the type of the other.");
    }

    /** With room for what a value of another kind may bring. */
    private static SqlType widened(SqlType type) {
        if (type.is(Kind.NUMBER)) {
            return common(type, TEXT_AS_NUMBER);
        }
        return type.is(Kind.TEXT)
                ? SqlType.TEXT
                : isTemporal(type) && !type.is(Kind.DATE) ? new SqlType(type.kind(), 9, 0) : type;
    }

    /** The type with the greatest precision or length, for a value that may grow with each iteration. */
    public static SqlType widest(SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> SqlType.number(SqlType.MAX_DIGITS, type.scale());
            case TEXT -> SqlType.TEXT;
            default -> type;
        };
    }

    /** The type that a table gives a column of this type: a bare NULL becomes text. */
    public static SqlType storable(SqlType type) {
        return type.is(Kind.NULL) ? SqlType.TEXT : type;
    }

    /** A NUMBER with so many digits before and after the point, or as many as fit. */
    public static SqlType number(int wholeDigits, int scale) {
        return SqlType.number(Math.max(1, Math.min(SqlType.MAX_DIGITS, wholeDigits + scale)), scale);
    }

    public static int wholeDigits(SqlType number) {
        return number.precision() - number.scale();
    }

    /** Whether it is a date, a time or a timestamp. */
    public static boolean isTemporal(SqlType type) {
        return type.is(Kind.DATE) || type.is(Kind.TIME) || type.holdsTimestamp();
    }
}
