package dev.firn.planner.function.emit;

import dev.firn.planner.function.value.Binaries;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.TimeZones;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** How values cross between the executor and a {@link Kernel}: as text that loses nothing. */
final class Wire {
    private Wire() {}

    /** SQL that writes the operand. */
    static String send(String operand, SqlType type) {
        return switch (type.kind()) {
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> operand;
            case NUMBER, FLOAT, BOOLEAN -> "CAST(" + operand + " AS VARCHAR)";
            case BINARY -> "hex(" + operand + ")";
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> "CAST(epoch_us(" + operand + ") AS VARCHAR)";
            case TIMESTAMP_TZ -> "invoke(lambda tz: epoch_us(tz.utc) || ' ' || tz.minutes, " + operand + ")";
        };
    }

    /** SQL that reads a result, as a {@link Template}. */
    static String receive(String text, SqlType type) {
        return switch (type.kind()) {
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> text;
            case NUMBER, FLOAT, BOOLEAN -> "CAST(" + text + " AS $T)";
            case BINARY -> "unhex(" + text + ")";
            case DATE, TIME -> "CAST(make_timestamp(CAST(" + text + " AS BIGINT)) AS $T)";
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ -> "make_timestamp(CAST(" + text + " AS BIGINT))";
            case TIMESTAMP_TZ ->
                "invoke(lambda tz: CASE WHEN tz IS NOT NULL THEN {'utc': make_timestamp(CAST(tz[1] AS BIGINT)),"
                        + " 'minutes': CAST(tz[2] AS INTEGER)} END, string_split(" + text + ", ' '))";
        };
    }

    static String write(Object value, SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> ((BigDecimal) value).toPlainString();
            case FLOAT -> Numbers.exactText((Double) value);
            case BINARY -> Binaries.encode((byte[]) value, "HEX");
            case DATE -> micros(((LocalDate) value).atStartOfDay());
            case TIME -> micros(((LocalTime) value).atDate(LocalDate.EPOCH));
            case TIMESTAMP_NTZ -> micros((LocalDateTime) value);
            case TIMESTAMP_LTZ -> micros(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC));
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

    private static String micros(LocalDateTime value) {
        return Long.toString(TimeZones.micros(value));
    }

    private static LocalDateTime dateTime(String micros) {
        return TimeZones.dateTime(Long.parseLong(micros));
    }
}
