package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import java.util.List;

/** An accumulator that holds values of particular rows, and may have to look for their neighbours in some order. */
sealed interface SearchingAccumulator extends Accumulator permits StoredExtreme, PercentilePivot {
    /**
     * A stretch of a group's rows. The order is over the input, and the rest over the group's merged row.
     *
     * @param needed whether the group needs it
     * @param within over both: which of the rows that a lookup gives to keep
     */
    record Search(
            Expr needed,
            List<SortKey> order,
            List<Expr> from,
            boolean fromIncluded,
            Expr limit,
            KeyLookup.Unit unit,
            Expr within) {}

    /** A group that needs none of them has its columns from the merge. */
    List<Search> searches(Change change);

    /** The groups and the stored columns, from the rows that the searches found, each beside its group's merged row. */
    Plan found(Plan rows, List<Column> groups);

    /** NULL is the greatest value in both directions, so that one index serves them. */
    static List<SortKey> order(List<Expr> terms, boolean descending) {
        return Lists.map(terms, term -> new SortKey(term, descending, descending));
    }
}
