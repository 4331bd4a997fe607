package dev.firn.runtime.frontend.protocol;

import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** The protocol counts every time from the epoch, a time of day and a timestamp without a zone included. */
final class Epochs {
    /** Added to an offset's minutes, so that they are never negative. */
    private static final int OFFSET_BIAS = 1440;

    private Epochs() {}

    static Instant instant(Object value) {
        if (value instanceof LocalTime time) {
            return Instant.EPOCH.plusNanos(time.toNanoOfDay());
        } else if (value instanceof LocalDateTime local) {
            return local.toInstant(ZoneOffset.UTC);
        }
        return value instanceof OffsetDateTime zoned ? zoned.toInstant() : (Instant) value;
    }

    static BigDecimal seconds(Object value, int scale) {
        Instant instant = instant(value);
        return BigDecimal.valueOf(instant.getEpochSecond())
                .add(BigDecimal.valueOf(instant.getNano(), 9))
                .setScale(scale, RoundingMode.FLOOR);
    }

    static int offset(Object value) {
        return ((OffsetDateTime) value).getOffset().getTotalSeconds() / 60 + OFFSET_BIAS;
    }

    /**
     * Reads a count, which a blank and an offset follow for TIMESTAMP_TZ.
     *
     * @param unitDigits 0 if it counts seconds, 9 if nanoseconds
     */
    static Object parse(String text, int unitDigits, SqlType.Kind kind) {
        String[] parts = text.split(" ", 2);
        if (!parts[0].matches("-?\\d{1,24}(\\.\\d{1,9})?")) {
            throw new NumberFormatException(text);
        }
        BigDecimal seconds = new BigDecimal(parts[0]).movePointLeft(unitDigits);
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        Instant instant = Instant.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(9).longValue());
        return switch (kind) {
            case TIME -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            case TIMESTAMP_TZ ->
                instant.atOffset(ZoneOffset.ofTotalSeconds(
                        parts.length == 1 ? 0 : Math.multiplyExact(Integer.parseInt(parts[1]) - OFFSET_BIAS, 60)));
            default -> instant;
        };
    }
}
