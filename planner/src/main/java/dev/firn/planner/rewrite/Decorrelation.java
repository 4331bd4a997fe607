package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.HashSet;
import java.util.List;

/** Replaces subqueries and lateral joins by plain joins, innermost first. The plan must not be volatile, nor a recursion correlated. */
final class Decorrelation {
    private Decorrelation() {}

    static Plan apply(Plan query) {
        return Plans.rewrite(query, Decorrelation::operator);
    }

    private static Plan operator(Plan plan) {
        if (plan instanceof Plan.Join join) {
            return join(join);
        }
        if (Plans.expressions(plan).stream().noneMatch(Exprs::hasSubquery)) {
            return plan;
        }
        if (plan instanceof Plan.Values values) {
            return Plans.mapInputs(asUnion(values), Decorrelation::operator);
        }
        SubqueryJoins joins = new SubqueryJoins(((Plan.Unary) plan).input());
        if (plan instanceof Plan.Filter filter) {
            Expr rest = Logic.all(Lists.map(Logic.conjuncts(filter.condition()), joins::filter));
            return Plans.select(Plans.filter(joins.joined(), rest), plan.columns());
        }
        Plan replaced = Plans.map(plan, input -> input, joins::replace);
        return Plans.select(Plans.mapInputs(replaced, input -> joins.joined()), plan.columns());
    }

    private static Plan join(Plan.Join join) {
        Plan left = join.left();
        Plan right = join.right();
        Expr condition = join.condition();
        if (Exprs.hasSubquery(condition)) {
            if (join.kind() == Plan.Join.Kind.FULL) {
                return fullJoin(join);
            }
            List<Expr> nested = Lists.filter(Logic.conjuncts(condition), Exprs::hasSubquery);
            condition = Logic.all(Lists.minus(Logic.conjuncts(condition), nested));
            if (join.kind() == Plan.Join.Kind.INNER) {
                return operator(
                        new Plan.Filter(join(new Plan.Join(join.kind(), left, right, condition)), Logic.all(nested)));
            }
            // As a filter of the right side, which makes the join lateral if the subquery reads the left.
            right = operator(new Plan.Filter(right, Logic.all(nested)));
        }
        Plan lateral = right;
        Correlated lifted =
                Correlated.lift(lateral, new HashSet<>(left.columns())).orElseGet(() -> Domain.bind(lateral, left));
        return Plans.select(
                new Plan.Join(join.kind(), left, lifted.plan(), Logic.all(Lists.plus(lifted.conditions(), condition))),
                join.columns());
    }

    /** A full join is the left join, and the right rows that have no match. */
    private static Plan fullJoin(Plan.Join join) {
        Plan matched = join(new Plan.Join(Plan.Join.Kind.LEFT, join.left(), join.right(), join.condition()));
        Plan unmatched = join(new Plan.Join(Plan.Join.Kind.ANTI, join.right(), join.left(), join.condition()));
        return new Plan.UnionAll(
                List.of(
                        matched,
                        Plans.select(Plans.padded(unmatched, join.left().columns()), join.columns())),
                join.columns());
    }

    /** Rows of expressions as projections, which subqueries and outer values can be joined under. */
    static Plan asUnion(Plan.Values values) {
        List<Plan> rows = Lists.map(values.rows(), row -> Plans.compute(Plan.Values.ONE_ROW, "value", row));
        return new Plan.UnionAll(rows, values.columns());
    }
}
