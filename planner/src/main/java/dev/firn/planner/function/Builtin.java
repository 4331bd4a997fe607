package dev.firn.planner.function;

import dev.firn.planner.plan.Expr;

/** An entry of the function table. */
public interface Builtin {
    enum Kind {
        SCALAR,
        /** Stands with or without OVER. */
        AGGREGATE,
        /** Needs OVER. */
        WINDOW
    }

    Kind kind();

    /** Whether a bare word at this place, from 0, is a date part. The binder passes it as a text literal. */
    boolean takesDatePartAt(int index);

    /**
     * Checks and types the call. An aggregate gives an expression over any number of {@link Expr.Aggregate}s, or with
     * OVER of {@link Expr.Windowed}s, as AVG is a sum divided by a count. The binder lifts them out.
     */
    Expr apply(CallContext context, Invocation invocation);
}
