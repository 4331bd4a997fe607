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
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A correlated query taken apart: for an outer row, its rows are those of the plan that meet the conditions.
 *
 * @param plan names no outer column, and has the query's columns and those that the conditions read
 */
record Correlated(Plan plan, List<Expr> conditions) {
    /** An equality between an inner column and an outer expression. */
    private record Link(Logic comparison, Assignment inner, Expr outer) {}

    /** Lifts the conditions out of the query, where its shape lets them pass. */
    static Optional<Correlated> lift(Plan query, Set<Column> outer) {
        if (!Plans.isCorrelated(query, outer)) {
            return Optional.of(new Correlated(query, List.of()));
        }
        if (query instanceof Plan.Filter filter) {
            List<Expr> terms = Logic.conjuncts(filter.condition());
            List<Expr> lifted = Lists.filter(terms, term -> Exprs.reads(term, outer));
            return lift(filter.input(), outer)
                    .map(input -> new Correlated(
                            Plans.filter(input.plan, Logic.all(Lists.minus(terms, lifted))),
                            Lists.concat(input.conditions, lifted)));
        }
        if (!(query instanceof Plan.Unary unary)
                || Plans.expressions(query).stream().anyMatch(expr -> Exprs.reads(expr, outer))) {
            return Optional.empty();
        }
        return lift(unary.input(), outer).flatMap(input -> input.under(unary, outer));
    }

    private Optional<Correlated> under(Plan.Unary operator, Set<Column> outer) {
        if (operator instanceof Plan.Project project) {
            List<Column> needed = Lists.filter(
                    Exprs.columns(conditions),
                    column -> plan.columns().contains(column)
                            && !project.columns().contains(column));
            return Optional.of(new Correlated(
                    new Plan.Project(plan, Lists.concat(project.assignments(), Lists.map(needed, Assignment::keep))),
                    conditions));
        }
        if (operator instanceof Plan.Aggregate aggregate) {
            return aggregate.keys().isEmpty() ? Optional.empty() : grouped(aggregate, outer);
        }
        if (operator instanceof Plan.Unnest) {
            return Optional.of(new Correlated(Plans.mapInputs(operator, input -> plan), conditions));
        }
        return byKeys(outer, (input, keys) -> Partitions.within(operator, input, keys));
    }

    /** The aggregate for each outer value at once. Without keys of its own, it lacks the rows of empty groups. */
    Optional<Correlated> grouped(Plan.Aggregate aggregate, Set<Column> outer) {
        return byKeys(
                outer,
                (input, keys) -> new Plan.Aggregate(input, Lists.union(aggregate.keys(), keys), aggregate.calls()));
    }

    /** Runs an operator for each value of the inner sides of the conditions, if those are all equalities. */
    private Optional<Correlated> byKeys(Set<Column> outer, BiFunction<Plan, List<Column>, Plan> operator) {
        List<Link> links = conditions.stream()
                .flatMap(condition -> link(condition, outer).stream())
                .toList();
        if (links.size() < conditions.size()) {
            return Optional.empty();
        }
        Plan keyed = Plans.extend(plan, Lists.map(links, Link::inner));
        return Optional.of(new Correlated(
                operator.apply(keyed, Lists.map(links, link -> link.inner().column())),
                Lists.map(
                        links,
                        link -> link.comparison().of(link.outer(), link.inner().column()))));
    }

    boolean hasEquality(Set<Column> outer) {
        return conditions.stream().anyMatch(condition -> link(condition, outer).isPresent());
    }

    private Optional<Link> link(Expr condition, Set<Column> outer) {
        if (condition instanceof Expr.Call call
                && (call.operation() == Logic.EQUAL || call.operation() == Logic.SAME)) {
            for (int side = 0; side < 2; side++) {
                Expr inner = call.args().get(side);
                Expr other = call.args().get(1 - side);
                if (!Exprs.reads(inner, outer) && !Exprs.reads(other, plan.columns())) {
                    return Optional.of(new Link((Logic) call.operation(), Assignment.fresh("key", inner), other));
                }
            }
        }
        return Optional.empty();
    }
}
