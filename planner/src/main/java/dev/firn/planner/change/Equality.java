package dev.firn.planner.change;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** A term of a join condition that equates an expression of one side with an expression of another. */
public record Equality(Expr known, Expr target, boolean nullsMatch) {
    /** The terms that give a value for an expression of the target columns, from the known ones. */
    public static List<Equality> between(List<Expr> terms, List<Column> known, List<Column> target) {
        List<Equality> equalities = new ArrayList<>();
        for (Expr term : terms) {
            if (term instanceof Expr.Call call && (call.operation() == Logic.EQUAL || call.operation() == Logic.SAME)) {
                for (int side = 0; side < 2; side++) {
                    Expr from = call.args().get(side);
                    Expr to = call.args().get(1 - side);
                    if (readsOnly(from, known) && readsOnly(to, target)) {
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

    static boolean readsOnly(Expr expr, Collection<Column> columns) {
        Set<Column> read = Exprs.columns(expr);
        return !read.isEmpty() && columns.containsAll(read);
    }
}
