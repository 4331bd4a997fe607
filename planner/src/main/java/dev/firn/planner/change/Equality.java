package dev.firn.planner.change;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import java.util.ArrayList;
import java.util.List;

/** A term of a join condition that equates an expression of one side with an expression of another. */
public record Equality(Expr known, Expr target, boolean nullsMatch) {
    /** The terms that equate an expression of the known columns with an expression of the target columns. */
    public static List<Equality> between(List<Expr> terms, List<Column> known, List<Column> target) {
        List<Equality> equalities = new ArrayList<>();
        for (Expr term : terms) {
            if (term instanceof Expr.Call call && (call.operation() == Logic.EQUAL || call.operation() == Logic.SAME)) {
                for (int side = 0; side < 2; side++) {
                    Expr from = call.args().get(side);
                    Expr to = call.args().get(1 - side);
                    if (Exprs.readsOnly(from, known) && Exprs.readsOnly(to, target)) {
                        equalities.add(new Equality(from, to, call.operation() == Logic.SAME));
                    }
                }
            }
        }
        return equalities;
    }

    /** Each column with itself, NULLs equal. */
    public static List<Equality> on(List<Column> columns) {
        return Lists.map(columns, column -> new Equality(column, column, true));
    }
}
