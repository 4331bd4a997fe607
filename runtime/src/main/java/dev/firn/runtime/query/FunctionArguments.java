package dev.firn.runtime.query;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.OperationContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The arguments of a function that the session answers, as text. */
public record FunctionArguments(String function, List<@Nullable String> values) {
    /** Adds a function of so many constants. It is answered once for each statement, as that is bound. */
    public static void register(
            QueryExecutor queries,
            String function,
            int least,
            int most,
            BiFunction<OperationContext, FunctionArguments, Expr> answer) {
        queries.functions().function(function, (context, given) -> {
            if (given.size() < least || given.size() > most) {
                throw new SqlException(
                        ErrorCode.INVALID_ARGUMENTS,
                        function + " takes " + (least == most ? least : least + " to " + most)
                                + (most == 1 ? " argument." : " arguments."));
            }
            List<@Nullable String> values = new ArrayList<>();
            for (Expr argument : given) {
                Object value = queries.constant(context, argument, "An argument of " + function);
                values.add(value == null ? null : Values.exactText(value, argument.type(), context.settings()));
            }
            return answer.apply(context, new FunctionArguments(function, values));
        });
    }

    /** Adds one that does something, and says what in a sentence. Describing or explaining a statement does not do it. */
    public static void registerEffect(
            QueryExecutor queries,
            String function,
            int least,
            int most,
            BiFunction<OperationContext, FunctionArguments, String> effect) {
        register(queries, function, least, most, (context, arguments) -> {
            if (!context.takesEffect()) {
                return Expr.Literal.nullOf(SqlType.TEXT);
            }
            context.submission().claim().beforeEffect();
            return Expr.Literal.text(effect.apply(context, arguments));
        });
    }

    public Optional<String> optional(int place) {
        return place < values.size() ? Optional.ofNullable(values.get(place)) : Optional.empty();
    }

    public String required(int place) {
        return optional(place).orElseThrow(() -> invalid("Argument " + (place + 1) + " cannot be NULL."));
    }

    public SqlException invalid(String message) {
        return new SqlException(ErrorCode.INVALID_ARGUMENTS, "Invalid call of " + function + ". " + message);
    }
}
