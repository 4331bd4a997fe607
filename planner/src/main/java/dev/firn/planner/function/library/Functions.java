package dev.firn.planner.function.library;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.plan.Expr;
import java.util.List;
import java.util.Optional;

/** Finds built-in functions by their upper-case names. GROUPING, GENERATOR and IDENTIFIER are the binder's own. */
public final class Functions {
    private Functions() {}

    public static Optional<Builtin> find(String name) {
        return Optional.empty();
    }

    /** The failure for a name that is no function, with the nearest one that is. */
    public static SqlException unknown(String name) {
        return new SqlException(ErrorCode.UNKNOWN_FUNCTION, "Unknown function " + name + ".");
    }

    /**
     * Applies a scalar function. Special syntax goes through here: {@code EXTRACT(p FROM x)} is DATE_PART,
     * {@code POSITION(a IN b)} is POSITION, {@code [a, b]} is ARRAY_CONSTRUCT, {@code {'k': v}} is OBJECT_CONSTRUCT, and
     * a bare CURRENT_DATE is a call without arguments.
     */
    public static Expr call(CallContext context, String name, List<Expr> args) {
        return find(name).orElseThrow(() -> unknown(name)).apply(context, Invocation.of(args));
    }
}
