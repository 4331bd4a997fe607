package dev.firn.planner.function;

import dev.firn.planner.plan.Expr;
import org.jspecify.annotations.Nullable;

/** Constants as they are written. For DATE '...' and the like, cast the text. */
public final class Literals {

    private Literals() {}

    /** Digits with an optional sign, point and exponent. */
    public static Expr.Literal number(String text) {
        throw new UnsupportedOperationException();
    }

    /** Text whose escapes are already resolved. */
    public static Expr.Literal text(String value) {
        throw new UnsupportedOperationException();
    }

    /** The digits of {@code X'...'}. */
    public static Expr.Literal binary(String hex) {
        throw new UnsupportedOperationException();
    }

    /** A Java value, such as a bound parameter, with the type that suits it. */
    public static Expr.Literal of(@Nullable Object value) {
        throw new UnsupportedOperationException();
    }
}
