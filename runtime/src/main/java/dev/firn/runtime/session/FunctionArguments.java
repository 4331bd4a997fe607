package dev.firn.runtime.session;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Handlers.Audience;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The arguments of a function that the session answers, as text. */
public record FunctionArguments(String function, List<@Nullable String> values) {
    /** Adds a function of so many constants. It is answered once for each statement, as that is bound. */
    public static void register(
            Handlers handlers,
            String function,
            Audience audience,
            int least,
            int most,
            BiFunction<Context, FunctionArguments, Expr> answer) {
        handlers.function(function, audience, (context, given) -> {
            if (given.size() < least || given.size() > most) {
                throw new SqlException(
                        ErrorCode.INVALID_ARGUMENTS,
                        function + " takes " + (least == most ? least : least + " to " + most)
                                + (most == 1 ? " argument." : " arguments."));
            }
            List<@Nullable String> values = new ArrayList<>();
            for (Expr argument : given) {
                Object value = context.execution().constant(argument, "An argument of " + function);
                values.add(value == null ? null : Values.exactText(value, argument.type(), context.settings()));
            }
            return answer.apply(context, new FunctionArguments(function, values));
        });
    }

    /** Adds one that does something, and says what in a sentence. Describing or explaining a statement does not do it. */
    public static void registerEffect(
            Handlers handlers,
            String function,
            Audience audience,
            int least,
            int most,
            BiFunction<Context, FunctionArguments, String> effect) {
        register(handlers, function, audience, least, most, (context, arguments) -> {
            if (!context.takesEffect()) {
                return Expr.Literal.nullOf(SqlType.TEXT);
            }
            Claims.of(context).beforeEffect();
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
