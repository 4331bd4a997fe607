package dev.firn.runtime.values;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/** Sets and gets values as an application does. A Timestamp uses the Julian calendar before 1582, so it goes by its fields. */
final class JdbcValues {
    private JdbcValues() {}

    static void set(PreparedStatement statement, int index, Object value) throws SQLException {
        // The driver itself adds a second to a Timestamp before 1970 that has a fraction.
        if (value instanceof Instant instant && instant.getEpochSecond() >= 0) {
            statement.setTimestamp(index, Timestamp.from(instant));
        } else if (value instanceof Temporal) {
            statement.setString(index, value.toString());
        } else if (value instanceof byte[] bytes) {
            statement.setBytes(index, bytes);
        } else {
            statement.setObject(index, value);
        }
    }

    static Object get(ResultSet row, String type) throws SQLException {
        if (row.getObject(1) == null) {
            return null;
        }
        return switch (type) {
            case "DATE" -> row.getString(1);
            case "TIME" -> row.getTime(1).toLocalTime();
            case "TIMESTAMP_NTZ" -> instant(row.getTimestamp(1, utc()));
            case "TIMESTAMP_LTZ", "TIMESTAMP_TZ" -> instant(row.getTimestamp(1));
            default -> type.startsWith("NUMBER") ? row.getBigDecimal(1) : row.getObject(1);
        };
    }

    /** What {@link #get} should give for a value. */
    static Object readable(Object value) {
        if (value instanceof LocalTime time) {
            return time.withNano(0);
        }
        if (value instanceof LocalDateTime wall) {
            return wall.toInstant(ZoneOffset.UTC);
        }
        return value instanceof OffsetDateTime zoned ? zoned.toInstant() : value;
    }

    private static Calendar utc() {
        return new GregorianCalendar(TimeZone.getTimeZone("UTC"));
    }

    private static Instant instant(Timestamp timestamp) {
        Calendar fields = utc();
        fields.setTime(timestamp);
        return LocalDate.of(fields.get(Calendar.YEAR), fields.get(Calendar.MONTH) + 1, 1)
                .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(LocalTime.ofInstant(timestamp.toInstant(), ZoneOffset.UTC))
                .toInstant(ZoneOffset.UTC);
    }
}
