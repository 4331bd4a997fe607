package dev.firn.planner.delta;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.SqlType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What the passing of time alone does to a query's result. */
final class ClockUse {
    /** How often some reading of the clock changes. */
    private enum Frequency {
        NEVER,
        DAILY,
        ALWAYS
    }

    private Frequency inFilters = Frequency.NEVER;
    private Frequency inJoins = Frequency.NEVER;
    private Frequency inValues = Frequency.NEVER;

    ClockUse(Plan plan) {
        for (Plan operator : Plans.operators(plan)) {
            Frequency frequency = fastest(Plans.expressions(operator));
            if (operator instanceof Plan.Filter
                    || (operator instanceof Plan.Join join && join.kind() == Plan.Join.Kind.INNER)) {
                inFilters = faster(inFilters, frequency);
            } else if (operator instanceof Plan.Join) {
                inJoins = faster(inJoins, frequency);
            } else {
                inValues = faster(inValues, frequency);
            }
        }
    }

    static boolean readsInstant(Expr expr) {
        return frequency(expr) == Frequency.ALWAYS;
    }

    private static Frequency frequency(Expr expr) {
        if (expr instanceof Expr.Now) {
            return Frequency.ALWAYS;
        }
        return isToday(expr) ? Frequency.DAILY : fastest(Exprs.children(expr));
    }

    private static Frequency fastest(List<Expr> exprs) {
        return exprs.stream().map(ClockUse::frequency).reduce(Frequency.NEVER, ClockUse::faster);
    }

    /** CURRENT_DATE is the clock, cast until it is a DATE. */
    private static boolean isToday(Expr expr) {
        Expr inner = expr;
        while (inner instanceof Expr.Call call && call.operation().isCast()) {
            inner = call.args().get(0);
        }
        return inner instanceof Expr.Now && expr.type().is(SqlType.Kind.DATE);
    }

    private static Frequency faster(Frequency first, Frequency second) {
        return first.compareTo(second) >= 0 ? first : second;
    }

    boolean any() {
        return faster(inFilters, faster(inJoins, inValues)) != Frequency.NEVER;
    }

    /** Whether the instant of a refresh ends up in the result's values. */
    boolean stampsRows() {
        return inValues == Frequency.ALWAYS;
    }

    /**
     * Whether rows can differ between two instants though no input changed. CURRENT_TIMESTAMP in a select list does not
     * count.
     */
    boolean moved(Instant before, Instant after, ZoneId zone) {
        return !before.equals(after)
                && (faster(inFilters, inJoins) == Frequency.ALWAYS
                        || (any()
                                && newDay(before, after, zone)
                                && !(stampsRows() && faster(inFilters, inJoins) == Frequency.NEVER)));
    }

    /** Why no rule can follow the clock between two instants, if none can. */
    Optional<String> recomputeReason(Instant before, Instant after, ZoneId zone) {
        if (inJoins == Frequency.ALWAYS && !before.equals(after)) {
            return Optional.of(
                    "An outer join or subquery matches rows by the current time, so any row may have changed. Move that condition to WHERE.");
        }
        return faster(inJoins, inValues) != Frequency.NEVER && newDay(before, after, zone)
                ? Optional.of("The day changed, and the query computes with CURRENT_DATE outside a filter.")
                : Optional.empty();
    }

    private static boolean newDay(Instant before, Instant after, ZoneId zone) {
        return !LocalDate.ofInstant(before, zone).equals(LocalDate.ofInstant(after, zone));
    }
}
