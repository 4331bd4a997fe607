package dev.firn.planner.function;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Conversions. Each gives an expression of exactly the target type, and a literal for a literal. */
public final class Casts {

    private Casts() {}

    /** CAST and {@code ::}. */
    public static Expr explicit(Settings settings, Expr value, SqlType target) {
        throw new UnsupportedOperationException();
    }

    /** TRY_CAST. */
    public static Expr attempt(Settings settings, Expr value, SqlType target) {
        throw new UnsupportedOperationException();
    }

    /** A conversion that the context asks for: to a common type, or to BOOLEAN for a condition. */
    public static Expr implicit(Settings settings, Expr value, SqlType target) {
        throw new UnsupportedOperationException();
    }

    /** A conversion for storing in the named column. */
    public static Expr assign(Settings settings, Expr value, SqlType target, String column) {
        throw new UnsupportedOperationException();
    }

    /**
     * Reads text from a file as {@link dev.firn.planner.function.value.Values#parse} does, on the executor.
     *
     * @param lenient whether text that cannot be read gives NULL in place of an error
     */
    public static Expr parse(Settings settings, Expr text, SqlType target, @Nullable String format, boolean lenient) {
        throw new UnsupportedOperationException();
    }
}
