package dev.firn.planner.rule;

import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import java.util.List;

/**
 * The first rows of each key, by a limit on ROW_NUMBER, RANK or DENSE_RANK.
 *
 * @param key computed from the rows
 */
record Ranking(List<Assignment> key, List<SortKey> order, Aggregation function) {
    List<Column> keys() {
        return Lists.map(key, Assignment::column);
    }

    /** Narrows a lookup by key to the rows within the limit. */
    KeyLookup ask(KeyLookup byKey, long limit) {
        KeyLookup.Unit unit = function == BasicAggregation.DENSE_RANK
                ? KeyLookup.Unit.VALUES
                : function == BasicAggregation.RANK ? KeyLookup.Unit.ROWS_WITH_TIES : KeyLookup.Unit.ROWS;
        return byKey.inOrder(order).first(Expr.Literal.count(limit), unit);
    }

    Plan first(Plan rows, long limit) {
        Assignment place = place();
        return new Plan.Filter(
                new Plan.Window(rows, List.of(place)),
                Logic.LESS_OR_EQUAL.of(place.column(), Expr.Literal.count(limit)));
    }

    /** The keys whose rows use the limit up, so that a later row would lie beyond it. */
    Plan filled(Plan rows, long limit) {
        Assignment place = place();
        boolean dense = function == BasicAggregation.DENSE_RANK;
        Assignment used = dense
                ? Assignment.fresh("used", BasicAggregation.MAX.of(SqlType.COUNT, place.column()))
                : Assignment.count("used");
        Plan keyed = Plans.extend(
                dense ? new Plan.Window(rows, List.of(place)) : rows,
                Lists.filter(key, each -> !each.value().equals(each.column())));
        return new Plan.Filter(
                new Plan.Aggregate(keyed, keys(), List.of(used)),
                Logic.GREATER_OR_EQUAL.of(used.column(), Expr.Literal.count(limit)));
    }

    private Assignment place() {
        Expr.Aggregate call = new Expr.Aggregate(function, List.of(), false, List.of(), SqlType.COUNT);
        return Assignment.fresh("place", new Expr.Windowed(call, Lists.map(key, Assignment::value), order, null));
    }
}
