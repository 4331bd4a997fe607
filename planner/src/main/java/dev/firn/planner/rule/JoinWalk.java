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
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Reads the inputs of an inner join in breadth-first order from one of them, restricting each to the keys or ranges found in the
 * inputs before it. Only inputs are materialized, never a partial join, so a bad order cannot produce a huge
 * intermediate result. The executor chooses the join order itself.
 */
final class JoinWalk {
    private final IncrementalRefresh refresh;
    private final List<Rule> inputs;
    private final List<Expr> terms;
    private final List<Expr> bounds;
    private final IntFunction<RefreshEnd> ends;
    private final Restriction outer;
    /** For each input, in the order reached, its distance from the start. */
    private final Map<Integer, Integer> distances = new LinkedHashMap<>();

    private final Map<Integer, TemporaryTable> materialized = new HashMap<>();

    /** The inputs that were looked up by a range, which no index narrowed. They are too large to restrict others. */
    private final Map<Integer, Plan> unrestricted = new HashMap<>();

    JoinWalk(
            IncrementalRefresh refresh,
            List<Rule> inputs,
            List<Expr> terms,
            List<Expr> bounds,
            IntFunction<RefreshEnd> ends,
            Restriction outer) {
        this.refresh = refresh;
        this.inputs = inputs;
        this.terms = terms;
        this.bounds = bounds;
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
            plans[i] = materialized.containsKey(index) ? materialized.get(index).scan() : rows(index);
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

    /** An input is reached by a range only once equalities, which narrow more, lead no further. */
    private void reach(int start) {
        distances.put(start, 0);
        boolean spreads = true;
        while (spreads) {
            spreads = spread((near, far) -> !equalities(near, far).isEmpty())
                    || spread((near, far) -> ranges(near, far).hasBounds());
        }
        IntStream.range(0, inputs.size()).forEach(unreached -> distances.putIfAbsent(unreached, 0));
    }

    /** Reaches the inputs that are linked to one that was reached before, and tells whether there were any. */
    private boolean spread(BiPredicate<Integer, Integer> linked) {
        List<Integer> reached = List.copyOf(distances.keySet());
        int next = Collections.max(distances.values()) + 1;
        for (int near : reached) {
            for (int far = 0; far < inputs.size(); far++) {
                if (!distances.containsKey(far) && linked.test(near, far)) {
                    distances.put(far, next);
                }
            }
        }
        return distances.size() > reached.size();
    }

    private RangeLookups ranges(int known, int target) {
        return new RangeLookups(bounds, inputs.get(known), inputs.get(target));
    }

    private int distance(int index) {
        return distances.getOrDefault(index, 0);
    }

    private List<Equality> equalities(int known, int target) {
        return Equality.between(
                terms, inputs.get(known).columns(), inputs.get(target).columns());
    }

    private Plan rows(int index) {
        if (unrestricted.containsKey(index)) {
            return unrestricted.get(index);
        }
        return refresh.isLarge(inputs.get(index))
                ? rows(index, restriction(index))
                : inputs.get(index).rows(refresh, ends.apply(index), Restriction.NONE);
    }

    /** A lookup has the keys of one nearer input, so it serves only where nothing else restricts this one. */
    private Plan rows(int index, Restriction restriction) {
        Rule input = inputs.get(index);
        List<Integer> keyed =
                Lists.filter(nearer(index), near -> !equalities(near, index).isEmpty());
        List<Integer> usable =
                keyed.size() > 1 || !outer.within(input.columns()).isNone()
                        ? List.of()
                        : keyed.isEmpty() ? nearer(index) : keyed;
        return Lists.find(usable, near -> ranges(near, index).hasBounds())
                .flatMap(near ->
                        materialize(near).map(rows -> ranges(near, index).of(rows.scan(), rows.rows())))
                .map(lookup -> input.seek(refresh, ends.apply(index), lookup))
                .orElseGet(() -> input.rows(refresh, ends.apply(index), restriction));
    }

    private List<Integer> nearer(int index) {
        return Lists.filter(distances.keySet(), near -> distance(near) < distance(index));
    }

    private Restriction restriction(int index) {
        Restriction restriction = outer.within(inputs.get(index).columns());
        for (int near : nearer(index)) {
            List<Equality> equalities = equalities(near, index);
            TemporaryTable rows =
                    equalities.isEmpty() ? null : materialize(near).orElse(null);
            if (rows != null) {
                restriction = restriction.and(Restriction.matching(refresh, rows, equalities));
            }
        }
        return restriction;
    }

    private Optional<TemporaryTable> materialize(int index) {
        if (!materialized.containsKey(index) && !unrestricted.containsKey(index)) {
            Rule input = inputs.get(index);
            Restriction restriction = restriction(index);
            Plan rows = rows(index, restriction);
            if (restriction.isNone() && refresh.isLarge(input) && !refresh.isIndexed(rows)) {
                unrestricted.put(index, rows);
            } else {
                materialized.put(index, refresh.steps().fill(Plans.select(restriction.apply(rows), input.columns())));
            }
        }
        return Optional.ofNullable(materialized.get(index));
    }
}
