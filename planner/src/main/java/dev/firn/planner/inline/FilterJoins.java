package dev.firn.planner.inline;

import dev.firn.planner.change.Equality;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the joins that a filter stands for, so that their keys reach the scans. DuckDB does this for itself. */
final class FilterJoins {
    private FilterJoins() {}

    /** The same rows with one term moved into a join; null if there is none to move. */
    static @Nullable Plan of(Plan.Filter filter) {
        List<Expr> terms = Logic.conjuncts(filter.condition());
        for (Expr term : terms) {
            Plan joined = joined(filter.input(), term);
            if (joined != null) {
                return Plans.filter(joined, Logic.all(Lists.minus(terms, List.of(term))));
            }
        }
        return null;
    }

    private static @Nullable Plan joined(Plan input, Expr term) {
        if (term instanceof Expr.Subquery in && in.kind() == Expr.Subquery.Kind.ANY) {
            return Plans.outerColumns(in.query()).isEmpty()
                    ? new Plan.Join(Plan.Join.Kind.SEMI, input, in.query(), in.test())
                    : null;
        }
        if (input instanceof Plan.Join join && join.kind() == Plan.Join.Kind.INNER && JavaForms.cover(term)) {
            List<Equality> equal = Equality.between(
                    List.of(term), join.left().columns(), join.right().columns());
            return equal.isEmpty()
                    ? null
                    : new Plan.Join(join.kind(), join.left(), join.right(), Logic.all(List.of(join.condition(), term)));
        }
        return null;
    }
}
