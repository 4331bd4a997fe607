package dev.firn.planner.function;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a call can see besides its arguments.
 *
 * @param values what CURRENT_DATABASE and the like give; a missing one is NULL
 * @param rowOrdinal the row's number from 0 when the query reads a GENERATOR, for SEQ4 and the like. Without it they
 *     give a window call
 */
public record CallContext(
        Settings settings,
        Map<Value, String> values,
        @Nullable Expr rowOrdinal) {
    public enum Value {
        DATABASE,
        SCHEMA,
        WAREHOUSE,
        ACCOUNT,
        ROLE,
        /** The roles whose privileges count, as a JSON array. */
        ROLES,
        USER,
        SESSION,
        STATEMENT,
        TRANSACTION
    }

    public static CallContext of(Settings settings) {
        return new CallContext(settings, Map.of(), null);
    }

    public CallContext withRowOrdinal(@Nullable Expr ordinal) {
        return new CallContext(settings, values, ordinal);
    }
}
