package dev.firn.planner.rule;

import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.TemporaryTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Reads the inputs of an inner join in breadth-first order from one of them, restricting each to the keys found in the
 * inputs before it. Only inputs are materialized, never a partial join, so a bad order cannot produce a huge
 * intermediate result. The executor chooses the join order itself.
 */
final class JoinWalk {
    private final IncrementalRefresh refresh;
    private final List<Rule> inputs;
    private final List<Expr> terms;
    private final IntFunction<RefreshEnd> ends;
    private final Restriction outer;
    /** For each input, in the order reached, its distance from the start. */
    private final Map<Integer, Integer> distances = new LinkedHashMap<>();

    private final Map<Integer, TemporaryTable> materialized = new HashMap<>();

    JoinWalk(
            IncrementalRefresh refresh,
            List<Rule> inputs,
            List<Expr> terms,
            IntFunction<RefreshEnd> ends,
            Restriction outer) {
        this.refresh = refresh;
        this.inputs = inputs;
        this.terms = terms;
        this.ends = ends;
        this.outer = outer;
    }

    /** The join with the given rows in place of one input. */
    Plan from(int start, TemporaryTable rows) {
        materialized.put(start, rows);
        return from(start);
    }

    Plan from(int start) {
        reach(start);
        List<Integer> order = new ArrayList<>(distances.keySet());
        Plan[] plans = new Plan[order.size()];
        // Restricting an input materializes the nearer ones. Going farthest first lets those be reused.
        for (int i = order.size() - 1; i >= 0; i--) {
            int index = order.get(i);
            Rule input = inputs.get(index);
            plans[i] = materialized.containsKey(index)
                    ? materialized.get(index).scan()
                    : input.rows(
                            refresh, ends.apply(index), refresh.isLarge(input) ? restriction(index) : Restriction.NONE);
        }
        return chain(List.of(plans), terms);
    }

    /** The plans joined in order, with each term as early as its columns allow. */
    static Plan chain(List<Plan> plans, List<Expr> terms) {
        Plan joined = plans.get(0);
        List<Expr> waiting = terms;
        for (Plan next : plans.subList(1, plans.size())) {
            Set<Column> available = new HashSet<>(Lists.concat(joined.columns(), next.columns()));
            List<Expr> ready = Lists.filter(waiting, term -> available.containsAll(Exprs.columns(term)));
            waiting = Lists.minus(waiting, ready);
            joined = new Plan.Join(Plan.Join.Kind.INNER, joined, next, Logic.all(ready));
        }
        return joined;
    }

    private void reach(int start) {
        Deque<Integer> queue = new ArrayDeque<>(List.of(start));
        distances.put(start, 0);
        while (!queue.isEmpty()) {
            int near = queue.remove();
            for (int far = 0; far < inputs.size(); far++) {
                if (!distances.containsKey(far) && !equalities(near, far).isEmpty()) {
                    distances.put(far, distance(near) + 1);
                    queue.add(far);
                }
            }
        }
        IntStream.range(0, inputs.size()).forEach(unreached -> distances.putIfAbsent(unreached, 0));
    }

    private int distance(int index) {
        return distances.getOrDefault(index, 0);
    }

    private List<Equality> equalities(int known, int target) {
        return Equality.between(
                terms, inputs.get(known).columns(), inputs.get(target).columns());
    }

    private Restriction restriction(int index) {
        Restriction restriction = outer.within(inputs.get(index).columns());
        for (int near : distances.keySet()) {
            List<Equality> equalities = distance(near) < distance(index) ? equalities(near, index) : List.of();
            if (!equalities.isEmpty()) {
                restriction = restriction.and(Restriction.matching(refresh, materialize(near), equalities));
            }
        }
        return restriction;
    }

    private TemporaryTable materialize(int index) {
        TemporaryTable rows = materialized.get(index);
        if (rows == null) {
            rows = refresh.steps().fill(restriction(index).rowsOf(inputs.get(index), refresh, ends.apply(index)));
            materialized.put(index, rows);
        }
        return rows;
    }
}
