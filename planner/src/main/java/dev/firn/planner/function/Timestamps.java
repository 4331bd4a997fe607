package dev.firn.planner.function;

import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.emit.TimeForms;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.emit.ZoneShift;
import dev.firn.planner.function.value.EpochMicros;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.UnaryOperator;

/** Calendar arithmetic on each kind of date and time. */
public final class Timestamps {
    private Timestamps() {}

    /** What a clock on the wall shows: a zoned timestamp becomes TIMESTAMP_NTZ, and the other kinds stay. */
    public static Expr wall(Settings settings, Expr value) {
        boolean zoned = value.type().is(Kind.TIMESTAMP_LTZ) || value.type().is(Kind.TIMESTAMP_TZ);
        return zoned ? Casts.explicit(settings, value, SqlType.TIMESTAMP_NTZ) : value;
    }

    /** Changes the wall clock of a value and keeps its zone or offset. The change keeps the kind that it is given. */
    public static Expr onWall(Settings settings, Expr value, UnaryOperator<Expr> change) {
        return switch (value.type().kind()) {
            case TIMESTAMP_LTZ -> Casts.explicit(settings, change.apply(wall(settings, value)), SqlType.TIMESTAMP_LTZ);
            case TIMESTAMP_TZ ->
                LetBindings.let(
                        value,
                        zoned -> TimeTemplate.moving(
                                "AT_OFFSET",
                                "(CASE WHEN $0 IS NOT NULL THEN {'utc': $0 - to_minutes($1), 'minutes': CAST($1 AS INTEGER)} END)",
                                RowForms.strict(in -> ((LocalDateTime) in.get(0))
                                        .atOffset(ZoneOffset.ofTotalSeconds(60 * in.integer(1)))),
                                SqlType.TIMESTAMP_TZ,
                                change.apply(wall(settings, zoned)),
                                offsetMinutes(settings, zoned)));
            default -> change.apply(value);
        };
    }

    /** The minutes by which a zoned timestamp is ahead of UTC. */
    public static Expr offsetMinutes(Settings settings, Expr value) {
        return Template.call(
                "OFFSET",
                "CAST(struct_extract($0, 'minutes') AS BIGINT)",
                RowForms.strict(in -> ((OffsetDateTime) in.get(0)).getOffset().getTotalSeconds() / 60),
                SqlType.COUNT,
                Casts.explicit(settings, value, SqlType.TIMESTAMP_TZ));
    }

    /** SQL for a TIMESTAMP_TZ, from an instant and the zone whose offset it takes. */
    public static String inZone(ZoneId zone, String instant) {
        return "invoke(lambda utc: CASE WHEN utc IS NOT NULL THEN {'utc': utc, 'minutes': CAST(date_diff('minute', utc, "
                + ZoneShift.TO_WALL.sql(zone, "utc") + ") AS INTEGER)} END, " + instant + ")";
    }

    /** Days and longer units move the wall clock, and shorter ones the instant. */
    public static Expr add(Settings settings, DatePart unit, Expr count, Expr value) {
        Expr amount = Coercions.integer(settings, count);
        if (unit.ofClock() && value.type().is(Kind.DATE)) {
            return shift(unit, amount, Casts.explicit(settings, value, SqlType.TIMESTAMP_NTZ));
        }
        requireClockUnit(unit, value);
        return unit.ofClock() && value.type().is(Kind.TIMESTAMP_LTZ)
                ? shift(unit, amount, value)
                : onWall(settings, value, wall -> shift(unit, amount, wall));
    }

    public static void requireClockUnit(DatePart unit, Expr value) {
        if (value.type().is(Kind.TIME) && !unit.ofClock()) {
            throw Argument.invalid("A TIME has no " + unit + ". Use HOUR or a shorter unit.");
        }
    }

    private static Expr shift(DatePart unit, Expr count, Expr value) {
        boolean date = value.type().is(Kind.DATE);
        SqlType type = date ? SqlType.DATE : new SqlType(value.type().kind(), 9, 0);
        if (unit == DatePart.NANOSECOND) {
            return plusNanos("DATEADD", value, count, type);
        }
        String sql = switch (unit) {
            case YEAR, QUARTER, MONTH -> "CAST($0 + to_months(CAST($1 * " + unit.months() + " AS INTEGER)) AS $T)";
            default ->
                date
                        ? "($0 + CAST($1" + (unit == DatePart.WEEK ? " * 7" : "") + " AS INTEGER))"
                        : "($0 + to_microseconds($1 * " + unit.micros() + "))";
        };
        JavaForm form = TimeForms.moving(at -> unit.months() > 0
                ? EpochMicros.plusMonths(at[0], Math.multiplyExact(at[1], unit.months()))
                : EpochMicros.plus(at[0], at[1], unit.micros()));
        return TimeTemplate.moving("DATEADD", sql, form, type, value, count);
    }

    /** A time or a timestamp without an offset, moved by any number of nanoseconds. */
    public static Expr plusNanos(String function, Expr value, Expr count, SqlType type) {
        if (Literals.numberOf(count).filter(constant -> constant.signum() == 0).isPresent()) {
            return Casts.explicit(Settings.DEFAULT, value, type);
        }
        return LetBindings.let(value, count, (time, added) -> {
            Expr total = Template.call(
                    function, "($0 + $1)", UnitForms.binary(Math::addExact), SqlType.COUNT, nanos(time), added);
            String rest = "(($1 % 1000 + 1000) % 1000)";
            String sql = "($0 + to_microseconds(($1 - " + rest + ") // 1000))";
            List<SqlType> types = List.of(time.type(), SqlType.COUNT);
            return Template.call(
                    function,
                    width -> TimeTemplate.withNanos(sql, rest, type, types, width),
                    RowForms.strict(
                            in -> TimeForms.plusNanos(in.get(0), in.number(1).longValueExact() - Nanos.of(in.get(0)))),
                    type,
                    List.of(time, total));
        });
    }

    /** The last three of a time's nine fraction digits, as a number; 0 for a DATE. It may be 0 for NULL too. */
    public static Expr nanos(Expr value) {
        return value.type().holdsTimeOfDay()
                ? Template.call(
                        "NANOSECOND",
                        width -> Nanos.nanos("$0", value.type(), width),
                        RowForms.seeingNulls(in -> Nanos.of(in.values().get(0))),
                        SqlType.COUNT,
                        List.of(value))
                : Expr.Literal.count(0);
    }

    /** The microseconds since 1970 began in UTC or, for a TIME, since midnight. */
    public static Expr epochMicros(Expr value) {
        return TimeTemplate.cutting(
                "EPOCH_MICROSECOND",
                "epoch_us($0)",
                TimeForms.cutting(at -> at[0]),
                SqlType.COUNT,
                Operators.comparable(value));
    }

    /** The start of the unit that holds the value, of the value's own kind. */
    public static Expr truncate(Settings settings, DatePart unit, Expr value) {
        requireClockUnit(unit, value);
        if (unit == DatePart.NANOSECOND) {
            return value;
        }
        if (value.type().is(Kind.TIMESTAMP_LTZ) && unit.ofClock()) {
            // Subtracting what the wall clock loses is right in the hour that a change of offset repeats, too.
            return LetBindings.let(
                    value,
                    instant -> TimeTemplate.cutting(
                            "DATE_TRUNC",
                            "($0 - ($1 - date_trunc('" + unit + "', $1)))",
                            TimeForms.cutting(at -> at[0] - Math.floorMod(at[1], unit.micros())),
                            value.type(),
                            instant,
                            wall(settings, instant)));
        }
        int lateStart = Math.max(0, settings.weekStart() - 1);
        String sql = value.type().is(Kind.TIME)
                ? "date_trunc('" + unit + "', DATE '1970-01-01' + $0)"
                : unit == DatePart.WEEK && lateStart > 0
                        ? "date_trunc('week', $0 - to_days(" + lateStart + ")) + to_days(" + lateStart + ")"
                        : "date_trunc('" + unit + "', $0)";
        JavaForm form = TimeForms.cutting(at -> start(unit, lateStart + 1, at[0]));
        return onWall(
                settings,
                value,
                wall -> TimeTemplate.cutting("DATE_TRUNC", "CAST(" + sql + " AS $T)", form, wall.type(), wall));
    }

    private static long start(DatePart unit, int firstWeekday, long micros) {
        return switch (unit) {
            case YEAR, QUARTER, MONTH ->
                EpochMicros.plusMonths(0, EpochMicros.floor(EpochMicros.months(micros), unit.months()));
            case WEEK ->
                EpochMicros.floor(micros, EpochMicros.DAY)
                        - EpochMicros.daysIntoWeek(micros, firstWeekday) * EpochMicros.DAY;
            default -> EpochMicros.floor(micros, unit.micros());
        };
    }
}
