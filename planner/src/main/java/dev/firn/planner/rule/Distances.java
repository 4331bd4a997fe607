package dev.firn.planner.rule;

import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.DatePart;
import dev.firn.planner.function.Intervals;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Timestamps;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;

/** Distances between ordering values: a number's own, days between dates, and seconds between timestamps. */
final class Distances {
    private static final long DAY = Duration.ofDays(1).toSeconds();

    private Distances() {}

    static boolean covers(SqlType type) {
        return switch (type.kind()) {
            case NUMBER, DATE, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> true;
            default -> false;
        };
    }

    static Expr plus(Expr value, BigDecimal distance) {
        return plus(value, Literals.number(distance.toPlainString()));
    }

    static Expr plus(Expr value, Expr distance) {
        return value.type().is(SqlType.Kind.NUMBER)
                ? Arithmetic.apply("+", value, distance)
                : Timestamps.add(
                        Settings.DEFAULT,
                        value.type().is(SqlType.Kind.DATE) ? DatePart.DAY : DatePart.SECOND,
                        distance,
                        value);
    }

    /** How far a bound of a RANGE can lie from the current row's value. */
    static BigDecimal atMost(Frame.Bound bound, SqlType type) {
        String interval = bound.interval();
        if (interval == null) {
            return bound.offset().setScale(type.scale(), RoundingMode.CEILING);
        }
        BigDecimal seconds = Intervals.mostSeconds(interval, type.is(SqlType.Kind.TIMESTAMP_LTZ));
        return seconds.divide(BigDecimal.valueOf(type.is(SqlType.Kind.DATE) ? DAY : 1), 0, RoundingMode.CEILING);
    }
}
