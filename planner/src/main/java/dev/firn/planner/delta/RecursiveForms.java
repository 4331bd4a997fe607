package dev.firn.planner.delta;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.rewrite.Recursions;
import java.util.List;
import java.util.Optional;

/**
 * Finds the recursions that no rule follows. A step can be followed if it is linear: if it treats each row of the previous
 * round by itself, so that a change of that round leads to a change of the next, whatever the other rows are.
 */
record RecursiveForms(long recursion) {
    /** The plan is as it was bound, with its subqueries. */
    static Optional<Obstacle> obstacle(Plan plan) {
        return Lists.ofType(Plans.operators(plan), Plan.Recursive.class).stream()
                .flatMap(loop -> obstacleIn(loop).stream())
                .findFirst();
    }

    private static Optional<Obstacle> obstacleIn(Plan.Recursive loop) {
        if (!Plans.outerColumns(loop).isEmpty()) {
            return Optional.of(Obstacle.CORRELATED_RECURSION);
        }
        return new RecursiveForms(loop.id())
                .nonlinear(loop.step())
                .map(Obstacle::recursiveStep)
                .or(() -> keepsEveryRow(loop.step()) ? Optional.of(Obstacle.ENDLESS_RECURSION) : Optional.empty());
    }

    private static boolean keepsEveryRow(Plan step) {
        return step instanceof Plan.Project project ? keepsEveryRow(project.input()) : step instanceof Plan.Scan;
    }

    /** What the step does that is not linear, on the way from the previous round up to this operator. */
    private Optional<String> nonlinear(Plan plan) {
        if (!readsRound(plan)) {
            return Optional.of("ignores the CTE's rows");
        }
        List<Plan> reading = Lists.filter(plan.inputs(), this::readsRound);
        return own(plan, reading)
                .or(() -> reading.stream()
                        .flatMap(input -> nonlinear(input).stream())
                        .findFirst());
    }

    private Optional<String> own(Plan plan, List<Plan> reading) {
        if (Plans.expressions(plan).stream()
                .anyMatch(expr -> Exprs.contains(
                        expr, node -> node instanceof Expr.Subquery subquery && readsRound(subquery.query())))) {
            return Optional.of("reads the CTE in a subquery");
        }
        if (plan instanceof Plan.Join join) {
            if (reading.size() > 1) {
                return Optional.of("joins the CTE with itself");
            }
            boolean linear = join.kind() == Plan.Join.Kind.INNER
                    || (join.kind() != Plan.Join.Kind.FULL && readsRound(join.left()));
            return unless(linear, "has the CTE on the padded side of an outer join");
        }
        if (plan instanceof Plan.UnionAll union) {
            return unless(reading.size() == union.inputs().size(), "unites the CTE with other rows");
        }
        if (plan instanceof Plan.Sort sort) {
            return unless(sort.limit() == null && sort.offset() == 0, "has a LIMIT");
        }
        if (plan instanceof Plan.Window) {
            return Optional.of("has a window function");
        }
        if (plan instanceof Plan.Recursive) {
            return Optional.of("reads the CTE in another recursive one");
        }
        return unless(!(plan instanceof Plan.Aggregate), "has an aggregate or DISTINCT");
    }

    private static Optional<String> unless(boolean linear, String form) {
        return linear ? Optional.empty() : Optional.of(form);
    }

    private boolean readsRound(Plan plan) {
        return Recursions.readsRound(plan, recursion);
    }
}
