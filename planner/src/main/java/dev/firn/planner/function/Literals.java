package dev.firn.planner.function;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Binaries;
import dev.firn.planner.function.value.DateTimeValue;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Constants as they are written. For DATE '...' and the like, cast the text. */
public final class Literals {
    private Literals() {}

    /** Digits with an optional sign, point and exponent. It is a FLOAT only if no NUMBER holds it. */
    public static Expr.Literal number(String text) {
        return number(Numbers.parse(text));
    }

    public static Expr.Literal number(long value) {
        return number(BigDecimal.valueOf(value));
    }

    private static Expr.Literal number(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        int scale = Math.max(0, stripped.scale());
        int precision = Math.max(1, stripped.precision() - stripped.scale()) + scale;
        return precision > SqlType.MAX_DIGITS
                ? new Expr.Literal(Double.parseDouble(value.toString()), SqlType.FLOAT)
                : new Expr.Literal(stripped.setScale(scale), SqlType.number(precision, scale));
    }

    /** Text whose escapes are already resolved. */
    public static Expr.Literal text(String value) {
        if (!Values.isWellFormed(value)) {
            throw Values.invalid(
                    "The text " + Values.quote(value) + " holds half a surrogate pair, which is no character");
        }
        return new Expr.Literal(value, SqlType.text(Math.max(1, value.codePointCount(0, value.length()))));
    }

    /** The digits of {@code X'...'}. */
    public static Expr.Literal binary(String hex) {
        return of(Binaries.decode(hex, "HEX"));
    }

    /** A Java value, such as a bound parameter, with the type that suits it. */
    public static Expr.Literal of(@Nullable Object value) {
        if (value == null) {
            return Expr.Literal.nullOf(SqlType.NULL);
        }
        if (value instanceof String text) {
            return text(text);
        }
        if (value instanceof Double || value instanceof Float) {
            return new Expr.Literal(((Number) value).doubleValue(), SqlType.FLOAT);
        }
        if (value instanceof Number number) {
            return number(number.toString());
        }
        if (value instanceof Boolean || value instanceof byte[]) {
            return new Expr.Literal(value, value instanceof Boolean ? SqlType.BOOLEAN : SqlType.BINARY);
        }
        SqlType type = timeType(value);
        return new Expr.Literal(DateTimeValue.of(value, Settings.DEFAULT).as(type, Settings.DEFAULT), type);
    }

    private static SqlType timeType(Object value) {
        SqlType type = Map.of(
                        LocalDate.class,
                        SqlType.DATE,
                        LocalTime.class,
                        SqlType.TIME,
                        LocalDateTime.class,
                        SqlType.TIMESTAMP_NTZ,
                        Instant.class,
                        SqlType.TIMESTAMP_LTZ,
                        OffsetDateTime.class,
                        SqlType.TIMESTAMP_TZ)
                .get(value.getClass());
        if (type == null) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    "No SQL type holds a " + value.getClass().getName() + ".");
        }
        return type;
    }

    /** The text of an expression, if it is a text constant. */
    public static Optional<String> textOf(Expr expr) {
        return expr instanceof Expr.Literal literal && expr.type().is(Kind.TEXT)
                ? Optional.ofNullable((String) literal.value())
                : Optional.empty();
    }

    /** The value of an expression, if it is a NUMBER constant. */
    public static Optional<BigDecimal> numberOf(Expr expr) {
        return expr instanceof Expr.Literal literal && literal.value() instanceof BigDecimal number
                ? Optional.of(number)
                : Optional.empty();
    }

    public static boolean isNull(Expr expr) {
        return expr instanceof Expr.Literal literal && literal.value() == null;
    }
}
