package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Moves each term of a filter as low as it can go. A term that could fail on some value never passes an operator that
 * removes rows, since that operator may be what guards it.
 */
final class FilterPushdown {
    private FilterPushdown() {}

    static Plan apply(Plan plan) {
        return push(plan, List.of());
    }

    private static Plan push(Plan plan, List<Expr> terms) {
        if (plan instanceof Plan.Filter filter) {
            List<Expr> own = Lists.flatMap(Logic.conjuncts(filter.condition()), FilterPushdown::factors);
            List<Expr> held = Lists.filter(terms, Predicates::canFail);
            return above(push(filter.input(), Lists.union(own, Lists.minus(terms, held))), held);
        }
        if (plan instanceof Plan.Project project) {
            // Only through renames: computing a value twice costs more than filtering a little later saves.
            Map<Column, Expr> definitions = Plans.definitions(project);
            List<Expr> passing = Lists.filter(
                    terms,
                    term -> Exprs.columns(term).stream()
                            .map(definitions::get)
                            .allMatch(value ->
                                    value instanceof Column || Exprs.readsClock(Objects.requireNonNull(value))));
            Plan input = push(project.input(), Lists.map(passing, term -> Exprs.substitute(term, definitions)));
            return above(new Plan.Project(input, project.assignments()), Lists.minus(terms, passing));
        }
        if (plan instanceof Plan.UnionAll union) {
            return Plans.mapInputs(
                    union,
                    input -> push(
                            input,
                            Lists.map(
                                    terms,
                                    term -> Exprs.substitute(term, Lists.pair(union.columns(), input.columns())))));
        }
        if (plan instanceof Plan.Join join) {
            List<Expr> held = Lists.filter(terms, term -> Predicates.canFail(term) && !Predicates.isJoinKey(term));
            JoinTerms placed = JoinTerms.place(join, Lists.minus(terms, held));
            Plan joined = new Plan.Join(
                    placed.kind(),
                    push(join.left(), placed.left()),
                    push(join.right(), placed.right()),
                    Logic.all(placed.on()));
            return above(joined, Lists.concat(placed.above(), held));
        }
        List<Column> unaffected = plan instanceof Plan.Aggregate aggregate
                ? aggregate.keys()
                : plan instanceof Plan.Unnest unnest ? unnest.input().columns() : List.of();
        List<Expr> passing = Lists.filter(
                terms,
                term -> !unaffected.isEmpty()
                        && !Predicates.canFail(term)
                        && unaffected.containsAll(Exprs.columns(term)));
        return above(Plans.mapInputs(plan, input -> push(input, passing)), Lists.minus(terms, passing));
    }

    private static Plan above(Plan plan, List<Expr> terms) {
        return Plans.filter(plan, Logic.all(terms));
    }

    /** The term, and before it what all its alternatives have in common, which may be a join's only equality. */
    private static List<Expr> factors(Expr term) {
        List<Expr> alternatives = Predicates.disjuncts(term);
        List<Expr> common = Lists.filter(
                Logic.conjuncts(alternatives.get(0)),
                factor -> !Predicates.canFail(factor)
                        && alternatives.stream()
                                .allMatch(other -> Logic.conjuncts(other).contains(factor)));
        return Lists.union(common, List.of(term));
    }
}
