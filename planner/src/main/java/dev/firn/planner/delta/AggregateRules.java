package dev.firn.planner.delta;

import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.rule.RegroupRule;
import java.util.List;
import java.util.function.IntSupplier;

/** Chooses the rules of a GROUP BY. */
final class AggregateRules {
    private AggregateRules() {}

    /** {@code parts} numbers the hidden tables. */
    static Rule of(Rule input, Plan.Aggregate aggregate, boolean incremental, IntSupplier parts) {
        List<Expr.Aggregate> calls = Lists.map(aggregate.calls(), call -> (Expr.Aggregate) call.value());
        if (!incremental
                || !calls.stream()
                        .allMatch(call -> call.function() instanceof BasicAggregation
                                && call.args().size() <= 1)) {
            return RegroupRule.aggregate(parts.getAsInt(), input, aggregate);
        }
        return DistinctCalls.accumulate(input, aggregate, parts);
    }
}
