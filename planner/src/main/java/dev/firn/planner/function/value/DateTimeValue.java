package dev.firn.planner.function.value;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * Any date, time or timestamp on its way to another type or to text.
 *
 * @param offset absent where the source had none, so that the session's zone applies
 * @param epoch whether it came from a count of seconds: it is then an instant with no offset of its own
 */
public record DateTimeValue(LocalDateTime wall, @Nullable ZoneOffset offset, boolean epoch) {
    private static final int LAST_YEAR = 9999;
    private static final BigDecimal LAST_SECOND = BigDecimal.valueOf(253_402_300_800L);

    public static DateTimeValue of(Object value, Settings settings) {
        if (value instanceof LocalDate date) {
            return new DateTimeValue(date.atStartOfDay(), null, false);
        }
        if (value instanceof LocalTime time) {
            return new DateTimeValue(time.atDate(LocalDate.EPOCH), null, false);
        }
        if (value instanceof Instant instant) {
            return of(instant.atOffset(TimeZones.offsetAt(settings.zone(), instant)), settings);
        }
        if (value instanceof OffsetDateTime zoned) {
            return new DateTimeValue(zoned.toLocalDateTime(), zoned.getOffset(), false);
        }
        return new DateTimeValue((LocalDateTime) value, null, false);
    }

    public static DateTimeValue ofEpoch(BigDecimal seconds) {
        if (seconds.abs().compareTo(LAST_SECOND) >= 0) {
            throw outOfRange(
                    seconds.toPlainString(), ". A number counts seconds: for milliseconds, write TO_TIMESTAMP(x, 3)");
        }
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        int nanos = seconds.subtract(whole).movePointRight(9).intValue();
        return new DateTimeValue(
                LocalDateTime.ofEpochSecond(whole.longValue(), nanos, ZoneOffset.UTC), ZoneOffset.UTC, true);
    }

    public void requireKnownYear() {
        if (wall.getYear() < 1 || wall.getYear() > LAST_YEAR) {
            throw outOfRange(wall.toString(), "");
        }
    }

    public Object as(SqlType type, Settings settings) {
        requireKnownYear();
        int unit = (int) Math.pow(10, 9 - type.precision());
        LocalDateTime cut = wall.withNano(wall.get(ChronoField.NANO_OF_SECOND) / unit * unit);
        return switch (type.kind()) {
            case DATE -> cut.toLocalDate();
            case TIME -> cut.toLocalTime();
            case TIMESTAMP_NTZ -> cut;
            case TIMESTAMP_LTZ -> zoned(cut, settings).toInstant();
            default -> zoned(cut, settings);
        };
    }

    private OffsetDateTime zoned(LocalDateTime cut, Settings settings) {
        if (offset != null && !epoch) {
            return cut.atOffset(offset);
        }
        Instant instant = cut.toInstant(offset != null ? offset : TimeZones.offsetAt(settings.zone(), cut));
        return instant.atOffset(TimeZones.offsetAt(settings.zone(), instant));
    }

    /** As a result shows it, with as many more fraction digits as it takes to lose none. */
    String exactText(SqlType.Kind kind) {
        int nano = wall.get(ChronoField.NANO_OF_SECOND);
        int digits = nano % 1_000_000 == 0 ? 3 : nano % 1000 == 0 ? 6 : 9;
        return kind == SqlType.Kind.TIME && nano != 0
                ? TimeModel.of("HH24:MI:SS.FF" + digits).format(this)
                : text(kind, digits);
    }

    /** The default output format of the kind, with so many fraction digits for a timestamp. */
    String text(SqlType.Kind kind, int fractionDigits) {
        String timestamp = "YYYY-MM-DD HH24:MI:SS.FF" + fractionDigits;
        return TimeModel.of(
                        switch (kind) {
                            case DATE -> "YYYY-MM-DD";
                            case TIME -> "HH24:MI:SS";
                            case TIMESTAMP_NTZ -> timestamp;
                            default -> timestamp + " TZHTZM";
                        })
                .format(this);
    }

    private static SqlException outOfRange(String text, String hint) {
        return new SqlException(
                ErrorCode.INVALID_DATE_TIME,
                "Timestamp " + Values.quote(text) + " is outside the years 1 to 9999" + hint);
    }
}
