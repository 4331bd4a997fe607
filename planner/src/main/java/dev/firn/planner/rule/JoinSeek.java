package dev.firn.planner.rule;

import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Rule;
import dev.firn.planner.function.Literals;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.TemporaryTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Answers a lookup of a join through the input that has its key and the first terms of its order.
 *
 * @param joined the join, with some rows in place of that input and the others restricted to match them
 * @param unrestricted the same for rows that are too many to restrict anything
 */
record JoinSeek(
        IncrementalRefresh refresh,
        RefreshEnd end,
        Rule input,
        Function<TemporaryTable, Plan> joined,
        UnaryOperator<Plan> unrestricted) {
    /** The join may drop rows, so each attempt takes more of the input than the limit asks for. */
    private static final List<Integer> MARGINS = List.of(2, 64, 2048);

    /** Empty if the input cannot narrow the lookup beyond its key. */
    Optional<Plan> rows(KeyLookup lookup) {
        List<SortKey> order =
                lookup.order().stream().takeWhile(term -> owns(term.value())).toList();
        int bounded = Math.max(lookup.from().size(), lookup.until().size());
        if (order.stream().allMatch(term -> Exprs.isConstant(term.value()))
                || order.size() < bounded
                || !lookup.key().stream().allMatch(equality -> owns(equality.target()))
                || !refresh.isLarge(input)) {
            return Optional.empty();
        }
        KeyLookup own =
                KeyLookup.of(lookup.probes(), lookup.atMost(), lookup.key()).inOrder(order);
        if (bounded > 0) {
            Plan found = input.seek(
                    refresh, end, own.from(lookup.from(), lookup.fromIncluded()).until(lookup.until()));
            return Optional.of(
                    own.key().isEmpty() && !refresh.isIndexed(found)
                            ? unrestricted.apply(found)
                            : joined.apply(refresh.steps().fill(withKeys(own, found))));
        }
        KeyLookup.Limit limit = lookup.limit();
        return limit == null
                ? Optional.empty()
                : Literals.numberOf(limit.count()).flatMap(count -> first(own, limit, count.longValue()));
    }

    private boolean owns(Expr value) {
        return input.columns().containsAll(Exprs.columns(value));
    }

    private Plan withKeys(KeyLookup lookup, Plan found) {
        return Plans.select(lookup.restriction(refresh).apply(found), input.columns());
    }

    /** Joins ever more of the input's first rows, until each key has enough rows in the join or no more in the input. */
    private Optional<Plan> first(KeyLookup own, KeyLookup.Limit limit, long count) {
        Ranking ranking = new Ranking(
                Lists.map(own.key(), equality -> Assignment.fresh("key", equality.target())),
                own.order(),
                limit.unit() == KeyLookup.Unit.VALUES ? BasicAggregation.DENSE_RANK : BasicAggregation.RANK);

        for (int margin : MARGINS) {
            long wanted = count * margin;
            Plan found = input.seek(refresh, end, ranking.ask(own, wanted));
            TemporaryTable taken =
                    refresh.steps().fill(Plans.select(ranking.first(withKeys(own, found), wanted), input.columns()));
            Plan rows = refresh.steps().fill(joined.apply(taken)).scan();
            Plan lacking = KeyJoins.anti(
                    ranking.filled(taken.scan(), wanted),
                    ranking.filled(Plans.filter(rows, limit.counted()), count),
                    ranking.keys());
            if (refresh.steps().fill(lacking).rows() == 0) {
                return Optional.of(rows);
            }
        }
        return Optional.empty();
    }
}
