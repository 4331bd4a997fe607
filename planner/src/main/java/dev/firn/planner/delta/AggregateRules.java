package dev.firn.planner.delta;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.change.Rule;
import dev.firn.planner.function.aggregate.ExactSum;
import dev.firn.planner.function.aggregate.Restated;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.rule.AccumulateRule;
import dev.firn.planner.rule.ProjectRule;
import dev.firn.planner.rule.RegroupRule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * Chooses the rules of a GROUP BY. Whichever they are, a call that is {@link Restated} is computed that way, so that
 * refreshes and recomputes agree in every bit.
 */
final class AggregateRules {
    /** The arguments that are computed once, below the aggregate. */
    private final Map<Expr, Assignment> arguments = new LinkedHashMap<>();

    private final List<Assignment> calls = new ArrayList<>();

    private AggregateRules() {}

    /** {@code parts} numbers the hidden tables. */
    static Rule of(Rule input, Plan.Aggregate aggregate, boolean incremental, IntSupplier parts) {
        List<Assignment> restated = Lists.map(aggregate.calls(), AggregateRules::restated);
        if (restated.equals(aggregate.calls())) {
            return grouping(input, aggregate, incremental, parts);
        }
        AggregateRules split = new AggregateRules();
        restated.forEach(output -> split.noteArguments(output.value()));
        List<Assignment> outputs =
                Lists.map(restated, output -> new Assignment(output.column(), split.overColumns(output.value())));
        Rule extended = ProjectRule.extending(input, List.copyOf(split.arguments.values()));
        Plan.Aggregate basic = new Plan.Aggregate(aggregate.input(), aggregate.keys(), split.calls);
        return ProjectRule.of(
                grouping(extended, basic, incremental, parts),
                Lists.concat(Lists.map(aggregate.keys(), Assignment::keep), outputs));
    }

    private static Rule grouping(Rule input, Plan.Aggregate aggregate, boolean incremental, IntSupplier parts) {
        return incremental
                        && aggregate.calls().stream()
                                .allMatch(call -> AccumulateRule.canKeep((Expr.Aggregate) call.value()))
                ? DistinctCalls.accumulate(input, aggregate, parts)
                : RegroupRule.aggregate(parts.getAsInt(), input, aggregate);
    }

    /** A restatement repeats its arguments, which a volatile one does not allow. */
    private static Assignment restated(Assignment assignment) {
        Expr.Aggregate call = (Expr.Aggregate) assignment.value();
        return call.function() instanceof Restated function && !Exprs.isVolatile(call)
                ? new Assignment(assignment.column(), function.restatement().apply(call))
                : assignment;
    }

    private void noteArguments(Expr output) {
        for (Expr.Aggregate call : Lists.ofType(Exprs.nodes(output), Expr.Aggregate.class)) {
            if (call.function() instanceof ExactSum) {
                Lists.filter(call.args(), arg -> !(arg instanceof Column))
                        .forEach(arg -> arguments.putIfAbsent(arg, Assignment.fresh("an expression", arg)));
            }
        }
    }

    /** The output with a column in place of each aggregate call. */
    private Expr overColumns(Expr output) {
        if (!(output instanceof Expr.Aggregate given)) {
            return Exprs.mapChildren(output, this::overColumns);
        }
        Expr call = given.function() instanceof ExactSum || given.function() == BasicAggregation.COUNT
                ? Exprs.mapChildren(
                        given,
                        arg -> arguments.containsKey(arg)
                                ? requireNonNull(arguments.get(arg)).column()
                                : arg)
                : given;
        return Lists.find(calls, known -> known.value().equals(call) && !Exprs.isVolatile(call))
                .orElseGet(() -> {
                    calls.add(Assignment.fresh(given.function().name(), call));
                    return Lists.last(calls);
                })
                .column();
    }
}
