package dev.firn.planner.function.library;

import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Timestamps;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.TimeForms;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.function.value.DateTimeValue;
import dev.firn.planner.function.value.EpochMicros;
import dev.firn.planner.function.value.TimeZones;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.time.LocalDate;
import java.util.List;
import java.util.function.ToLongFunction;

/** Dates and times from their parts. A part beyond its range carries over into the next. */
final class DateConstructionFunctions {
    private static final String DATE =
            "make_date(CAST($0 AS INTEGER), 1, 1) + to_months(CAST($1 - 1 AS INTEGER)) + to_days(CAST($2 - 1 AS INTEGER))";
    private static final String PARTS =
            "any year_or_date, any month_or_time, int day?, int hour?, int minute?, int second?, int nanosecond?";
    private static final int ZONE = 7;

    private static final Kernel AT_ZONE = Kernel.strict(
            "AT_ZONE",
            in -> DateTimeValue.of(in.get(0), in.settings())
                    .as(
                            SqlType.TIMESTAMP_TZ,
                            new Settings(TimeZones.named(in.text(1)).getId(), 0, 0)));

    private DateConstructionFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Dates and times from parts");
        f.sql(
                "DATE_FROM_PARTS DATEFROMPARTS",
                "int year, int month, int day",
                "A date. Month 13 is January of the next year, and day 0 the last of the month before.",
                SqlType.DATE,
                "CAST(" + DATE + " AS DATE)",
                TimeForms.cutting(DateConstructionFunctions::date));
        f.rule(
                "TIME_FROM_PARTS TIMEFROMPARTS",
                "int hour, int minute, int second, int nanosecond = 0",
                "A time, wrapping around midnight.",
                call -> withNanos(
                        call, "(TIME '00:00:00' + " + clock(0) + ")", at -> clock(at, 0), SqlType.TIME, call.args()));
        f.rule(
                "TIMESTAMP_FROM_PARTS TIMESTAMPFROMPARTS TIMESTAMP_NTZ_FROM_PARTS TIMESTAMPNTZFROMPARTS",
                PARTS,
                "A TIMESTAMP_NTZ from a date and a time, or from six or seven numbers.",
                DateConstructionFunctions::wall);
        f.rule(
                "TIMESTAMP_LTZ_FROM_PARTS TIMESTAMPLTZFROMPARTS",
                PARTS,
                "Likewise, in the session's zone.",
                call -> call.cast(wall(call), SqlType.TIMESTAMP_LTZ));
        f.rule(
                "TIMESTAMP_TZ_FROM_PARTS TIMESTAMPTZFROMPARTS",
                PARTS + ", text zone?",
                "Likewise, with the offset of the given zone or the session's.",
                call -> call.has(ZONE)
                        ? call.with(wall(call), call.arg(ZONE)).java(AT_ZONE, SqlType.TIMESTAMP_TZ)
                        : call.cast(wall(call), SqlType.TIMESTAMP_TZ));
        return f;
    }

    private static String clock(int hour) {
        return "to_microseconds((($%d * 60 + $%d) * 60 + $%d) * 1000000)".formatted(hour, hour + 1, hour + 2);
    }

    private static long clock(long[] parts, int hour) {
        long minutes = EpochMicros.plus(parts[hour + 1], parts[hour], 60);
        return Math.multiplyExact(EpochMicros.plus(parts[hour + 2], minutes, 60), Micros.PER_SECOND);
    }

    private static long date(long[] parts) {
        LocalDate year = LocalDate.of(Math.toIntExact(parts[0]), 1, 1);
        long month = EpochMicros.plusMonths(EpochMicros.of(year), Math.toIntExact(parts[1]) - 1L);
        return EpochMicros.plus(month, Math.toIntExact(parts[2]) - 1L, EpochMicros.DAY);
    }

    /** The SQL over all parts but the last, which counts nanoseconds. */
    private static Expr withNanos(
            CallSite call, String sql, ToLongFunction<long[]> micros, SqlType type, List<Expr> parts) {
        int last = parts.size() - 1;
        return Timestamps.plusNanos(
                call.name(),
                TimeTemplate.cutting(call.name(), sql, TimeForms.cutting(micros), type, parts.subList(0, last)),
                parts.get(last),
                type);
    }

    private static Expr wall(CallSite call) {
        Settings settings = call.settings();
        if (!call.has(2)) {
            if (call.is(0, Kind.NUMBER)) {
                throw call.invalid("two arguments must be a date and a time");
            }
            return TimeTemplate.moving(
                    call.name(),
                    "($1 + $0)",
                    TimeForms.moving(at -> at[1] + at[0]),
                    SqlType.TIMESTAMP_NTZ,
                    Casts.implicit(settings, call.arg(1), SqlType.TIME),
                    Casts.implicit(settings, call.arg(0), SqlType.DATE));
        }
        if (!call.has(5)) {
            throw call.invalid("give a year, month, day, hour, minute and second");
        }
        List<Expr> parts = Lists.generate(
                ZONE, i -> call.has(i) ? Coercions.integer(settings, call.arg(i)) : Expr.Literal.count(0));
        return withNanos(
                call,
                "(" + DATE + " + " + clock(3) + ")",
                at -> Math.addExact(date(at), clock(at, 3)),
                SqlType.TIMESTAMP_NTZ,
                parts);
    }
}
