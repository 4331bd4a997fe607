package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.function.aggregate.ExactSum;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A COUNT, a SUM or an {@link ExactSum}, to which the change is added.
 *
 * @param values for a SUM, the count of its values, which tells when it is NULL again
 */
record RunningTotal(
        Column column,
        Aggregation function,
        List<Expr> args,
        @Nullable Column values) implements Accumulator {
    @Override
    public List<Assignment> overRows() {
        return assigned(call(args));
    }

    @Override
    public List<Assignment> overChange(Change change) {
        if (function instanceof ExactSum) {
            return assigned(call(change.insertOnly() ? args : Lists.plus(args, change.weight())));
        }
        if (function == BasicAggregation.SUM) {
            return assigned(sum(change.signed(args.get(0))));
        }
        return assigned(sum(
                args.isEmpty()
                        ? change.weight()
                        : Logic.CASE.of(Logic.IS_NULL.of(args.get(0)), Expr.Literal.count(0), change.weight())));
    }

    @Override
    public Expr matters(Change change) {
        return Logic.NOT_EQUAL.of(
                column, new Expr.Literal(function instanceof ExactSum ? "" : BigDecimal.ZERO, column.type()));
    }

    @Override
    public List<Assignment> merged(Change change) {
        return assigned(function instanceof ExactSum ? ExactSum.total(column) : sum(column));
    }

    @Override
    public Expr settled(Column total) {
        if (function instanceof ExactSum) {
            return ExactSum.shortened(total);
        }
        return values == null ? total : Accumulator.only(Accumulator.isPositive(values), total);
    }

    private Expr call(List<Expr> arguments) {
        return new Expr.Aggregate(function, arguments, false, List.of(), column.type());
    }

    private Expr sum(Expr terms) {
        return BasicAggregation.SUM.of(column.type(), terms);
    }

    private List<Assignment> assigned(Expr call) {
        return List.of(new Assignment(column, call));
    }
}
