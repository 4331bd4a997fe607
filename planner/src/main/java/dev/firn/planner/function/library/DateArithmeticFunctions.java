package dev.firn.planner.function.library;

import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.DatePart;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Timestamps;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.TimeForms;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.function.emit.ZoneShift;
import dev.firn.planner.function.value.EpochMicros;
import dev.firn.planner.function.value.TimeZones;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.Units;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Moving dates and times, and measuring between them. */
final class DateArithmeticFunctions {
    private static final Kernel CONVERT_WALL = Kernel.strict(
            "CONVERT_WALL",
            in -> TimeZones.dateTime(TimeZones.toWall(
                            TimeZones.named(in.text(1)),
                            TimeZones.toInstant(
                                    TimeZones.named(in.text(0)), TimeZones.micros((LocalDateTime) in.get(2)))))
                    .plusNanos(Nanos.of(in.get(2))));
    private static final Kernel IN_ZONE = Kernel.strict("IN_ZONE", in -> {
        Instant instant = (Instant) in.get(1);
        return instant.atOffset(TimeZones.offsetAt(TimeZones.named(in.text(0)), instant));
    });
    private static final Kernel MONTHS_BETWEEN =
            Kernel.strict("MONTHS_BETWEEN", DateArithmeticFunctions::monthsBetween);

    private DateArithmeticFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Arithmetic on dates and times");
        f.rule(
                "DATEADD TIMEADD TIMESTAMPADD",
                "part part, int n, temporal x",
                "x moved by n units. A DATE moved by hours or less becomes a timestamp.",
                call -> Timestamps.add(call.settings(), call.unit(0), call.arg(1), call.arg(2)));
        f.rule(
                "DATEDIFF TIMEDIFF TIMESTAMPDIFF",
                "part part, any from, any to",
                "How many boundaries of the unit lie between two values.",
                DateArithmeticFunctions::difference);
        f.rule(
                "ADD_MONTHS",
                "datetime x, int n",
                "x moved by n months. The last day of a month stays the last day.",
                DateArithmeticFunctions::addMonths);
        f.rule(
                "MONTHS_BETWEEN",
                "datetime later, datetime earlier",
                "The months between two dates, with a fraction in 31sts.",
                call -> call.with(
                                call.cast(call.arg(0), SqlType.TIMESTAMP_NTZ),
                                call.cast(call.arg(1), SqlType.TIMESTAMP_NTZ))
                        .java(MONTHS_BETWEEN, SqlType.number(13, 6)));
        f.rule(
                "CONVERT_TIMEZONE",
                "text zone, any x_or_target, datetime x?",
                "With one zone, the instant as a TIMESTAMP_TZ there. With two, a wall clock in the first as a wall clock in the second.",
                call -> call.has(2) ? convertWall(call) : inZone(call));
        return f;
    }

    private static Expr difference(CallSite call) {
        DatePart unit = call.unit(0);
        SqlType common = Types.common(List.of(call.type(1), call.type(2)));
        SqlType type = Types.isTemporal(common)
                ? new SqlType(common.kind(), common.is(Kind.DATE) ? 0 : 9, 0)
                : SqlType.TIMESTAMP_NTZ;
        if (call.is(1, Kind.NUMBER) || call.is(2, Kind.NUMBER)) {
            throw call.invalid("it takes dates or times, not numbers");
        }
        List<Expr> ends =
                Lists.map(call.from(1), end -> boundary(call, unit, Casts.implicit(call.settings(), end, type)));
        if (unit == DatePart.NANOSECOND) {
            return LetBindings.let(
                    ends.get(0),
                    ends.get(1),
                    (from, to) -> call.with(from, to, Timestamps.nanos(from), Timestamps.nanos(to))
                            .sqlOverMicros(
                                    "(CAST(date_diff('microsecond', $0, $1) AS $T) * 1000 + ($3 - $2))",
                                    SqlType.INTEGER,
                                    RowForms.strict(in -> nanosSince1970(in, 1).subtract(nanosSince1970(in, 0)))));
        }
        String sql = unit == DatePart.WEEK ? "(date_diff('day', $0, $1) // 7)" : "date_diff('" + unit + "', $0, $1)";
        JavaForm form = TimeForms.cutting(at -> unitsSince1970(unit, at[1]) - unitsSince1970(unit, at[0]));
        return TimeTemplate.cutting(
                call.name(), sql, form, unit.ofClock() ? SqlType.COUNT : SqlType.number(9, 0), ends);
    }

    private static BigDecimal nanosSince1970(Inputs in, int index) {
        Object time = in.get(index);
        long micros = time instanceof LocalDate date ? EpochMicros.of(date) : Units.of(time);
        return BigDecimal.valueOf(micros).movePointRight(3).add(BigDecimal.valueOf(Nanos.of(time)));
    }

    private static long unitsSince1970(DatePart unit, long micros) {
        return unit.months() > 0
                ? Math.floorDiv(EpochMicros.months(micros), unit.months())
                : Math.floorDiv(micros, unit.micros());
    }

    /** Days and longer units are counted on the wall clock, and shorter ones between instants. */
    private static Expr boundary(CallSite call, DatePart unit, Expr value) {
        Timestamps.requireClockUnit(unit, value);
        if (unit.ofClock()) {
            return Operators.comparable(
                    unit == DatePart.HOUR
                                    && value.type().holdsTimestamp()
                                    && !value.type().is(Kind.TIMESTAMP_NTZ)
                            ? Timestamps.truncate(call.settings(), unit, value)
                            : value);
        }
        Expr wall = Timestamps.wall(call.settings(), value);
        return unit == DatePart.WEEK ? Timestamps.truncate(call.settings(), unit, wall) : wall;
    }

    private static Expr addMonths(CallSite call) {
        String months = "to_months(CAST($1 AS INTEGER))";
        String sql = "CAST(CASE WHEN day($0 + to_days(1)) = 1 THEN $0 + to_days(1) + " + months
                + " - to_days(1) ELSE $0 + " + months + " END AS $T)";
        JavaForm form =
                TimeForms.moving(at -> EpochMicros.date(at[0] + EpochMicros.DAY).getDayOfMonth() == 1
                        ? EpochMicros.plusMonths(at[0] + EpochMicros.DAY, at[1]) - EpochMicros.DAY
                        : EpochMicros.plusMonths(at[0], at[1]));
        return Timestamps.onWall(
                call.settings(),
                call.arg(0),
                wall -> TimeTemplate.moving(call.name(), sql, form, wall.type(), wall, call.arg(1)));
    }

    private static Object monthsBetween(Inputs in) {
        LocalDateTime later = (LocalDateTime) in.get(0);
        LocalDateTime earlier = (LocalDateTime) in.get(1);
        long months = 12L * (later.getYear() - earlier.getYear()) + later.getMonthValue() - earlier.getMonthValue();
        boolean whole = later.getDayOfMonth() == earlier.getDayOfMonth()
                || (later.plusDays(1).getDayOfMonth() == 1
                        && earlier.plusDays(1).getDayOfMonth() == 1);
        long rest = whole ? 0 : intoMonth(later) - intoMonth(earlier);
        return BigDecimal.valueOf(rest)
                .divide(
                        BigDecimal.valueOf(31 * DatePart.DAY.micros()),
                        in.result().scale(),
                        RoundingMode.HALF_UP)
                .add(BigDecimal.valueOf(months));
    }

    private static long intoMonth(LocalDateTime value) {
        return TimeZones.micros(value.withMonth(1).withYear(1970));
    }

    private static Expr convertWall(CallSite call) {
        List<Expr> args = List.of(
                call.arg(0),
                Coercions.text(call.settings(), call.arg(1)),
                call.cast(call.arg(2), SqlType.TIMESTAMP_NTZ));
        Optional<String> sql = zone(args.get(0))
                .flatMap(from ->
                        zone(args.get(1)).map(to -> ZoneShift.TO_WALL.sql(to, ZoneShift.TO_INSTANT.sql(from, "$2"))));
        return moved(call, CONVERT_WALL, SqlType.TIMESTAMP_NTZ, args, sql);
    }

    private static Expr inZone(CallSite call) {
        List<Expr> args = List.of(call.arg(0), Casts.implicit(call.settings(), call.arg(1), SqlType.TIMESTAMP_LTZ));
        Optional<String> sql = zone(call.arg(0)).map(zone -> Timestamps.inZone(zone, "$1"));
        return moved(call, IN_ZONE, SqlType.TIMESTAMP_TZ, args, sql);
    }

    /** The last argument in another zone: by the SQL, which there is for constant zones, or else by the kernel. */
    private static Expr moved(CallSite call, Kernel general, SqlType type, List<Expr> args, Optional<String> sql) {
        List<SqlType> types = Lists.map(args, Expr::type);
        int last = args.size() - 1;
        return general.calledAs(call.name()).behind(call.settings(), type, args, (width, kernel) -> {
            String nanos = width.hasNanos() ? Nanos.nanos("$" + last, types.get(last), width) : "0";
            return sql.map(text -> TimeTemplate.withNanos(text, nanos, type, types, width))
                    .orElse(kernel);
        });
    }

    private static Optional<ZoneId> zone(Expr name) {
        return Literals.textOf(name).map(TimeZones::named);
    }
}
