package dev.firn.planner.inline;

import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Operation;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.Vectors;
import java.util.List;
import java.util.function.IntPredicate;

/** Computes expressions that {@link JavaForms} cover. */
final class Evaluation {
    private Evaluation() {}

    static List<ColumnVector> evaluate(List<? extends Expr> exprs, LazyRows rows) {
        return Lists.map(exprs, expr -> evaluate(expr, rows));
    }

    static ColumnVector evaluate(Expr expr, LazyRows rows) {
        if (expr instanceof Column column) {
            return rows.vector(column);
        }
        if (expr instanceof Expr.Literal literal) {
            return Vectors.constant(literal.value(), literal.type(), rows.size());
        }
        Expr.Call call = (Expr.Call) expr;
        if (rows.size() == 0) {
            return Vectors.constant(null, call.type(), 0);
        }
        Operation operation = call.operation();
        if (operation instanceof Logic logic) {
            return LogicForms.evaluate(logic, call, rows);
        }
        if (operation instanceof RangeHint hint) {
            return LogicForms.truths(
                    rows.size(), ColumnTests.among(hint, evaluate(call.args().get(0), rows)));
        }
        JavaForm form = operation.javaForm();
        if (form != null) {
            return apply(form, evaluate(form.operands(call.args()), rows), call.type(), rows.size());
        }
        if (!LetBindings.isLet(call)) {
            return rows.vector(LetBindings.asColumn(call));
        }
        List<ColumnVector> values = evaluate(call.args().subList(1, call.args().size()), rows);
        Expr.Call lambda = (Expr.Call) call.args().get(0);
        return evaluate(
                lambda.args().get(0),
                LazyRows.of(LetBindings.parameters(lambda), values, rows.size()).beside(rows));
    }

    /** A call on constants, such as a reading of the clock, is computed once. */
    private static ColumnVector apply(JavaForm form, List<ColumnVector> args, SqlType type, int rows) {
        for (ColumnVector arg : args) {
            if (!arg.isConstant()) {
                return form.apply(args, type, rows);
            }
        }
        return form.apply(Lists.map(args, arg -> arg.repeated(1)), type, 1).repeated(rows);
    }

    /** The rows for which all conditions are TRUE. Each sees only those that the earlier ones have left. */
    static LazyRows filter(LazyRows rows, List<Expr> conditions) {
        LazyRows left = rows;
        for (Expr condition : conditions) {
            left = left.only(select(condition, left));
        }
        return left;
    }

    /** The places at which all conditions are TRUE. */
    static int[] select(List<Expr> conditions, LazyRows rows) {
        int[] places = conditions.isEmpty() ? Vectors.all(rows.size()) : select(conditions.get(0), rows);
        for (int i = 1; i < conditions.size() && places.length > 0; i++) {
            places = LazyRows.composed(places, select(conditions.get(i), rows.only(places)));
        }
        return places;
    }

    static int[] select(Expr condition, LazyRows rows) {
        if (rows.size() == 0) {
            return new int[0];
        }
        IntPredicate direct = ColumnTests.of(condition, rows);
        return Vectors.where(rows.size(), direct != null ? direct : truths(condition, rows)::isTrue);
    }

    static LongVector truths(Expr condition, LazyRows rows) {
        return (LongVector) Vectors.as(evaluate(condition, rows), SqlType.BOOLEAN);
    }
}
