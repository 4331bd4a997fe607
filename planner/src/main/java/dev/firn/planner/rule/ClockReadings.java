package dev.firn.planner.rule;

import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Steps;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the parts of a condition that read the clock, and the range of values that time passes over in a refresh. */
public final class ClockReadings {
    /**
     * Margins for a widened range: more than any daylight saving shift, and more than the day that a DATE stands for.
     */
    private static final Duration ZONE_SHIFT = Duration.ofHours(2);

    private static final Duration WHOLE_DAYS = Duration.ofDays(2);

    private ClockReadings() {}

    /** The largest parts of an expression that depend on the clock and on no row. */
    public static List<Expr> readings(Expr expr) {
        if (!Exprs.readsClock(expr)) {
            return List.of();
        }
        return Exprs.isConstant(expr)
                        && !holdsLambda(expr)
                        && !(expr instanceof Expr.Aggregate || expr instanceof Expr.Windowed)
                ? List.of(expr)
                : Lists.distinct(Lists.flatMap(Exprs.children(expr), ClockReadings::readings));
    }

    private static boolean holdsLambda(Expr expr) {
        return Exprs.contains(expr, ClockReadings::isLambdaPart);
    }

    private static boolean isLambdaPart(Expr expr) {
        return expr instanceof Expr.Call call && call.operation().isLambdaPart();
    }

    static List<Expr.Literal> evaluate(Steps steps, List<Expr> constants) {
        List<@Nullable Object> row = steps.read(Plans.compute(Plan.Values.ONE_ROW, "value", constants))
                .get(0);
        return Lists.generate(
                constants.size(),
                i -> new Expr.Literal(row.get(i), constants.get(i).type()));
    }

    /**
     * Every use of the clock as a comparison of a row's value (left) with a reading (right). Empty if some use is not.
     */
    static Optional<List<Comparison>> compared(Expr condition) {
        if (!Exprs.readsClock(condition)) {
            return Optional.of(List.of());
        }
        if (Exprs.isConstant(condition) || isLambdaPart(condition)) {
            return Optional.empty();
        }
        Optional<Comparison> direct = Comparison.bothWays(condition)
                .filter(it -> Exprs.isConstant(it.right()) && !holdsLambda(it.right()) && !Exprs.readsClock(it.left()))
                .findFirst();
        if (direct.isPresent()) {
            return direct.map(List::of);
        }
        List<Optional<List<Comparison>>> parts = Lists.map(Exprs.children(condition), ClockReadings::compared);
        return parts.stream().allMatch(Optional::isPresent)
                ? Optional.of(Lists.flatMap(parts, Optional::orElseThrow))
                : Optional.empty();
    }

    /** The rows for which some comparison can come out differently at the two readings. */
    static Restriction passed(Steps steps, Expr condition, Map<Expr, Expr.Literal> then, Map<Expr, Expr.Literal> now) {
        List<Restriction.Range> ranges = new ArrayList<>();
        for (Comparison compared : compared(condition).orElse(List.of())) {
            Expr.Literal first = Objects.requireNonNull(then.get(compared.right()));
            Expr.Literal second = Objects.requireNonNull(now.get(compared.right()));
            if (first.equals(second)) {
                continue;
            }
            if (first.value() == null || second.value() == null || !ValueOrder.covers(first.type())) {
                return Restriction.NONE;
            }
            boolean rising = ValueOrder.compare(first.value(), second.value()) <= 0;
            ranges.add(uncast(
                    steps, new Restriction.Range(compared.left(), rising ? first : second, rising ? second : first)));
        }
        return ranges.isEmpty() ? Restriction.NONE : Restriction.inAnyOf(ranges);
    }

    /**
     * Turns a range of a cast date or timestamp into a slightly wider range of the column itself, which can prune
     * files.
     */
    private static Restriction.Range uncast(Steps steps, Restriction.Range range) {
        if (!(range.target() instanceof Expr.Call cast)
                || !cast.operation().isCast()
                || !isTemporal(cast.type())
                || !isTemporal(cast.args().get(0).type())) {
            return range;
        }
        Expr stored = cast.args().get(0);
        Instant least = instant(range.least());
        Instant greatest = instant(range.greatest());
        Duration slack = WHOLE_DAYS;
        if (cast.type().holdsTimestamp() && stored.type().holdsTimestamp()) {
            // What the cast does to each end tells the zone's offset there.
            List<Expr.Literal> moved = evaluate(
                    steps,
                    Lists.map(
                            List.of(least, greatest),
                            end -> new Expr.Call(
                                    cast.operation(),
                                    Lists.concat(
                                            List.of(literal(end, stored.type())),
                                            cast.args().subList(1, cast.args().size())),
                                    cast.type())));
            least = least.minus(Duration.between(least, instant(moved.get(0))));
            greatest = greatest.minus(Duration.between(greatest, instant(moved.get(1))));
            slack = ZONE_SHIFT;
        }
        return uncast(
                steps,
                new Restriction.Range(
                        stored,
                        literal(least.minus(slack), stored.type()),
                        literal(greatest.plus(slack), stored.type())));
    }

    private static boolean isTemporal(SqlType type) {
        return type.is(SqlType.Kind.DATE) || type.is(SqlType.Kind.TIMESTAMP_NTZ) || type.is(SqlType.Kind.TIMESTAMP_LTZ);
    }

    private static Instant instant(Expr.Literal literal) {
        Object value = Objects.requireNonNull(literal.value());
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        return value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
    }

    private static Expr.Literal literal(Instant instant, SqlType type) {
        LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        return new Expr.Literal(
                type.is(SqlType.Kind.DATE)
                        ? local.toLocalDate()
                        : type.is(SqlType.Kind.TIMESTAMP_NTZ) ? local : instant,
                type);
    }
}
