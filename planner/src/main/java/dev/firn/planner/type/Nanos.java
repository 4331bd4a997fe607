package dev.firn.planner.type;

import java.math.BigInteger;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * Times in a {@link Width} with nanoseconds. DuckDB has no type with nine fraction digits over the years 1 to 9999, so a
 * time is then one HUGEINT: its microseconds times 1,024, plus its last three digits. That sorts as time does, and comes
 * apart with a shift, where dividing by 1,000 takes fifteen times as long. The form is never stored.
 *
 * <p>Below, "micros" is a value of DuckDB's own TIME or TIMESTAMP, and "nanos" is the last three digits, from 0 to 999.
 */
public final class Nanos {
    public static final int PER_MICRO = 1000;
    public static final int MICRO_DIGITS = 6;

    /** The text of the error by which running SQL asks for a width with nanoseconds. */
    public static final String NEEDED = "FIRN|nanoseconds";

    private static final int BITS = 10;
    private static final int UNIT = 1 << BITS;

    /** Work without nanoseconds has met a time that has some. The executor runs it again. */
    public static final class Needed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Needed() {
            super(NEEDED, null, false, false);
        }
    }

    private Nanos() {}

    /** The nanos of a Java value; 0 if it is no time. */
    public static int of(@Nullable Object value) {
        return value instanceof TemporalAccessor time && time.isSupported(ChronoField.NANO_OF_SECOND)
                ? time.get(ChronoField.NANO_OF_SECOND) % PER_MICRO
                : 0;
    }

    public static BigInteger packed(long epochMicros, int nanos) {
        return BigInteger.valueOf(epochMicros).shiftLeft(BITS).add(BigInteger.valueOf(nanos));
    }

    /** SQL for the microseconds since the epoch, or since midnight, of a time that is no TIMESTAMP_TZ. */
    public static String epochMicros(String value, Width width) {
        return width.hasNanos() ? "CAST(" + value + " >> " + BITS + " AS BIGINT)" : "epoch_us(" + value + ")";
    }

    /** SQL for the nanos of a time in a width. */
    public static String nanos(String value, SqlType type, Width width) {
        if (!width.hasNanos()) {
            return "CAST(0 AS BIGINT)";
        }
        String packed = type.is(SqlType.Kind.TIMESTAMP_TZ) ? "struct_extract(" + value + ", 'utc')" : value;
        return "CAST(" + packed + " & " + (UNIT - 1) + " AS BIGINT)";
    }

    /** SQL for the micros of a time in a width. */
    public static String micros(String value, SqlType type, Width width) {
        if (!width.hasNanos()) {
            return value;
        }
        return switch (type.kind()) {
            case TIME -> "CAST(" + micros(value, SqlType.TIMESTAMP_NTZ, width) + " AS TIME)";
            case TIMESTAMP_TZ -> zoned(value, micros("zoned.utc", SqlType.TIMESTAMP_LTZ, width), "", "");
            default -> "make_timestamp(" + epochMicros(value, width) + ")";
        };
    }

    /** SQL for a time in a width, from its micros and its nanos. Without nanoseconds, nanos other than 0 ask for them. */
    public static String join(String micros, String nanos, SqlType type, Width width) {
        if (!width.hasNanos()) {
            return nanos.equals("0")
                    ? micros
                    : "(CASE WHEN " + nanos + " <> 0 THEN error('" + NEEDED + "') ELSE " + micros + " END)";
        }
        return type.is(SqlType.Kind.TIMESTAMP_TZ)
                ? zoned(micros, join("zoned.utc", "digits", SqlType.TIMESTAMP_LTZ, width), ", digits", ", " + nanos)
                : "(" + distance("epoch_us(" + micros + ")") + " + " + nanos + ")";
    }

    /** SQL for what adds so many microseconds to a time in a width with nanoseconds. */
    public static String distance(String microseconds) {
        return "CAST(" + microseconds + " AS HUGEINT) * " + UNIT;
    }

    private static String zoned(String value, String utc, String parameters, String arguments) {
        return "invoke(lambda zoned" + parameters + ": CASE WHEN zoned IS NOT NULL THEN {'utc': " + utc
                + ", 'minutes': zoned.minutes} END, " + value + arguments + ")";
    }
}
