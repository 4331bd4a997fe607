package dev.firn.planner.delta;

import dev.firn.planner.change.Rule;
import dev.firn.planner.function.aggregate.ExactSum;
import dev.firn.planner.function.aggregate.OrderStatistic;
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
 * Maintains counts and sums of DISTINCT. COUNT(DISTINCT x) is a plain count over the distinct pairs of group and x, so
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
        List<Expr> plain = Lists.distinct(
                Lists.flatMap(Lists.filter(calls, call -> !counts(call)), call -> arguments(call, input.key())));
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
            List<Expr> args = Lists.map(
                    arguments(call, List.of()),
                    arg -> arguments.get(counts(call) ? plain.size() + distinct.indexOf(arg) : plain.indexOf(arg)));
            return new Assignment(
                    assignment.column(), new Expr.Aggregate(call.function(), args, false, List.of(), call.type()));
        });
        // A search of the union would read each group's distinct values too.
        Rule searched = ProjectRule.of(
                shared,
                Lists.concat(
                        Lists.map(groups, Assignment::keep),
                        Lists.zip(arguments.subList(0, plain.size()), plain, Assignment::new)));
        Rule union = UnionRule.of(branches, values, Lists.concat(groups, arguments));
        return AccumulateRule.of(parts.getAsInt(), union, searched, groups, rewritten);
    }

    /** Whether DISTINCT makes a difference to the call. */
    private static boolean counts(Expr.Aggregate call) {
        return call.distinct()
                && (call.function() == BasicAggregation.COUNT
                        || call.function() == BasicAggregation.SUM
                        || call.function() instanceof ExactSum);
    }

    /** A percentile also needs the key, to break ties. */
    private static List<Expr> arguments(Expr.Aggregate call, List<Column> key) {
        if (call.function() instanceof OrderStatistic) {
            return Lists.concat(call.args(), key);
        }
        return call.args().isEmpty() ? List.of(Expr.TRUE) : call.args();
    }

    private static List<Expr> placed(List<Column> arguments, int from, List<Expr> values) {
        List<Expr> row = new ArrayList<>(Lists.map(arguments, argument -> Expr.Literal.nullOf(argument.type())));
        Collections.copy(row.subList(from, from + values.size()), values);
        return row;
    }
}
