package dev.firn.runtime.embedded;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.write.BatchErrors;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Turns a caller's values into SQL constants. */
public final class ParameterValues {
    /** The text of a VARIANT. */
    public record JsonValue(String json) {}

    private ParameterValues() {}

    static List<Expr.Literal> literals(List<? extends @Nullable Object> values) {
        return literals(values, (place, e) -> new SqlException(e.code(), "Parameter " + place + ": " + e.getMessage()));
    }

    /** @param noun what errors call a column */
    static List<List<Expr.Literal>> batch(List<? extends List<? extends @Nullable Object>> rows, String noun) {
        List<List<Expr.Literal>> batch = new ArrayList<>(rows.size());
        rows.forEach(row ->
                batch.add(literals(row, (place, e) -> BatchErrors.inRow(batch.size(), noun + " " + place, e))));
        return batch;
    }

    private static List<Expr.Literal> literals(
            List<? extends @Nullable Object> values, BiFunction<Integer, SqlException, SqlException> placed) {
        List<Expr.Literal> literals = new ArrayList<>(values.size());
        for (Object value : values) {
            try {
                literals.add(literal(value));
            } catch (SqlException e) {
                throw placed.apply(literals.size() + 1, e);
            }
        }
        return literals;
    }

    private static Expr.Literal literal(@Nullable Object value) {
        if (value instanceof JsonValue variant) {
            return new Expr.Literal(
                    Values.parse(variant.json(), SqlType.VARIANT, null, Settings.DEFAULT), SqlType.VARIANT);
        }
        return Literals.of(value instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : value);
    }
}
