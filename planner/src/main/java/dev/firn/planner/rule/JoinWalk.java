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
 * Reads the inputs of an inner join outwards from one of them, each restricted to the keys that its nearer neighbours
 * have. Only inputs are stored on the way, never a partial join, so no order of joining can blow up; the executor
 * chooses that order itself.
 */
final class JoinWalk {
    private final IncrementalRefresh round;
    private final List<Rule> inputs;
    private final List<Expr> terms;
    private final IntFunction<RefreshEnd> moments;
    private final Restriction outer;
    /** For each input, in the order reached, its distance from the start. */
    private final Map<Integer, Integer> distances = new LinkedHashMap<>();

    private final Map<Integer, TemporaryTable> filled = new HashMap<>();

    JoinWalk(
            IncrementalRefresh round,
            List<Rule> inputs,
            List<Expr> terms,
            IntFunction<RefreshEnd> moments,
            Restriction outer) {
        this.round = round;
        this.inputs = inputs;
        this.terms = terms;
        this.moments = moments;
        this.outer = outer;
    }

    /** The join with the given rows in place of one input. */
    Plan from(int start, TemporaryTable rows) {
        filled.put(start, rows);
        return from(start);
    }

    Plan from(int start) {
        reach(start);
        List<Integer> order = new ArrayList<>(distances.keySet());
        Plan[] plans = new Plan[order.size()];
        // Farthest first, so that by an input's turn it is known whether another needed it stored.
        for (int i = order.size() - 1; i >= 0; i--) {
            int index = order.get(i);
            Rule input = inputs.get(index);
            plans[i] = filled.containsKey(index)
                    ? filled.get(index).scan()
                    : input.rows(
                            round, moments.apply(index), round.isLarge(input) ? restriction(index) : Restriction.NONE);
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
                restriction = restriction.and(Restriction.matching(round, fill(near), equalities));
            }
        }
        return restriction;
    }

    private TemporaryTable fill(int index) {
        TemporaryTable rows = filled.get(index);
        if (rows == null) {
            rows = round.steps().fill(restriction(index).rowsOf(inputs.get(index), round, moments.apply(index)));
            filled.put(index, rows);
        }
        return rows;
    }
}
