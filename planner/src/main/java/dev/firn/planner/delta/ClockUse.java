package dev.firn.planner.delta;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.SqlType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Optional;

/** What the passing of time alone does to a query's result. */
final class ClockUse {
    /** How often some reading of the clock changes. */
    private enum Pace {
        NEVER,
        DAILY,
        ALWAYS
    }

    private Pace inFilters = Pace.NEVER;
    private Pace inJoins = Pace.NEVER;
    private Pace inValues = Pace.NEVER;

    ClockUse(Plan plan) {
        for (Plan operator : Plans.operators(plan)) {
            Pace pace = Plans.expressions(operator).stream()
                    .map(ClockUse::pace)
                    .max(Comparator.naturalOrder())
                    .orElse(Pace.NEVER);
            if (operator instanceof Plan.Filter
                    || (operator instanceof Plan.Join join && join.kind() == Plan.Join.Kind.INNER)) {
                inFilters = faster(inFilters, pace);
            } else if (operator instanceof Plan.Join) {
                inJoins = faster(inJoins, pace);
            } else {
                inValues = faster(inValues, pace);
            }
        }
    }

    static boolean readsInstant(Expr expr) {
        return pace(expr) == Pace.ALWAYS;
    }

    private static Pace pace(Expr expr) {
        if (expr instanceof Expr.Now) {
            return Pace.ALWAYS;
        }
        return isToday(expr)
                ? Pace.DAILY
                : Exprs.children(expr).stream()
                        .map(ClockUse::pace)
                        .max(Comparator.naturalOrder())
                        .orElse(Pace.NEVER);
    }

    /** CURRENT_DATE is the clock, cast until it is a DATE. */
    private static boolean isToday(Expr expr) {
        Expr inner = expr;
        while (inner instanceof Expr.Call call && call.operation().isCast()) {
            inner = call.args().get(0);
        }
        return inner instanceof Expr.Now && expr.type().is(SqlType.Kind.DATE);
    }

    private static Pace faster(Pace first, Pace second) {
        return first.compareTo(second) >= 0 ? first : second;
    }

    boolean any() {
        return faster(inFilters, faster(inJoins, inValues)) != Pace.NEVER;
    }

    /** Whether the instant of a refresh ends up in the result's values. */
    boolean stampsRows() {
        return inValues == Pace.ALWAYS;
    }

    /** Whether rows can differ between two instants though no input moved. A mere stamp is not worth a refresh. */
    boolean moved(Instant before, Instant after, ZoneId zone) {
        return !before.equals(after)
                && (faster(inFilters, inJoins) == Pace.ALWAYS
                        || (any()
                                && newDay(before, after, zone)
                                && !(stampsRows() && faster(inFilters, inJoins) == Pace.NEVER)));
    }

    /** Why no rule can follow the clock between two instants, if none can. */
    Optional<String> recomputeReason(Instant before, Instant after, ZoneId zone) {
        if (inJoins == Pace.ALWAYS && !before.equals(after)) {
            return Optional.of(
                    "An outer join or subquery matches rows by the current time, so any row may have changed. Move that condition to WHERE.");
        }
        return faster(inJoins, inValues) != Pace.NEVER && newDay(before, after, zone)
                ? Optional.of("The day changed, and the query computes with CURRENT_DATE outside a filter.")
                : Optional.empty();
    }

    private static boolean newDay(Instant before, Instant after, ZoneId zone) {
        return !LocalDate.ofInstant(before, zone).equals(LocalDate.ofInstant(after, zone));
    }
}
