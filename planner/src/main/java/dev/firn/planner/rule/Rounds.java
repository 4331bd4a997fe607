package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.JavaForm;
import java.util.List;

/**
 * The rows of a recursion on their way from one round to the next. Beside its values each has its round, its weight in a
 * change, and marks that reveal a cycle.
 *
 * <p>The marks are the steering values of an ancestor, renewed at each round that is a power of two, as in Brent's
 * algorithm. A row that repeats them leads to such a row again, so the recursion would never end.
 *
 * @param ordinal numbers the equal rows of a round from 1
 * @param marks each with the steering column that it remembers
 */
public record Rounds(List<Column> values, Column round, Column ordinal, List<Assignment> marks, Column weight) {
    private static final Expr ZERO = Expr.Literal.count(0);
    private static final Expr ONE = Expr.Literal.count(1);
    private static final InternalOperation NEXT =
            new InternalOperation("next round", "%s + 1", UnitForms.unary(round -> round + 1));
    private static final InternalOperation WITHOUT_LOWEST_BIT = new InternalOperation(
            "without lowest bit", "%1$s & (%1$s - 1)", UnitForms.unary(round -> round & (round - 1)));
    private static final InternalOperation ENDLESS = new InternalOperation(
            "endless recursion",
            Sql.raise(
                    ErrorCode.CYCLE,
                    Sql.text("A recursive CTE never ends, because a row leads back to itself. Remove the cycle from the"
                            + " data, or stop the recursion at a depth or at a row that it has visited.")),
            JavaForm.FAILING);

    /** The steering columns are those of the values that decide which rows follow a row. */
    public static Rounds of(List<Column> values, List<Column> steering) {
        return new Rounds(
                values,
                Column.fresh("round", SqlType.COUNT),
                Column.fresh("ordinal", SqlType.COUNT),
                Lists.map(steering, column -> Assignment.fresh("mark", column)),
                Column.fresh("weight", SqlType.COUNT));
    }

    /** What the step passes from a row to those that it leads to. */
    public List<Column> carried() {
        return Lists.concat(List.of(round, weight), Lists.map(marks, Assignment::column));
    }

    /** All but the ordinal. */
    List<Column> columns() {
        return Lists.concat(values, carried());
    }

    /** What equal rows share. */
    List<Column> identity() {
        return Lists.plus(values, round);
    }

    /** What tells all rows apart, and is all that is stored of them. */
    List<Column> key() {
        return Lists.plus(identity(), ordinal);
    }

    /** Rows of the anchor, in round 0. */
    Plan first(Change anchor) {
        return marked(anchor, ZERO);
    }

    /** Rows that the step gives for stored ones. Those may be about to leave, so they prove no cycle. */
    Plan afterStored(Change step) {
        return marked(step, NEXT.of(SqlType.COUNT, round));
    }

    private Plan marked(Change change, Expr number) {
        return project(change.rows(), number, change.weight(), marks);
    }

    /** Rows that the step gives for those of a round. It fails on a cycle among the rows that are added. */
    Plan next(Plan step) {
        Expr repeats = Logic.all(Lists.plus(
                Lists.map(marks, mark -> Logic.SAME.of(mark.column(), mark.value())), Logic.GREATER.of(weight, ZERO)));
        Expr renews = Logic.EQUAL.of(WITHOUT_LOWEST_BIT.of(SqlType.COUNT, round), ZERO);
        return project(
                step,
                Logic.CASE.of(repeats, ENDLESS.of(SqlType.COUNT), NEXT.of(SqlType.COUNT, round)),
                weight,
                Lists.map(
                        marks,
                        mark -> new Assignment(mark.column(), Logic.CASE.of(renews, mark.value(), mark.column()))));
    }

    private Plan project(Plan rows, Expr number, Expr sign, List<Assignment> remembered) {
        List<Assignment> counts = List.of(new Assignment(round, number), new Assignment(weight, sign));
        return new Plan.Project(
                rows, Lists.concat(Lists.map(values, Assignment::keep), Lists.concat(counts, remembered)));
    }

    /** Stored rows, with the other columns. */
    Plan resumed(Plan stored) {
        return Plans.extend(stored, Lists.plus(marks, new Assignment(weight, ONE)));
    }

    /** Adds the ordinal to rows of one weight. */
    Plan numbered(Plan rows) {
        return new Plan.Window(rows, List.of(new Assignment(ordinal, Expr.Windowed.rowNumber(identity(), List.of()))));
    }

    /** Adds the ordinal to rows of either weight, and drops the pairs that cancel. */
    Plan netted(Plan rows) {
        Assignment number = new Assignment(ordinal, Expr.Windowed.rowNumber(Lists.plus(identity(), weight), List.of()));
        Assignment balance = Assignment.fresh(
                "balance",
                new Expr.Windowed(
                        BasicAggregation.SUM.of(SqlType.COUNT, weight), List.copyOf(identity()), List.of(), null));
        Change counted = new Change(new Plan.Window(rows, List.of(number, balance)), weight, false);
        return Plans.select(
                new Plan.Filter(counted.rows(), Logic.LESS_OR_EQUAL.of(ordinal, counted.signed(balance.column()))),
                Lists.plus(rows.columns(), ordinal));
    }
}
