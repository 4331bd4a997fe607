package dev.firn.planner.function.emit;

import dev.firn.planner.function.value.Binaries;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.TimeZones;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/**
 * How values cross between the executor and a {@link Kernel}: as text that loses nothing. A time is its microseconds since
 * the epoch, then a point and its nanos if it has any; a TIMESTAMP_TZ adds a blank and its offset in minutes.
 */
final class KernelEncoding {
    private KernelEncoding() {}

    /** SQL that writes the operand. */
    static String send(String operand, SqlType type, Width width) {
        return switch (type.kind()) {
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> operand;
            case NUMBER, FLOAT, BOOLEAN -> "CAST(" + operand + " AS VARCHAR)";
            case BINARY -> "hex(" + operand + ")";
            case DATE -> "CAST(epoch_us(" + operand + ") AS VARCHAR)";
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ ->
                width.hasNanos()
                        ? "invoke(lambda moment: " + Nanos.epochMicros("moment", width) + " || '.' || "
                                + Nanos.nanos("moment", type, width) + ", " + operand + ")"
                        : "CAST(epoch_us(" + operand + ") AS VARCHAR)";
            case TIMESTAMP_TZ ->
                "invoke(lambda tz: " + send("tz.utc", SqlType.TIMESTAMP_LTZ, width) + " || ' ' || tz.minutes, "
                        + operand + ")";
        };
    }

    /** SQL that reads a result, as a {@link Template}. Without nanoseconds in the width, it must have none. */
    static String receive(String text, SqlType type, Width width) {
        return switch (type.kind()) {
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> text;
            case NUMBER, FLOAT, BOOLEAN -> "CAST(" + text + " AS $T)";
            case BINARY -> "unhex(" + text + ")";
            case DATE -> "CAST(make_timestamp(CAST(" + text + " AS BIGINT)) AS $T)";
            case TIME -> width.hasNanos() ? timestamp(text, width) : "CAST(" + timestamp(text, width) + " AS $T)";
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ -> timestamp(text, width);
            case TIMESTAMP_TZ ->
                "invoke(lambda tz: CASE WHEN tz IS NOT NULL THEN {'utc': " + timestamp("tz[1]", width)
                        + ", 'minutes': CAST(tz[2] AS INTEGER)} END, string_split(" + text + ", ' '))";
        };
    }

    private static String timestamp(String text, Width width) {
        return width.hasNanos()
                ? "invoke(lambda parts: " + Nanos.distance("CAST(parts[1] AS BIGINT)")
                        + " + COALESCE(CAST(parts[2] AS BIGINT), 0), string_split(" + text + ", '.'))"
                : "make_timestamp(CAST(" + text + " AS BIGINT))";
    }

    static String write(Object value, SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> ((BigDecimal) value).toPlainString();
            case FLOAT -> Numbers.exactText((Double) value);
            case BINARY -> Binaries.encode((byte[]) value, "HEX");
            case DATE -> text(((LocalDate) value).atStartOfDay());
            case TIME -> text(((LocalTime) value).atDate(LocalDate.EPOCH));
            case TIMESTAMP_NTZ -> text((LocalDateTime) value);
            case TIMESTAMP_LTZ -> text(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC));
            case TIMESTAMP_TZ ->
                write(((OffsetDateTime) value).toInstant(), SqlType.TIMESTAMP_LTZ) + " "
                        + ((OffsetDateTime) value).getOffset().getTotalSeconds() / 60;
            default -> value.toString();
        };
    }

    static Object read(String text, SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> new BigDecimal(text);
            case FLOAT -> Numbers.parseFloat(text.equals("-nan") ? "nan" : text);
            case BOOLEAN -> Boolean.parseBoolean(text);
            case BINARY -> Binaries.decode(text, "HEX");
            case DATE -> dateTime(text).toLocalDate();
            case TIME -> dateTime(text).toLocalTime();
            case TIMESTAMP_NTZ -> dateTime(text);
            case TIMESTAMP_LTZ -> dateTime(text).toInstant(ZoneOffset.UTC);
            case TIMESTAMP_TZ ->
                dateTime(text.substring(0, text.indexOf(' ')))
                        .toInstant(ZoneOffset.UTC)
                        .atOffset(ZoneOffset.ofTotalSeconds(
                                60 * Integer.parseInt(text.substring(text.indexOf(' ') + 1))));
            default -> text;
        };
    }

    private static String text(LocalDateTime value) {
        int nanos = Nanos.of(value);
        return TimeZones.micros(value) + (nanos == 0 ? "" : "." + nanos);
    }

    private static LocalDateTime dateTime(String text) {
        int point = text.indexOf('.');
        return point < 0
                ? TimeZones.dateTime(Long.parseLong(text))
                : TimeZones.dateTime(Long.parseLong(text, 0, point, 10))
                        .plusNanos(Integer.parseInt(text, point + 1, text.length(), 10));
    }
}
