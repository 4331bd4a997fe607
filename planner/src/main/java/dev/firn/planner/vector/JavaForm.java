package dev.firn.planner.vector;

import dev.firn.planner.type.SqlType;
import java.util.List;

/**
 * A scalar operation as the inline executor computes it. It gives what its SQL gives, or throws. DuckDB then runs the step,
 * so a form may throw {@link BeyondInline} for a rare value, and its errors need not be worded as DuckDB's are.
 */
@FunctionalInterface
public interface JavaForm {
    /** For an operation that always fails. */
    JavaForm FAILING = (args, type, rows) -> {
        throw new BeyondInline(BeyondInline.VALUE);
    };

    /** A vector of that type and size, which is at least 1. Where SQL has a list, a row's value is a {@link List}. */
    ColumnVector apply(List<ColumnVector> args, SqlType type, int rows);

    /** Those of a call's arguments that it is given. The others are not computed. */
    default <T> List<T> operands(List<T> args) {
        return args;
    }
}
