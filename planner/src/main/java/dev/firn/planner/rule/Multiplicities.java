package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import java.util.List;

/**
 * The number of rows for each value of some columns after the refresh. Subtracting the change gives the number before.
 */
record Multiplicities(Plan after, Column count, List<Column> columns, Change change) {
    static Multiplicities of(IncrementalRefresh refresh, Plan rowsAfter, List<Column> columns, Change change) {
        Assignment count = Assignment.count("count");
        TemporaryTable counted = refresh.steps().fill(new Plan.Aggregate(rowsAfter, columns, List.of(count)));
        return new Multiplicities(counted.scan(), count.column(), columns, change);
    }

    /** The values present before or after the refresh: all of those that were counted, and perhaps others. */
    Plan at(RefreshEnd end) {
        if (end == RefreshEnd.AFTER) {
            return new Change(after, count, false).added();
        }
        Expr undone = Logic.CASE.of(change.came(), Expr.Literal.count(-1), Expr.Literal.count(1));
        Plan both = KeyJoins.union(
                Lists.plus(columns, count),
                List.of(after, Plans.extend(change.rows(), List.of(new Assignment(count, undone)))));
        return new Change(both, count, false).net(columns, List.of()).added();
    }
}
