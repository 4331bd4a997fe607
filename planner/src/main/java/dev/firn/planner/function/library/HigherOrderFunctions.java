package dev.firn.planner.function.library;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Argument;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.VariantSql;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.value.CanonicalText;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.type.Width;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** Functions that apply a lambda to each element of an array. */
final class HigherOrderFunctions {
    /** Canonical JSON never contains character 1, so that can separate the elements. */
    private static final Kernel ELEMENTS =
            Kernel.strict("ELEMENTS", in -> String.join("\1", CanonicalText.elements(in.text(0))));

    /** A product gains a fraction digit or more with each step, up to twelve. */
    private static final int MOST_WIDENINGS = 14;

    private HigherOrderFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Lambdas");
        f.rule(
                "TRANSFORM",
                "array x, lambda function",
                "Each element passed through a lambda, such as `n INT -> n * 2`.",
                call -> join(
                        call,
                        "list_transform",
                        lambda(
                                call,
                                given(call, 1),
                                result -> call.with(call.cast(result, SqlType.VARIANT))
                                        .sqlOnly(VariantSql.element("$0"), SqlType.VARIANT))));
        f.rule(
                "FILTER",
                "array x, lambda condition",
                "The elements for which a lambda is TRUE.",
                call -> join(
                        call,
                        "list_filter",
                        lambda(call, given(call, 1), result -> Operators.condition(call.settings(), result))));
        f.rule(
                "REDUCE",
                "array x, any initial, lambda function",
                "The elements folded into one value by a lambda, such as `(sum, n) -> sum + n`, of the type that it gives.",
                HigherOrderFunctions::reduce);
        return f;
    }

    /** Prints as a DuckDB list of each element's canonical text. */
    static Expr elements(Expr array) {
        return Template.call(
                "ELEMENTS",
                "(CASE WHEN " + VariantSql.RESPELLED + " THEN string_split("
                        + ELEMENTS.sql(Settings.DEFAULT, SqlType.TEXT, List.of(array), Width.NARROW)
                        + ", chr(1)) ELSE CAST(json_extract($0, '$[*]') AS VARCHAR[]) END)",
                SqlType.ARRAY,
                array);
    }

    private static Expr join(CallSite call, String function, Expr lambda) {
        return call.with(elements(call.arg(0)), lambda)
                .sqlOnly("('[' || array_to_string(" + function + "($0, $1), ',') || ']')", SqlType.ARRAY);
    }

    /** The value is carried from step to step as a VARIANT, which changes nothing in it. */
    private static Expr reduce(CallSite call) {
        Argument.Lambda given = given(call, 2);
        SqlType element = given.types().get(1);
        boolean declared = !given.types().get(0).is(Kind.VARIANT);
        SqlType carried = declared || call.is(1, Kind.NULL) ? given.types().get(0) : Types.widest(call.type(1));
        SqlType result = resultType(given, carried, element);
        for (int step = 0; !declared && !result.equals(carried) && step < MOST_WIDENINGS; step++) {
            carried = result;
            result = resultType(given, carried, element);
        }
        Expr lambda = lambda(
                call,
                new Argument.Lambda(List.of(carried, element), given.body()),
                value -> call.cast(value, SqlType.VARIANT));
        return call.cast(
                call.with(elements(call.arg(0)), lambda, call.cast(call.arg(1), SqlType.VARIANT))
                        .sqlOnly("list_reduce($0, $1, $2)", SqlType.VARIANT),
                result);
    }

    /** The type that holds what the lambda gives, and a carried number's fraction too. */
    private static SqlType resultType(Argument.Lambda given, SqlType carried, SqlType element) {
        SqlType type =
                LetBindings.lambda(List.of(carried, element), given.body()).type();
        boolean alike = type.kind() == carried.kind() || type.is(Kind.NULL);
        return Types.widest(alike ? Types.common(List.of(carried, type)) : type);
    }

    private static Argument.Lambda given(CallSite call, int parameters) {
        Argument.Lambda given = Lists.ofType(call.invocation().arguments(), Argument.Lambda.class)
                .get(0);
        if (given.types().size() != parameters) {
            throw call.invalid("the lambda must have " + (parameters == 1 ? "one parameter" : "two parameters"));
        }
        return given;
    }

    private static Expr lambda(CallSite call, Argument.Lambda given, UnaryOperator<Expr> finish) {
        UnaryOperator<Expr> value =
                element -> call.with(element).sqlOnly("NULLIF($0, " + VariantSql.UNDEFINED + ")", SqlType.VARIANT);
        Expr lambda = LetBindings.lambda(
                Collections.nCopies(given.types().size(), SqlType.VARIANT),
                variables -> finish.apply(
                        given.body().apply(Lists.zip(Lists.map(variables, value), given.types(), call::cast))));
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
