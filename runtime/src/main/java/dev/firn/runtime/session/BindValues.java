package dev.firn.runtime.session;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Name;
import java.util.List;
import java.util.Optional;

/**
 * What a statement's parameters and a block's variables stand for.
 *
 * @param values of {@code :1}, {@code :2} and so on: constants, or columns of the rows
 * @param rows those of a batch, for each of which an INSERT adds one row
 */
public record BindValues(List<? extends Expr> values, Optional<Plan> rows, Locals locals) {
    public static final BindValues NONE = of(List.of());

    /** The variables of the scripting block that a statement or an expression stands in. */
    @FunctionalInterface
    public interface Locals {
        /** A variable, or a field of a loop's row. It is marked if a colon stands before it. */
        Optional<Expr.Literal> find(Name name, boolean marked);
    }

    public static BindValues of(List<? extends Expr> values) {
        return of(values, Optional.empty());
    }

    public static BindValues of(List<? extends Expr> values, Optional<Plan> rows) {
        return new BindValues(values, rows, (name, marked) -> Optional.empty());
    }

    public BindValues with(Locals variables) {
        return new BindValues(values, rows, variables);
    }

    public Optional<Expr> value(int number) {
        return number <= values.size() ? Optional.of(values.get(number - 1)) : Optional.empty();
    }

    /** The texts of these values and of the scope's variables, where the parser needs one as a name. */
    public SqlParser.Variables texts(SessionScope scope) {
        return name -> {
            Optional<? extends Expr> found = name.startsWith(":")
                    ? locals.find(SqlParser.name(name.substring(1)), true)
                    : Character.isDigit(name.charAt(0))
                            ? value(Integer.parseInt(name))
                            : Optional.ofNullable(scope.variables().get(name));
            return found.filter(Expr.Literal.class::isInstance)
                    .map(Expr.Literal.class::cast)
                    .flatMap(literal -> Optional.ofNullable(literal.value())
                            .map(value -> Values.render(
                                    value, literal.type(), scope.parameters().settings())));
        };
    }

    /** Refuses more or fewer values than the statement has parameters. */
    public static void checkCount(int parameters, int values) {
        if (parameters != values) {
            throw new SqlException(
                    ErrorCode.BINDING,
                    "The statement has " + parameters + (parameters == 1 ? " bind parameter" : " bind parameters")
                            + ", and was given " + values + (values == 1 ? " value." : " values."));
        }
    }
}
