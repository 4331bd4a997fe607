package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plan.Join.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Where each term of a join's condition, and of the filter above it, is best evaluated. A filter that rejects the
 * NULLs with which an outer join pads one side also turns a FULL join into a LEFT one, or a LEFT join into an INNER one.
 */
record JoinTerms(Kind kind, List<Expr> left, List<Expr> right, List<Expr> on, List<Expr> above) {
    static JoinTerms place(Plan.Join join, List<Expr> filters) {
        List<Expr> rejectingNulls = Lists.filter(filters, Predicates::rejectsNulls);
        Kind kind = join.kind();
        if (kind == Kind.FULL && rejectingNulls.stream().anyMatch(term -> reads(term, join.left()))) {
            kind = Kind.LEFT;
        }
        if (kind == Kind.LEFT && rejectingNulls.stream().anyMatch(term -> reads(term, join.right()))) {
            kind = Kind.INNER;
        }

        List<Expr> left = new ArrayList<>();
        List<Expr> right = new ArrayList<>();
        List<Expr> above = new ArrayList<>();
        List<Expr> joining = new ArrayList<>();
        for (Expr term : filters) {
            if (kind != Kind.FULL && !reads(term, join.right())) {
                left.add(term);
            } else if (kind != Kind.INNER) {
                above.add(term);
            } else {
                (readsOnly(term, join.right()) ? right : joining).add(term);
            }
        }

        if (kind == Kind.FULL && rejectingNulls.stream().anyMatch(term -> reads(term, join.right()))) {
            // This is a RIGHT join in effect. Stored fingerprints have the terms on its right side last.
            above.sort(Comparator.comparing(term -> reads(term, join.right())));
        }

        // A term of the condition moves into an input only if the join drops that input's unmatched rows.
        boolean dropsLeft = kind == Kind.INNER || kind == Kind.SEMI;
        boolean dropsRight = dropsLeft || kind == Kind.LEFT;
        List<Expr> on = new ArrayList<>();
        for (Expr term : Logic.conjuncts(join.condition())) {
            // In an input, a term that can fail would also see the rows that have no match.
            boolean movable = !Predicates.canFail(term) || Predicates.isJoinKey(term);
            if (movable && dropsLeft && !reads(term, join.right())) {
                left.add(term);
            } else {
                (movable && dropsRight && readsOnly(term, join.right()) ? right : on).add(term);
            }
        }
        return new JoinTerms(kind, left, right, Lists.concat(on, joining), above);
    }

    private static boolean reads(Expr term, Plan side) {
        return Exprs.reads(term, side.columns());
    }

    private static boolean readsOnly(Expr term, Plan side) {
        return side.columns().containsAll(Exprs.columns(term));
    }
}
