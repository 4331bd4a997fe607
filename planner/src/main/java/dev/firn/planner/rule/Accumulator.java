package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.SqlType;
import java.util.List;

/**
 * A stored column of an aggregate that follows from the change alone.
 *
 * @param function COUNT, SUM, MIN or MAX
 * @param argument none for COUNT(*)
 */
record Accumulator(Column column, BasicAggregation function, List<Expr> argument) {
    static Accumulator count(String name, List<Expr> argument) {
        return new Accumulator(Column.fresh(name, SqlType.COUNT), BasicAggregation.COUNT, argument);
    }

    boolean isExtreme() {
        return function == BasicAggregation.MIN || function == BasicAggregation.MAX;
    }

    /** Its value over whole rows. */
    Assignment overRows() {
        return new Assignment(column, function.of(column.type(), argument.toArray(Expr[]::new)));
    }

    /** What a change adds to it. For MIN or MAX, the extreme of the inserted values. */
    Assignment overChange(Change change) {
        Expr added = switch (function) {
            case COUNT ->
                argument.isEmpty()
                        ? change.weight()
                        : Logic.CASE.of(Logic.IS_NULL.of(argument.get(0)), Expr.Literal.count(0), change.weight());
            case SUM -> change.signed(argument.get(0));
            default -> only(change.came());
        };
        return new Assignment(column, merger().of(column.type(), added));
    }

    /** For MIN or MAX, the extreme of the deleted values. */
    Expr lost(Change change) {
        return function.of(column.type(), only(Logic.NOT.of(change.came())));
    }

    /** Its value over a stored row and the change's. */
    Assignment merged() {
        return new Assignment(column, merger().of(column.type(), column));
    }

    private BasicAggregation merger() {
        return isExtreme() ? function : BasicAggregation.SUM;
    }

    private Expr only(Expr condition) {
        Expr value = argument.get(0);
        return condition.equals(Expr.TRUE) ? value : Logic.CASE.of(condition, value, Expr.Literal.nullOf(value.type()));
    }
}
