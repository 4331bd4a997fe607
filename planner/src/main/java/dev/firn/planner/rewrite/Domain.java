package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;

/**
 * Decorrelates any query by running it for every distinct outer value at once, after Neumann and Kemper, "Unnesting
 * Arbitrary Queries" (2015). The values join each uncorrelated leaf, and travel up as extra columns.
 */
record Domain(Plan outerRows, List<Column> outer) {

    /** A plan with a copy of each outer column. */
    private record Bound(Plan plan, List<Column> copies) {}

    static Correlated bind(Plan query, Plan outerRows) {
        Domain domain = new Domain(outerRows, Lists.filter(Plans.outerColumns(query), outerRows.columns()::contains));
        Bound bound = domain.push(query);
        return new Correlated(
                bound.plan(), Lists.zip(domain.outer, bound.copies(), (column, copy) -> Logic.SAME.of(column, copy)));
    }

    private Bound values() {
        List<Column> copies = Lists.map(outer, Column::copy);
        return new Bound(
                new Plan.Aggregate(
                        new Plan.Project(outerRows, Lists.zip(copies, outer, Assignment::new)), copies, List.of()),
                copies);
    }

    private Bound push(Plan plan) {
        if (!Plans.isCorrelated(plan, outer)) {
            Bound values = values();
            return new Bound(new Plan.Join(Plan.Join.Kind.INNER, values.plan(), plan, Expr.TRUE), values.copies());
        }
        if (plan instanceof Plan.Unary unary) {
            Bound input = push(unary.input());
            return unary(
                    (Plan.Unary) Plans.map(unary, old -> input.plan(), expr -> local(expr, input.copies())),
                    input.copies());
        }
        if (plan instanceof Plan.Join join) {
            return join(join);
        }
        if (plan instanceof Plan.UnionAll union) {
            List<Column> copies = Lists.map(outer, Column::copy);
            List<Plan> branches = Lists.map(union.inputs(), input -> {
                Bound branch = push(input);
                return Plans.select(branch.plan(), Lists.concat(input.columns(), branch.copies()));
            });
            return new Bound(new Plan.UnionAll(branches, Lists.concat(union.columns(), copies)), copies);
        }
        return push(Decorrelation.asUnion((Plan.Values) plan));
    }

    private Bound unary(Plan.Unary plan, List<Column> copies) {
        if (plan instanceof Plan.Project project) {
            return new Bound(
                    new Plan.Project(
                            plan.input(), Lists.concat(project.assignments(), Lists.map(copies, Assignment::keep))),
                    copies);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            Plan grouped = new Plan.Aggregate(plan.input(), Lists.concat(aggregate.keys(), copies), aggregate.calls());
            if (!aggregate.keys().isEmpty()) {
                return new Bound(grouped, copies);
            }
            Bound values = values();
            return new Bound(
                    EmptyGroups.join(values.plan(), (Plan.Aggregate) grouped, same(values.copies(), copies)),
                    values.copies());
        }
        return new Bound(
                plan instanceof Plan.Window || plan instanceof Plan.Sort
                        ? Partitions.within(plan, plan.input(), copies)
                        : plan,
                copies);
    }

    private Bound join(Plan.Join join) {
        Bound left = push(join.left());
        Expr condition = local(join.condition(), left.copies());
        if (!Plans.isCorrelated(join.right(), outer) && join.kind() != Plan.Join.Kind.FULL) {
            return new Bound(new Plan.Join(join.kind(), left.plan(), join.right(), condition), left.copies());
        }
        Bound right = push(join.right());
        Plan joined = new Plan.Join(
                join.kind(),
                left.plan(),
                right.plan(),
                Logic.all(List.of(same(left.copies(), right.copies()), condition)));
        if (join.kind() != Plan.Join.Kind.FULL) {
            return new Bound(joined, left.copies());
        }
        List<Assignment> either =
                Lists.zip(left.copies(), right.copies(), (a, b) -> Assignment.fresh(a.name(), Logic.COALESCE.of(a, b)));
        return new Bound(Plans.extend(joined, either), Lists.map(either, Assignment::column));
    }

    private Expr local(Expr expr, List<Column> copies) {
        return Exprs.substitute(expr, Lists.pair(outer, copies));
    }

    private static Expr same(List<Column> first, List<Column> second) {
        return Logic.all(Lists.zip(first, second, (a, b) -> Logic.SAME.of(a, b)));
    }
}
