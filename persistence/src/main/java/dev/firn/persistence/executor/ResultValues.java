package dev.firn.persistence.executor;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Snippet;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads results as Java values. Times cross as numbers, because the driver bends them through the JVM's zone. */
final class ResultValues {
    private static final Snippet MICROS = new Snippet("micros", "epoch_us(%s)");
    private static final Snippet DAYS = new Snippet("days", "%s - DATE '1970-01-01'");
    private static final Snippet ZONED =
            new Snippet("zoned", "epoch_us(struct_extract(%1$s, 'utc')) || ' ' || struct_extract(%1$s, 'minutes')");

    private ResultValues() {}

    static Plan transported(Plan plan) {
        return new Plan.Project(
                plan, Lists.map(plan.columns(), column -> Assignment.fresh(column.name(), transported(column))));
    }

    private static Expr transported(Column column) {
        return switch (column.type().kind()) {
            case DATE -> DAYS.of(SqlType.COUNT, column);
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> MICROS.of(SqlType.COUNT, column);
            case TIMESTAMP_TZ -> ZONED.of(SqlType.TEXT, column);
            default -> column;
        };
    }

    static List<@Nullable Object> read(ResultSet result, List<SqlType> types) throws SQLException {
        List<@Nullable Object> row = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            Object value = types.get(i).is(SqlType.Kind.BINARY) ? result.getBytes(i + 1) : result.getObject(i + 1);
            row.add(value == null ? null : convert(value, types.get(i)));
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
            case TIME -> LocalTime.ofNanoOfDay((Long) value * 1000);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(Micros.toInstant((Long) value), ZoneOffset.UTC);
            case TIMESTAMP_LTZ -> Micros.toInstant((Long) value);
            case TIMESTAMP_TZ -> zoned(value.toString());
            default -> value.toString();
        };
    }

    private static OffsetDateTime zoned(String text) {
        int blank = text.indexOf(' ');
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(Integer.parseInt(text.substring(blank + 1)) * 60);
        return Micros.toInstant(Long.parseLong(text.substring(0, blank))).atOffset(offset);
    }
}
