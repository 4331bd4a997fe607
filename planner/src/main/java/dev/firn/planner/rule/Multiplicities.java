package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.SqlType;
import java.util.List;

/** How often each combination of some columns is among a rule's rows, from which its change tells how often it was before. */
record Multiplicities(Plan after, Column count, List<Column> columns, Change change) {
    static Multiplicities of(IncrementalRefresh round, Plan rowsAfter, List<Column> columns, Change change) {
        Assignment count = Assignment.fresh("count", BasicAggregation.COUNT.of(SqlType.COUNT));
        TemporaryTable counted = round.steps().fill(new Plan.Aggregate(rowsAfter, columns, List.of(count)));
        return new Multiplicities(counted.scan(), count.column(), columns, change);
    }

    /** The combinations that were there at a moment: all those within the rows counted, and perhaps others. */
    Plan at(RefreshEnd moment) {
        if (moment == RefreshEnd.AFTER) {
            return new Change(after, count, false).added();
        }
        Expr undone = Logic.CASE.of(change.came(), Expr.Literal.count(-1), Expr.Literal.count(1));
        Plan both = KeyJoins.union(
                Lists.plus(columns, count),
                List.of(after, Plans.extend(change.rows(), List.of(new Assignment(count, undone)))));
        return new Change(both, count, false).net(columns, List.of()).added();
    }
}
