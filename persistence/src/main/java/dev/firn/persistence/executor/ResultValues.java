package dev.firn.persistence.executor;

import dev.firn.planner.function.Timestamps;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads results as Java values. The driver would shift times by the JVM's zone, so they are read as numbers: the
 * microseconds, then extra columns for nanoseconds (if the width has them) and for the offset.
 */
final class ResultValues {
    private static final InternalOperation DAYS = new InternalOperation("days", "%s - DATE '1970-01-01'");

    private ResultValues() {}

    static Plan transported(Plan plan, Width width) {
        List<Expr> values = new ArrayList<>();
        for (Column column : plan.columns()) {
            SqlType type = column.type();
            values.add(
                    type.is(SqlType.Kind.DATE)
                            ? DAYS.of(SqlType.COUNT, column)
                            : type.holdsTimeOfDay() ? Timestamps.epochMicros(column) : column);
            if (type.holdsTimeOfDay() && width.hasNanos()) {
                values.add(Timestamps.nanos(column));
            }
            if (type.is(SqlType.Kind.TIMESTAMP_TZ)) {
                values.add(Timestamps.offsetMinutes(Settings.DEFAULT, column));
            }
        }
        return Plans.compute(plan, "value", values);
    }

    static List<@Nullable Object> read(ResultSet result, List<SqlType> types, Width width) throws SQLException {
        List<@Nullable Object> row = new ArrayList<>(types.size());
        int place = 0;
        for (SqlType type : types) {
            Object value = type.is(SqlType.Kind.BINARY) ? result.getBytes(++place) : result.getObject(++place);
            long nanos = type.holdsTimeOfDay() && width.hasNanos() ? result.getLong(++place) : 0;
            int minutes = type.is(SqlType.Kind.TIMESTAMP_TZ) ? result.getInt(++place) : 0;
            row.add(
                    value == null
                            ? null
                            : type.holdsTimeOfDay()
                                    ? time(Micros.toInstant((Long) value).plusNanos(nanos), minutes, type)
                                    : convert(value, type));
        }
        return row;
    }

    private static Object convert(Object value, SqlType type) {
        return switch (type.kind()) {
            case NUMBER ->
                (value instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(value.toString()))
                        .setScale(type.scale(), RoundingMode.HALF_UP);
            case FLOAT -> ((Number) value).doubleValue();
            case BOOLEAN, BINARY -> value;
            case DATE -> LocalDate.ofEpochDay((Long) value);
            default -> value.toString();
        };
    }

    private static Object time(Instant instant, int minutes, SqlType type) {
        return switch (type.kind()) {
            case TIME -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            case TIMESTAMP_TZ -> instant.atOffset(ZoneOffset.ofTotalSeconds(minutes * 60));
            default -> instant;
        };
    }
}
