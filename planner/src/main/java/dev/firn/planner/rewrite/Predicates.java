package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Logic;
import java.util.List;

/** What can be told about a condition without running it. */
final class Predicates {
    private Predicates() {}

    /** Whether some value in a row could make it fail. Only comparisons of columns and constants are known not to. */
    static boolean canFail(Expr term) {
        return Exprs.contains(
                term,
                node -> node instanceof Expr.Call call
                        && !(call.operation() instanceof Logic)
                        && !Exprs.isConstant(call));
    }

    /** Whether it equates expressions of different columns, and so may be what a join matches on. */
    static boolean isJoinKey(Expr term) {
        return Logic.EQUAL
                .match(term)
                .filter(sides -> sides.stream().noneMatch(Exprs::isConstant))
                .isPresent();
    }

    /** Whether it is NULL whenever any of its columns is. */
    static boolean rejectsNulls(Expr term) {
        return Comparison.of(term).isPresent()
                && Exprs.children(term).stream().allMatch(arg -> arg instanceof Column || Exprs.isConstant(arg));
    }

    static List<Expr> disjuncts(Expr term) {
        return Logic.OR
                .match(term)
                .map(args ->
                        args.stream().flatMap(arg -> disjuncts(arg).stream()).toList())
                .orElse(List.of(term));
    }
}
