package dev.firn.runtime;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a caller's values into SQL constants. */
final class ParameterValues {
    private ParameterValues() {}

    /** Java passes a lone null in place of the array. */
    static List<Expr.Literal> literals(@Nullable Object @Nullable [] values) {
        return values == null ? List.of(Literals.of(null)) : literals(Arrays.asList(values));
    }

    static List<Expr.Literal> literals(List<? extends @Nullable Object> values) {
        List<Expr.Literal> literals = new ArrayList<>(values.size());
        for (Object value : values) {
            try {
                literals.add(literal(value));
            } catch (SqlException e) {
                throw new SqlException(e.code(), "Parameter " + (literals.size() + 1) + ": " + e.getMessage());
            }
        }
        return literals;
    }

    private static Expr.Literal literal(@Nullable Object value) {
        if (value instanceof Variant variant) {
            return new Expr.Literal(
                    Values.parse(variant.json(), SqlType.VARIANT, null, Settings.DEFAULT), SqlType.VARIANT);
        }
        return Literals.of(value instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : value);
    }
}
