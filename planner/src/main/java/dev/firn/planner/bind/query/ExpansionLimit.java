package dev.firn.planner.bind.query;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.PlanCopy;
import dev.firn.planner.plan.Plans;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/**
 * Limits the size of a statement once its views, CTEs and functions are expanded, so that later passes can recurse
 * freely.
 */
public final class ExpansionLimit {
    static final int MAX_COLUMNS = 4096;
    static final int MAX_OPERATORS = 10_000;
    static final int MAX_TERMS = 1_000_000;
    static final int MAX_DEPTH = 500;
    static final int MAX_NESTING = 300;

    /**
     * The size of a tree, with shared parts counted each time.
     *
     * @param liftable whether an expression holds an aggregate, a window call or a volatile call
     */
    record Size(long operators, long terms, int depth, boolean liftable) {
        private static final Size LEAF = new Size(0, 0, 0, false);

        private Size beside(Size other) {
            return new Size(
                    operators + other.operators,
                    terms + other.terms,
                    Math.max(depth, other.depth),
                    liftable || other.liftable);
        }
    }

    private final IdentityHashMap<Object, Size> sizes = new IdentityHashMap<>();
    private final Deque<String> expanding = new ArrayDeque<>();
    private int nesting;
    private long spentOperators;

    Size measure(Expr expr) {
        if (expr instanceof Column || expr instanceof Expr.Literal) {
            return Size.LEAF;
        }
        Size known = sizes.get(expr);
        if (known != null) {
            return known;
        }
        List<Expr> children = expr instanceof Expr.Call call ? call.args() : Exprs.children(expr);
        Size below = expr instanceof Expr.Subquery subquery ? measure(subquery.query()) : Size.LEAF;
        for (Expr child : children) {
            below = below.beside(measure(child));
        }
        boolean liftable = below.liftable || SelectOperators.isLiftable(expr);
        return checked(expr, new Size(below.operators, below.terms + children.size(), below.depth + 1, liftable));
    }

    Size measure(Plan plan) {
        Size known = sizes.get(plan);
        if (known != null) {
            return known;
        }
        Size below = Size.LEAF;
        for (Plan input : plan.inputs()) {
            below = below.beside(measure(input));
        }
        for (Expr expr : Plans.expressions(plan)) {
            below = below.beside(measure(expr));
        }
        int columns = plan.columns().size();
        if (columns > 2 * MAX_COLUMNS) {
            throw tooManyColumns();
        }
        return checked(plan, new Size(below.operators + 1, below.terms + columns, below.depth + 1, false));
    }

    public <T extends Plan> T check(T plan) {
        measure(plan);
        return plan;
    }

    /** Copies a plan for another use, and counts it against the limit. */
    public PlanCopy copy(Plan plan) {
        spend(measure(plan).operators());
        return new PlanCopy(plan);
    }

    private void spend(long operators) {
        spentOperators += operators;
        if (spentOperators > 4L * MAX_OPERATORS) {
            throw tooLarge(MAX_OPERATORS + " operators");
        }
    }

    /** Binds something one level down. */
    <T> T nested(Supplier<T> binding) {
        try {
            if (++nesting > MAX_NESTING) {
                throw tooLarge(MAX_NESTING + " levels of nesting");
            }
            return binding.get();
        } finally {
            nesting--;
        }
    }

    /** Binds the text of a view or function, which must not lead back to itself. */
    <T> T expanding(String object, Supplier<T> binding) {
        if (expanding.contains(object)) {
            throw new SqlException(ErrorCode.CYCLE, object + " is defined in terms of itself, which is a cycle.");
        }
        spend(1);
        expanding.push(object);
        try {
            return nested(binding);
        } finally {
            expanding.pop();
        }
    }

    private Size checked(Object tree, Size size) {
        if (size.operators > MAX_OPERATORS) {
            throw tooLarge(MAX_OPERATORS + " operators");
        }
        if (size.terms > MAX_TERMS) {
            throw tooLarge(MAX_TERMS + " terms");
        }
        if (size.depth > MAX_DEPTH) {
            throw tooLarge(MAX_DEPTH + " levels of nesting");
        }
        sizes.put(tree, size);
        return size;
    }

    static SqlException tooManyColumns() {
        return new SqlException(ErrorCode.LIMIT_EXCEEDED, "A query can have at most " + MAX_COLUMNS + " columns.");
    }

    static SqlException tooLarge(String limit) {
        return new SqlException(
                ErrorCode.LIMIT_EXCEEDED,
                "With its views, CTEs and functions expanded, the statement is past the limit of " + limit
                        + ". Compute a part of it in a table of its own.");
    }
}
