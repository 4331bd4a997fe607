package dev.firn.planner.function;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One argument of a call. */
public sealed interface Argument {
    static Argument of(Expr value) {
        return new Value(null, value);
    }

    static SqlException invalid(String message) {
        return new SqlException(ErrorCode.INVALID_ARGUMENTS, message);
    }

    /** An expression, with its upper-case name when written as {@code name => value}. */
    record Value(@Nullable String name, Expr value) implements Argument {}

    /**
     * A star, expanded to the columns that it stands for.
     *
     * @param bare whether it is written without a table or a modifier, as in {@code COUNT(*)}
     */
    record Star(List<String> names, List<Expr> values, boolean bare) implements Argument {}

    /**
     * A lambda.
     *
     * @param types the declared type of each parameter; VARIANT where none is declared
     * @param body binds the body, given an expression for each parameter
     */
    record Lambda(List<SqlType> types, Function<List<Expr>, Expr> body) implements Argument {}
}
