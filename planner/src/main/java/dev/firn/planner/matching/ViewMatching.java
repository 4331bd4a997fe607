package dev.firn.planner.matching;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Replaces each largest block of a plan that a materialized view can answer. */
public record ViewMatching(List<Offer> offers) {

    /** A plan with the same columns and rows, provided that the views are current. */
    public static Plan rewrite(Plan plan, Collection<Offer> offers) {
        return offers.isEmpty()
                ? plan
                : new ViewMatching(offers.stream().sorted(Offer.smallestFirst()).toList()).whole(plan);
    }

    private Plan whole(Plan plan) {
        return rewrite(plan, Set.copyOf(plan.columns()));
    }

    private Plan rewrite(Plan plan, Set<Column> needed) {
        Optional<Plan> answered = QueryBlock.of(plan)
                .flatMap(block -> offers.stream()
                        .flatMap(offer -> offer.answer(block, plan.columns(), needed).stream())
                        .findFirst());
        if (answered.isPresent()) {
            return answered.get();
        }
        Set<Column> below = neededBelow(plan, needed);
        return Plans.map(
                plan,
                input -> rewrite(input, below),
                expr -> Exprs.rewrite(
                        expr,
                        node -> node instanceof Expr.Subquery subquery
                                ? new Expr.Subquery(subquery.kind(), whole(subquery.query()), subquery.test())
                                : node));
    }

    private static Set<Column> neededBelow(Plan plan, Set<Column> needed) {
        if (plan instanceof Plan.Project project) {
            return Set.copyOf(Exprs.columns(project.assignments().stream()
                    .filter(output -> needed.contains(output.column()) || !(output.value() instanceof Column))
                    .map(Assignment::value)
                    .toList()));
        }
        Set<Column> below = new HashSet<>(needed);
        below.addAll(Exprs.columns(Plans.expressions(plan)));
        if (plan instanceof Plan.Aggregate aggregate) {
            below.addAll(aggregate.keys());
        } else if (plan instanceof Plan.Join join) {
            below.addAll(Plans.outerColumns(join.right()));
        } else if (!(plan instanceof Plan.Unary)) {
            plan.inputs().forEach(input -> below.addAll(input.columns()));
        }
        return below;
    }
}
