package dev.firn.planner.plan;

import dev.firn.planner.type.Width;
import dev.firn.planner.vector.JavaForm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a scalar {@link Expr.Call} does. Implementations are values: equal operations print alike. */
public interface Operation {
    /** The name that EXPLAIN and messages show. */
    String name();

    /**
     * DuckDB SQL for the call that can stand as an operand, of exactly the type {@link Width#physical} gives it.
     *
     * @param args the call's arguments, printed by the same rule
     */
    String sql(Expr.Call call, List<String> args, Width width);

    /** As {@link #sql}, with errors that say where they arose. */
    default String sql(Expr.Call call, List<String> args, Width width, ErrorDetail detail) {
        return sql(call, args, width);
    }

    /** How the inline executor computes it; none if only DuckDB can. */
    default @Nullable JavaForm javaForm() {
        return null;
    }

    /** Whether it only converts its first argument to the call's type, in the session's time zone if one is needed. */
    default boolean isCast() {
        return name().equals("CAST");
    }

    /** Whether it is a lambda or one of its variables, which mean nothing outside the call that takes the lambda. */
    default boolean isLambdaPart() {
        return false;
    }

    /** Whether two calls with equal arguments can differ. */
    default boolean isVolatile() {
        return false;
    }
}
