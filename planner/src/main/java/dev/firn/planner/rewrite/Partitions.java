package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Windows and limits, applied to each value of some columns apart. */
public final class Partitions {
    private Partitions() {}

    /** The operator, a window or a sort, over another input. A limit becomes a filter on the row number. */
    public static Plan within(Plan.Unary operator, Plan input, List<Column> keys) {
        if (operator instanceof Plan.Window window) {
            return new Plan.Window(input, Lists.map(window.calls(), assignment -> {
                Expr.Windowed call = (Expr.Windowed) assignment.value();
                return new Assignment(
                        assignment.column(),
                        new Expr.Windowed(
                                call.call(), Lists.concat(keys, call.partition()), call.order(), call.frame()));
            }));
        }
        Plan.Sort sort = (Plan.Sort) operator;
        Assignment number = Assignment.fresh("row number", Expr.Windowed.rowNumber(keys, sort.order()));
        List<Expr> bounds = new ArrayList<>();
        if (sort.limit() != null) {
            long last = sort.limit() + sort.offset();
            bounds.add(Logic.LESS_OR_EQUAL.of(number.column(), Expr.Literal.count(last < 0 ? Long.MAX_VALUE : last)));
        }
        if (sort.offset() > 0) {
            bounds.add(Logic.GREATER.of(number.column(), Expr.Literal.count(sort.offset())));
        }
        return bounds.isEmpty()
                ? input
                : Plans.select(
                        new Plan.Filter(new Plan.Window(input, List.of(number)), Logic.all(bounds)), input.columns());
    }
}
