package dev.firn.planner.plan;

import java.util.List;
import java.util.function.BiPredicate;

/**
 * Removes the parts of a plan that cannot give a row. Planning a small query costs more than running it, so this saves
 * time.
 *
 * @param findsNothing whether a scan surely has no row that meets a condition
 */
public record EmptyInputs(BiPredicate<Plan.Scan, Expr> findsNothing) {

    /** Whether a plan that has been {@link #reduced} is known to have no rows. */
    public static boolean isEmpty(Plan plan) {
        return plan instanceof Plan.Values values && values.rows().isEmpty();
    }

    /** A plan with the same columns and rows. */
    public Plan reduced(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return findsNothing.test(scan, Expr.TRUE) ? none(plan) : plan;
        }
        if (plan instanceof Plan.Filter filter && filter.input() instanceof Plan.Scan scan) {
            return findsNothing.test(scan, filter.condition()) ? none(plan) : plan;
        }
        if (plan instanceof Plan.Recursive) {
            return plan;
        }
        Plan rest = Plans.mapInputs(plan, this::reduced);
        if (rest instanceof Plan.Join join) {
            return join(join);
        }
        if (rest instanceof Plan.UnionAll union) {
            List<Plan> inputs = Lists.filter(union.inputs(), input -> !isEmpty(input));
            return inputs.isEmpty() ? none(union) : new Plan.UnionAll(inputs, union.columns());
        }
        boolean alwaysOneRow =
                rest instanceof Plan.Aggregate total && total.keys().isEmpty();
        return rest instanceof Plan.Unary unary && isEmpty(unary.input()) && !alwaysOneRow ? none(rest) : rest;
    }

    private static Plan join(Plan.Join join) {
        boolean noLeft = isEmpty(join.left());
        boolean noRight = isEmpty(join.right());
        return switch (join.kind()) {
            case INNER, SEMI -> noLeft || noRight ? none(join) : join;
            case ANTI -> noLeft || noRight ? join.left() : join;
            case LEFT -> noLeft ? none(join) : join;
            case FULL -> noLeft && noRight ? none(join) : join;
        };
    }

    private static Plan none(Plan plan) {
        return new Plan.Values(plan.columns(), List.of());
    }
}
