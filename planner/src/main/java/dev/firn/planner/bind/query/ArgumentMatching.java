package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Pairs a call's arguments with declared parameters, by place or by name. */
final class ArgumentMatching {
    private ArgumentMatching() {}

    /** The argument for each parameter that has one, by the parameter's name. */
    static Map<String, Expression> match(Expression.Call call, List<Field> parameters) {
        List<String> names = Lists.map(parameters, Field::name);
        Map<String, Expression> matched = new HashMap<>();
        for (Expression.Argument argument : call.arguments()) {
            Name given = argument.name();
            if (given != null && !names.contains(given.last())) {
                throw invalid(
                        call.name() + " has no parameter " + given + "." + Names.suggestion(given.last(), names),
                        given.position());
            }
            Position position = argument.value().position();
            if (given == null && matched.size() >= names.size()) {
                throw invalid(call.name() + " takes at most " + names.size() + " arguments.", position);
            }
            String name = given != null ? given.last() : names.get(matched.size());
            if (matched.put(name, argument.value()) != null) {
                throw invalid(call.name() + " is given " + name + " twice.", position);
            }
        }
        return matched;
    }

    private static SqlException invalid(String message, Position position) {
        return new SqlException(ErrorCode.INVALID_ARGUMENTS, message, position);
    }
}
