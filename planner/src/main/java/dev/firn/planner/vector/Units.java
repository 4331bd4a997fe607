package dev.firn.planner.vector;

import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.stream.LongStream;

/**
 * Values as longs: a NUMBER without its point, a FLOAT's bits, 1 or 0 for a BOOLEAN, a DATE's days since 1970, and the
 * microseconds of a time.
 */
public final class Units {
    /** The most digits that every long can have. */
    public static final int DIGITS = 18;

    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(DIGITS + 1).toArray();

    private Units() {}

    public static boolean exist(SqlType type) {
        return switch (type.kind()) {
            case NUMBER, FLOAT, BOOLEAN, DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> true;
            default -> false;
        };
    }

    /** Ten to a power of up to {@link #DIGITS}. */
    public static long power(int exponent) {
        return POWERS[exponent];
    }

    /** Whether a NUMBER's units have at most so many digits. */
    public static boolean fit(long units, int digits) {
        return digits > DIGITS || (-POWERS[digits] < units && units < POWERS[digits]);
    }

    public static Object value(long units, SqlType type) {
        return switch (type.kind()) {
            case FLOAT -> Double.longBitsToDouble(units);
            case BOOLEAN -> units != 0;
            case DATE -> LocalDate.ofEpochDay(units);
            case TIME -> LocalTime.ofNanoOfDay(units * Nanos.PER_MICRO);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(Micros.toInstant(units), ZoneOffset.UTC);
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> Micros.toInstant(units);
            default -> BigDecimal.valueOf(units, type.scale());
        };
    }

    /** Whether the units of a value, which has its type's scale, lose nothing of it. */
    static boolean hold(Object value) {
        return value instanceof BigDecimal number
                ? number.precision() <= DIGITS || number.unscaledValue().bitLength() < Long.SIZE
                : Nanos.of(value) == 0;
    }

    /** Digits beyond microseconds are left out, and a zoned timestamp gives its instant. It fails on an overflow. */
    public static long of(Object value) {
        if (value instanceof BigDecimal number) {
            return number.scaleByPowerOfTen(number.scale()).longValueExact();
        } else if (value instanceof Double real) {
            return Double.doubleToRawLongBits(real);
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof LocalDate date) {
            return Math.toIntExact(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / Nanos.PER_MICRO;
        }
        Instant instant = value instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : Instant.from((TemporalAccessor) value);
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond(), Micros.PER_SECOND), instant.getNano() / Nanos.PER_MICRO);
    }
}
