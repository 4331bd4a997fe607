package dev.firn.planner.function.library;

import dev.firn.planner.function.DatePart;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Timestamps;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.TimeForms;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.EpochMicros;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Reading a part of a date or time, and cutting one to a part. */
final class DatePartFunctions {
    private static final SqlType SMALL = SqlType.number(4, 0);
    private static final List<String> WEEKDAYS = List.of("mo", "tu", "we", "th", "fr", "sa", "su");
    private static final List<String> DAY_NAMES = List.of("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun");
    private static final List<String> MONTH_NAMES =
            List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
    /** Weeks are counted from the Monday before 1970 began. */
    private static final int DAYS_TO_FIRST_MONDAY = 3;

    private DatePartFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Parts of dates and times");
        f.rule(
                "DATE_PART EXTRACT",
                "part part, temporal x",
                "A part, such as YEAR, DAYOFWEEK, EPOCH_SECOND or TIMEZONE_HOUR.",
                call -> part(call, DatePart.named(call.constantText(0)), call.arg(1)));
        named(f, "YEAR", "The year.");
        named(f, "QUARTER", "The quarter, from 1 to 4.");
        named(f, "MONTH", "The month, from 1 to 12.");
        named(f, "WEEK WEEKOFYEAR", "The week of the year, by WEEK_START and WEEK_OF_YEAR_POLICY.");
        named(f, "WEEKISO", "The ISO week of the year.");
        named(f, "YEAROFWEEK", "The year to which WEEK belongs.");
        named(f, "YEAROFWEEKISO", "The year to which the ISO week belongs.");
        named(f, "DAY DAYOFMONTH", "The day of the month.");
        named(f, "DAYOFWEEK", "From 0 for Sunday to 6, or from 1 for the day that WEEK_START names.");
        named(f, "DAYOFWEEKISO", "From 1 for Monday to 7.");
        named(f, "DAYOFYEAR", "From 1 to 366.");
        named(f, "HOUR", "From 0 to 23.");
        named(f, "MINUTE", "From 0 to 59.");
        named(f, "SECOND", "From 0 to 59.");
        f.sql(
                "DAYNAME",
                "date x",
                "The weekday in three letters.",
                SqlType.text(3),
                "strftime($0, '%a')",
                UnitForms.text(day ->
                        DAY_NAMES.get(LocalDate.ofEpochDay(day).getDayOfWeek().getValue() - 1)));
        f.sql(
                "MONTHNAME",
                "date x",
                "The month in three letters.",
                SqlType.text(3),
                "strftime($0, '%b')",
                UnitForms.text(day -> MONTH_NAMES.get(LocalDate.ofEpochDay(day).getMonthValue() - 1)));
        f.rule(
                "DATE_TRUNC",
                "part part, temporal x",
                "The start of the year, month, hour or other unit, of the same type.",
                call -> Timestamps.truncate(call.settings(), call.unit(0), call.arg(1)));
        f.rule(
                "LAST_DAY",
                "date x, part part = 'MONTH'",
                "The last day of the year, quarter, month or week.",
                DatePartFunctions::lastDay);
        f.java(
                "NEXT_DAY",
                "date x, text weekday",
                "The first such weekday after the date.",
                SqlType.DATE,
                in -> ((LocalDate) in.get(0)).with(TemporalAdjusters.next(weekday(in.text(1)))));
        f.java(
                "PREVIOUS_DAY",
                "date x, text weekday",
                "The last such weekday before the date.",
                SqlType.DATE,
                in -> ((LocalDate) in.get(0)).with(TemporalAdjusters.previous(weekday(in.text(1)))));
        f.rule(
                "TIME_SLICE",
                "datetime x, int length, part part, text edge = 'START'",
                "The start or 'END' of the slice of so many units, counted from 1970, that holds x.",
                DatePartFunctions::slice);
        return f;
    }

    private static void named(FunctionFamily f, String names, String description) {
        DatePart part = DatePart.valueOf(FunctionFamily.main(names));
        f.rule(names, "temporal x", description, call -> part(call, part, call.arg(0)));
    }

    private static Expr part(CallSite call, DatePart part, Expr value) {
        Timestamps.requireClockUnit(part, value);
        if (part.compareTo(DatePart.EPOCH_SECOND) >= 0) {
            return absolutePart(call, part, value);
        }
        if (part == DatePart.NANOSECOND) {
            return inNanos(call, value, time -> part(call, DatePart.MICROSECOND, time), SqlType.number(9, 0));
        }
        String sql = switch (part) {
            case WEEK, YEAROFWEEK -> week(call.settings(), part == DatePart.WEEK);
            case WEEKISO -> "week($0)";
            case YEAROFWEEKISO -> "isoyear($0)";
            case DAYOFWEEK ->
                call.settings().weekStart() == 0
                        ? "dayofweek($0)"
                        : "(" + daysIntoWeek(call.settings(), "$0") + " + 1)";
            case DAYOFWEEKISO -> "isodow($0)";
            case MILLISECOND -> "(millisecond($0) % 1000)";
            case MICROSECOND -> "(microsecond($0) % 1000000)";

            default -> part.name().toLowerCase(Locale.ROOT) + "($0)";
        };
        SqlType type = part == DatePart.MICROSECOND ? SqlType.number(9, 0) : SMALL;
        Settings settings = call.settings();
        JavaForm form = TimeForms.cutting(at -> partOf(at[0], part, settings));
        return TimeTemplate.cutting(part.name(), sql, form, type, Timestamps.wall(settings, value));
    }

    private static long partOf(long wall, DatePart part, Settings settings) {
        int firstDay = Math.max(1, settings.weekStart());
        boolean fromJanuary = settings.weekOfYearPolicy() == 1;
        return switch (part) {
            case YEAR -> EpochMicros.date(wall).getYear();
            case QUARTER -> (EpochMicros.date(wall).getMonthValue() + 2) / 3;
            case MONTH -> EpochMicros.date(wall).getMonthValue();
            case DAY -> EpochMicros.date(wall).getDayOfMonth();
            case DAYOFYEAR -> EpochMicros.date(wall).getDayOfYear();
            case DAYOFWEEK -> (EpochMicros.daysIntoWeek(wall, firstDay) + 1) % (settings.weekStart() == 0 ? 7 : 8);
            case DAYOFWEEKISO -> EpochMicros.daysIntoWeek(wall, 1) + 1;
            case WEEK -> {
                LocalDate date = fromJanuary ? EpochMicros.date(wall) : fourthDay(wall, firstDay);
                int before =
                        fromJanuary ? EpochMicros.daysIntoWeek(EpochMicros.of(date.withDayOfYear(1)), firstDay) : 0;
                yield (date.getDayOfYear() - 1 + before) / 7 + 1;
            }
            case YEAROFWEEK -> (fromJanuary ? EpochMicros.date(wall) : fourthDay(wall, firstDay)).getYear();
            case WEEKISO -> (fourthDay(wall, 1).getDayOfYear() - 1) / 7 + 1;
            case YEAROFWEEKISO -> fourthDay(wall, 1).getYear();
            case HOUR -> Math.floorMod(wall, EpochMicros.DAY) / part.micros();
            case MINUTE, SECOND -> Math.floorMod(wall, 60 * part.micros()) / part.micros();
            default -> Math.floorMod(wall, DatePart.SECOND.micros()) / part.micros();
        };
    }

    private static LocalDate fourthDay(long wall, int firstDay) {
        return EpochMicros.date(wall).plusDays(3L - EpochMicros.daysIntoWeek(wall, firstDay));
    }

    /** A count of a time's microseconds as one of nanoseconds. */
    private static Expr inNanos(CallSite call, Expr value, UnaryOperator<Expr> micros, SqlType type) {
        return LetBindings.let(
                value,
                time -> call.with(micros.apply(time), Timestamps.nanos(time))
                        .sql(
                                "(CAST($0 AS $T) * 1000 + $1)",
                                type,
                                RowForms.strict(
                                        in -> in.number(0).movePointRight(3).add(in.number(1)))));
    }

    private static Expr absolutePart(CallSite call, DatePart part, Expr value) {
        if (part == DatePart.TIMEZONE_HOUR || part == DatePart.TIMEZONE_MINUTE) {
            if (!value.type().is(Kind.TIMESTAMP_LTZ) && !value.type().is(Kind.TIMESTAMP_TZ)) {
                throw call.invalid(value.type() + " has no time zone");
            }
            return call.with(Timestamps.offsetMinutes(call.settings(), value))
                    .sql(
                            part == DatePart.TIMEZONE_HOUR ? "($0 // 60)" : "($0 % 60)",
                            SMALL,
                            UnitForms.unary(
                                    part == DatePart.TIMEZONE_HOUR
                                            ? minutes -> minutes / 60
                                            : minutes -> minutes % 60));
        }
        CallSite instant = call.with(Operators.comparable(value));
        return switch (part) {
            case EPOCH_SECOND ->
                instant.sqlOverMicros(
                        "(epoch_us(date_trunc('second', $0)) // 1000000)",
                        SqlType.COUNT,
                        TimeForms.cutting(at -> Math.floorDiv(at[0], 1_000_000)));
            case EPOCH_MILLISECOND ->
                instant.sqlOverMicros(
                        "(epoch_us(date_trunc('millisecond', $0)) // 1000)",
                        SqlType.COUNT,
                        TimeForms.cutting(at -> Math.floorDiv(at[0], 1000)));
            case EPOCH_MICROSECOND -> Timestamps.epochMicros(value);
            default -> inNanos(call, value, Timestamps::epochMicros, SqlType.INTEGER);
        };
    }

    private static String daysIntoWeek(Settings settings, String date) {
        return "(isodow(" + date + ") + " + (7 - Math.max(1, settings.weekStart())) + ") % 7";
    }

    /** Under policy 0 a week belongs to the year of its fourth day; under policy 1, January 1 starts week 1. */
    private static String week(Settings settings, boolean number) {
        if (settings.weekOfYearPolicy() == 1) {
            return number
                    ? "((dayofyear($0) - 1 + " + daysIntoWeek(settings, "date_trunc('year', $0)") + ") // 7 + 1)"
                    : "year($0)";
        }
        if (settings.weekStart() <= 1) {
            return number ? "week($0)" : "isoyear($0)";
        }
        String fourthDay = "$0 + to_days(CAST(3 - " + daysIntoWeek(settings, "$0") + " AS INTEGER))";
        return number ? "((dayofyear(" + fourthDay + ") - 1) // 7 + 1)" : "year(" + fourthDay + ")";
    }

    private static Expr lastDay(CallSite call) {
        DatePart unit = call.unit(1);
        if (unit.compareTo(DatePart.WEEK) > 0) {
            throw call.invalid("the part must be YEAR, QUARTER, MONTH or WEEK");
        }
        Expr next = Timestamps.add(
                call.settings(), unit, Expr.Literal.count(1), Timestamps.truncate(call.settings(), unit, call.arg(0)));
        return Timestamps.add(call.settings(), DatePart.DAY, Expr.Literal.count(-1), next);
    }

    private static DayOfWeek weekday(String name) {
        String text = name.stripLeading().toLowerCase(Locale.ROOT);
        int index = WEEKDAYS.indexOf(text.substring(0, Math.min(2, text.length())));
        if (index < 0) {
            throw Values.invalid(Values.quote(name) + " is not a day of the week");
        }
        return DayOfWeek.of(index + 1);
    }

    private static Expr slice(CallSite call) {
        DatePart unit = call.unit(2);
        if (unit.compareTo(DatePart.SECOND) > 0 || (unit.ofClock() && call.is(0, Kind.DATE))) {
            throw call.invalid("a " + call.type(0).kind() + " cannot be sliced by " + unit);
        }
        int length = call.constantInt(1, 1, 1_000_000);
        boolean months = unit.months() > 0;
        long size = length * (months ? unit.months() : unit.micros());
        long origin = unit == DatePart.WEEK
                ? (Math.max(1, call.settings().weekStart()) - 1 - DAYS_TO_FIRST_MONDAY) * DatePart.DAY.micros()
                : 0;
        String count = months ? "((year($0) - 1970) * 12 + month($0) - 1)" : "epoch_us($0)";
        boolean end = call.choice(3, "START", "END").equals("END");
        String edge = count + " - ((" + count + " - (" + origin + ")) % " + size + " + " + size + ") % " + size
                + (end ? " + " + size : "");
        String sql = months
                ? "DATE '1970-01-01' + to_months(CAST(" + edge + " AS INTEGER))"
                : "make_timestamp(" + edge + ")";
        JavaForm form = TimeForms.cutting(at -> {
            long start = EpochMicros.floor((months ? EpochMicros.months(at[0]) : at[0]) - origin, size) + origin;
            long counted = end ? start + size : start;
            return months ? EpochMicros.plusMonths(0, counted) : counted;
        });
        return Timestamps.onWall(
                call.settings(),
                call.arg(0),
                wall -> call.with(wall).sqlOverMicros("CAST(" + sql + " AS $T)", wall.type(), form));
    }
}
