package dev.firn.planner.rule;

import dev.firn.planner.function.aggregate.ExactSum;
import dev.firn.planner.function.aggregate.OrderStatistic;
import dev.firn.planner.function.aggregate.Pick;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Chooses the accumulators of an aggregate's calls, and lets calls share what they can. */
final class Accumulators {
    private final List<Accumulator> all = new ArrayList<>();

    /** By their argument, which COUNT(*) lacks. */
    private final Map<List<Expr>, Column> counts = new HashMap<>();

    private final List<Accumulator> addedCounts = new ArrayList<>();

    /** The key tells the rows of a group apart. */
    Accumulators(List<Assignment> calls, List<Column> key) {
        for (Assignment assignment : calls) {
            if (call(assignment).function() == BasicAggregation.COUNT) {
                counts.putIfAbsent(call(assignment).args(), assignment.column());
            }
        }
        count(List.of());
        Map<Object, List<Assignment>> sharing = new LinkedHashMap<>();
        calls.forEach(assignment -> sharing.computeIfAbsent(shared(assignment), unused -> new ArrayList<>())
                .add(assignment));
        sharing.values().forEach(together -> all.add(accumulator(together, key)));
        all.addAll(addedCounts);
    }

    static boolean canKeep(Expr.Aggregate call) {
        Aggregation function = call.function();
        return function instanceof BasicAggregation
                || function instanceof ExactSum
                || function instanceof Pick
                || function instanceof OrderStatistic;
    }

    List<Accumulator> all() {
        return List.copyOf(all);
    }

    /** The column that counts an argument's values, or without one a group's rows. */
    Column count(List<Expr> argument) {
        return counts.computeIfAbsent(argument, unused -> {
            Column column = Column.fresh("count", SqlType.COUNT);
            addedCounts.add(new RunningTotal(column, BasicAggregation.COUNT, argument, null));
            return column;
        });
    }

    /** What the calls that have one accumulator have in common. */
    private static Object shared(Assignment assignment) {
        Expr.Aggregate call = call(assignment);
        if (call.function() instanceof OrderStatistic statistic) {
            return List.of(statistic.fraction(), call.args());
        }
        return call.function() instanceof Pick pick ? List.of(pick, call.args().get(1)) : assignment;
    }

    private Accumulator accumulator(List<Assignment> together, List<Column> key) {
        List<Column> columns = Lists.map(together, Assignment::column);
        List<Expr.Aggregate> calls = Lists.map(together, Accumulators::call);
        Aggregation function = calls.get(0).function();
        List<Expr> args = calls.get(0).args();
        if (function instanceof OrderStatistic) {
            Map<Column, OrderStatistic> statistics = new LinkedHashMap<>();
            together.forEach(each ->
                    statistics.put(each.column(), (OrderStatistic) call(each).function()));
            return new PercentilePivot(statistics, Lists.union(args, key), count(args));
        }
        if (function instanceof Pick pick) {
            Expr compared = args.get(1);
            return new StoredExtreme(
                    pick.greatest(),
                    Lists.concat(
                            List.of(compared),
                            Lists.map(calls, call -> call.args().get(0))),
                    Lists.concat(List.of(Column.fresh("extreme", compared.type())), columns));
        }
        if (function == BasicAggregation.MIN || function == BasicAggregation.MAX) {
            return new StoredExtreme(function == BasicAggregation.MAX, args, columns);
        }
        return new RunningTotal(columns.get(0), function, args, function == BasicAggregation.SUM ? count(args) : null);
    }

    private static Expr.Aggregate call(Assignment assignment) {
        return (Expr.Aggregate) assignment.value();
    }
}
