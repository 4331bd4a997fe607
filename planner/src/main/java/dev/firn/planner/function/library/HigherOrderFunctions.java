package dev.firn.planner.function.library;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Argument;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Paths;
import dev.firn.planner.function.emit.Bindings;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** Functions that apply a lambda to each element of an array. */
final class HigherOrderFunctions {
    /** Canonical JSON holds no raw control character, so one can part the elements. */
    private static final Kernel ELEMENTS =
            Kernel.strict("ELEMENTS", in -> String.join("\1", Lists.map(in.array(0), Json::write)));

    private HigherOrderFunctions() {}

    static Family family() {
        Family f = new Family("Lambdas");
        f.rule(
                "TRANSFORM",
                "array x, lambda function",
                "Each element passed through a lambda, such as `n INT -> n * 2`.",
                call -> join(
                        call,
                        "list_transform",
                        lambda(
                                call,
                                1,
                                result -> call.with(call.cast(result, SqlType.VARIANT))
                                        .sql("COALESCE($0, 'null')", SqlType.VARIANT))));
        f.rule(
                "FILTER",
                "array x, lambda condition",
                "The elements for which a lambda is TRUE.",
                call -> join(
                        call, "list_filter", lambda(call, 1, result -> Operators.condition(call.settings(), result))));
        f.rule(
                "REDUCE",
                "array x, variant initial, lambda function",
                "The elements folded into one value by a lambda, such as `(sum, n) -> sum + n`.",
                call -> call.with(
                                elements(call.arg(0)),
                                lambda(call, 2, result -> call.cast(result, SqlType.VARIANT)),
                                call.arg(1))
                        .sql("list_reduce($0, $1, $2)", SqlType.VARIANT));
        return f;
    }

    /** Prints as a DuckDB list of each element's canonical text. */
    static Expr elements(Expr array) {
        return Template.call(
                "ELEMENTS",
                "(CASE WHEN " + Paths.RESPELLED + " THEN string_split("
                        + ELEMENTS.sql(Settings.DEFAULT, SqlType.TEXT, List.of(array))
                        + ", chr(1)) ELSE CAST(json_extract($0, '$[*]') AS VARCHAR[]) END)",
                SqlType.ARRAY,
                array);
    }

    private static Expr join(CallSite call, String function, Expr lambda) {
        return call.with(elements(call.arg(0)), lambda)
                .sql("('[' || array_to_string(" + function + "($0, $1), ',') || ']')", SqlType.ARRAY);
    }

    private static Expr lambda(CallSite call, int parameters, UnaryOperator<Expr> finish) {
        Argument.Lambda given = call.invocation().arguments().stream()
                .filter(Argument.Lambda.class::isInstance)
                .map(Argument.Lambda.class::cast)
                .findFirst()
                .orElseThrow();
        if (given.types().size() != parameters) {
            throw call.invalid("the lambda must have " + (parameters == 1 ? "one parameter" : "two parameters"));
        }
        Expr lambda = Bindings.lambda(
                Collections.nCopies(parameters, SqlType.VARIANT),
                variables -> finish.apply(given.body().apply(Lists.zip(variables, given.types(), call::cast))));
        if (Exprs.contains(
                lambda,
                node -> node instanceof Expr.Subquery
                        || node instanceof Expr.Aggregate
                        || node instanceof Expr.Windowed)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "A lambda cannot hold a subquery, an aggregate or a window function. Compute it in a column first.");
        }
        return lambda;
    }
}
