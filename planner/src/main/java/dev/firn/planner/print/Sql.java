package dev.firn.planner.print;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;

/** Values as DuckDB SQL. */
public final class Sql {
    /** Starts the text of every error that {@link #raise} makes; the code's name, a bar and the message follow. */
    public static final String RAISED = "FIRN|";

    private Sql() {}

    public static String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        // A NUL would end the statement on its way to the parser.
        return value.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    /** A path for a reader, which takes it as a pattern: there a character stands for itself inside brackets. */
    public static String path(String path) {
        return text(path.replaceAll("[*?\\[]", "[$0]"));
    }

    /** An expression of any type that fails the statement with a user's error. */
    public static String raise(ErrorCode code, String messageSql) {
        return "error(" + text(RAISED + code.name() + "|") + " || " + messageSql + ")";
    }

    /** The name under which files and scratch tables hold a field. */
    public static String field(int id) {
        return switch (id) {
            case Plan.Scan.ROW_ID -> "row_id";
            case Plan.Scan.POSITION -> "row_position";
            case Plan.Scan.RETIRED -> "row_retired";
            default -> "f" + id;
        };
    }

    public static String literal(Expr.Literal literal, Width width) {
        Object value = literal.value();
        if (value instanceof String string) {
            return text(string);
        }
        if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        }
        if (!width.hasNanos() && Nanos.of(value) != 0) {
            throw new Nanos.Needed();
        }
        return "CAST(" + (value == null ? "NULL" : spelling(value, width)) + " AS " + width.physical(literal.type())
                + ")";
    }

    private static String spelling(Object value, Width width) {
        if (value instanceof BigDecimal number) {
            return text(number.toPlainString());
        }
        if (value instanceof byte[] bytes) {
            return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
        }
        if (value instanceof LocalTime time) {
            return width.hasNanos()
                    ? timestamp(Instant.EPOCH.plusNanos(time.toNanoOfDay()), width)
                    : text(time.toString());
        }
        if (value instanceof LocalDateTime local) {
            return timestamp(local.toInstant(ZoneOffset.UTC), width);
        }
        if (value instanceof Instant instant) {
            return timestamp(instant, width);
        }
        if (value instanceof OffsetDateTime zoned) {
            return "{'utc': " + timestamp(zoned.toInstant(), width) + ", 'minutes': "
                    + zoned.getOffset().getTotalSeconds() / 60 + "}";
        }
        return text(value.toString());
    }

    private static String timestamp(Instant instant, Width width) {
        return width.hasNanos()
                ? "CAST('" + Nanos.packed(Micros.of(instant), Nanos.of(instant)) + "' AS HUGEINT)"
                : "make_timestamp(" + Micros.of(instant) + ")";
    }
}
