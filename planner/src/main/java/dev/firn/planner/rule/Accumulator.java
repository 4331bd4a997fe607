package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import java.util.List;

/**
 * Stored columns of an aggregate that a refresh brings up to date without reading their group. The change is grouped, and
 * its row for each group is merged with the stored one. The columns may come with others that last only for the refresh.
 */
sealed interface Accumulator permits RunningTotal, SearchingAccumulator {
    /** The stored columns, as aggregates of a group's rows. */
    List<Assignment> overRows();

    /** Aggregates of the change. For a group that is new, they include its stored columns. */
    List<Assignment> overChange(Change change);

    /** Whether those can alter what is stored. */
    Expr matters(Change change);

    /** More rows for the merge, from the stored ones. Each has the groups and some columns of its own. */
    default List<Plan> notes(Plan old, Change change, List<Column> groups) {
        return List.of();
    }

    /** Aggregates of the stored row, the change's and the notes. */
    List<Assignment> merged(Change change);

    /** What is stored of one of its merged columns. */
    default Expr settled(Column column) {
        return column;
    }

    default List<Column> columns() {
        return Lists.map(overRows(), Assignment::column);
    }

    /** The value where the condition holds, and otherwise NULL. */
    static Expr only(Expr condition, Expr value) {
        return condition.equals(Expr.TRUE) ? value : Logic.CASE.of(condition, value, Expr.Literal.nullOf(value.type()));
    }

    static Expr isPositive(Expr count) {
        return Logic.GREATER.of(count, Expr.Literal.count(0));
    }
}
