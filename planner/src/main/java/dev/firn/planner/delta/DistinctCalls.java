package dev.firn.planner.delta;

import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.rule.AccumulateRule;
import dev.firn.planner.rule.ProjectRule;
import dev.firn.planner.rule.SharedRule;
import dev.firn.planner.rule.UnionRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Maintains COUNT and SUM of DISTINCT. COUNT(DISTINCT x) is a plain count over the distinct pairs of group and x, so
 * each distinct argument gets its own DISTINCT rule. One aggregate then reads the union of those and the input, in
 * which each branch has NULL for the arguments of the others.
 */
final class DistinctCalls {
    private DistinctCalls() {}

    static Rule accumulate(Rule input, Plan.Aggregate aggregate, IntSupplier parts) {
        List<Column> groups = aggregate.keys();
        List<Expr.Aggregate> calls = Lists.map(aggregate.calls(), call -> (Expr.Aggregate) call.value());
        List<Expr> distinct = Lists.distinct(Lists.map(
                Lists.filter(calls, DistinctCalls::counts), call -> call.args().get(0)));
        if (distinct.isEmpty()) {
            return AccumulateRule.of(parts.getAsInt(), input, groups, aggregate.calls());
        }
        List<Expr> plain =
                Lists.distinct(Lists.map(Lists.filter(calls, call -> !counts(call)), DistinctCalls::argument));
        List<Column> arguments =
                Lists.map(Lists.concat(plain, distinct), value -> Column.fresh("argument", value.type()));
        Rule shared = new SharedRule(input);
        List<Rule> branches = new ArrayList<>();
        List<List<Expr>> values = new ArrayList<>();
        if (!plain.isEmpty()) {
            branches.add(shared);
            values.add(Lists.concat(groups, placed(arguments, 0, plain)));
        }
        for (int i = 0; i < distinct.size(); i++) {
            Assignment value = Assignment.fresh(
                    distinct.get(i) instanceof Column column ? column.name() : "an expression", distinct.get(i));
            Rule pairs = ProjectRule.of(shared, Lists.plus(Lists.map(groups, Assignment::keep), value));
            branches.add(AccumulateRule.of(parts.getAsInt(), pairs, Lists.plus(groups, value.column()), List.of()));
            values.add(Lists.concat(groups, placed(arguments, plain.size() + i, List.of(value.column()))));
        }
        List<Assignment> rewritten = Lists.zip(aggregate.calls(), calls, (assignment, call) -> {
            int index =
                    counts(call) ? plain.size() + distinct.indexOf(call.args().get(0)) : plain.indexOf(argument(call));
            return new Assignment(
                    assignment.column(), ((BasicAggregation) call.function()).of(call.type(), arguments.get(index)));
        });
        return AccumulateRule.of(
                parts.getAsInt(), UnionRule.of(branches, values, Lists.concat(groups, arguments)), groups, rewritten);
    }

    /** Whether DISTINCT makes a difference to the call. */
    private static boolean counts(Expr.Aggregate call) {
        return call.distinct()
                && (call.function() == BasicAggregation.COUNT || call.function() == BasicAggregation.SUM);
    }

    private static Expr argument(Expr.Aggregate call) {
        return call.args().isEmpty() ? Expr.TRUE : call.args().get(0);
    }

    private static List<Expr> placed(List<Column> arguments, int from, List<Expr> values) {
        List<Expr> row = new ArrayList<>(Lists.map(arguments, argument -> Expr.Literal.nullOf(argument.type())));
        Collections.copy(row.subList(from, from + values.size()), values);
        return row;
    }
}
