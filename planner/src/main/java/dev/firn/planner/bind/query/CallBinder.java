package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Argument;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Intervals;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Binds calls, and lifts their aggregates, window calls and volatile parts into the SELECT's {@link SelectOperators}. */
final class CallBinder {
    private static final Set<String> GROUPING = Set.of("GROUPING", "GROUPING_ID");
    private static final int MOST_GROUPING_ARGUMENTS = 59;

    private final ExpressionBinder expressions;
    private final Environment environment;

    CallBinder(ExpressionBinder expressions) {
        this.expressions = expressions;
        environment = expressions.environment();
    }

    Expr bind(Expression.Call call) {
        Name name = call.name();
        String upper = name.last().toUpperCase(Locale.ROOT);
        environment.calls().putIfAbsent(upper, name.position());
        Optional<Builtin> builtin = name.qualifier().isEmpty() ? Functions.find(upper) : Optional.empty();
        if (builtin.isPresent()) {
            // The arguments of an aggregate are about the rows, where a column wins over an alias.
            boolean aggregates = builtin.get().kind() == Builtin.Kind.AGGREGATE && call.over() == null;
            return new CallBinder(aggregates ? expressions.preferring(Map.of()) : expressions)
                    .apply(builtin.get(), upper, call);
        }
        if (call.over() != null || call.distinct() || !call.order().isEmpty() || call.ignoreNulls()) {
            throw Functions.unknown(name.toString());
        }
        if (name.qualifier().isEmpty() && GROUPING.contains(upper)) {
            return grouping(call);
        }
        String whole = String.join(".", Lists.plus(name.qualifier(), upper));
        return (environment.context().answers(whole)
                        ? fromSession(whole, call)
                        : new SqlFunctions(expressions).value(call))
                .map(value -> lifted(value, upper))
                .orElseThrow(() -> unknown(name));
    }

    /** Such a function takes values alone, by place. */
    private Optional<Expr> fromSession(String name, Expression.Call call) {
        return call.arguments().stream().allMatch(argument -> argument.name() == null)
                ? environment.context().function(name, expressions.values(call))
                : Optional.empty();
    }

    private SqlException unknown(Name name) {
        if (name.qualifier().isEmpty()) {
            return Functions.unknown(name.last());
        }
        return environment
                        .names()
                        .find(ObjectKind.SCHEMA, new Name(name.qualifier(), name.position()))
                        .isPresent()
                ? environment.names().missing(ObjectKind.FUNCTION, name)
                : new SqlException(ErrorCode.UNKNOWN_FUNCTION, "Unknown function " + name + ".");
    }

    private Expr apply(Builtin builtin, String name, Expression.Call call) {
        List<Argument> arguments = new ArrayList<>();
        for (Expression.Argument argument : call.arguments()) {
            arguments.add(builtin.takesDatePartAt(arguments.size()) ? datePart(argument) : argument(argument));
        }
        List<Expr> values = Lists.mapNonNull(
                arguments,
                argument -> argument instanceof Argument.Value given && given.name() == null ? given.value() : null);
        if (builtin.kind() == Builtin.Kind.SCALAR && values.size() == arguments.size() && call.over() == null) {
            Optional<Expr> answered = environment.context().function(name, values);
            if (answered.isPresent()) {
                return answered.get();
            }
        }
        Invocation.Over over = call.over() == null ? null : over(call.over());
        CallContext context =
                environment.callContext().withRowOrdinal(expressions.scope().rowOrdinal());
        Invocation invocation =
                new Invocation(arguments, call.distinct(), order(call.order()), call.ignoreNulls(), over);
        return lifted(builtin.apply(context, invocation), name);
    }

    private Invocation.Over over(Expression.Window window) {
        List<Expr> values = Lists.map(window.order(), key -> expressions.bind(key.value()));
        List<SortKey> order = Lists.zip(window.order(), values, CallBinder::sortKey);
        Frame frame = window.frame();
        if (frame != null && frame.unit() == Frame.Unit.RANGE) {
            UnaryOperator<Frame.Bound> measure = bound -> {
                if (!bound.hasOffset()) {
                    return bound;
                }
                checkRange(bound, order);
                return Intervals.measured(
                        environment.settings(),
                        bound,
                        values.get(0),
                        order.get(0).descending());
            };
            frame = new Frame(frame.unit(), measure.apply(frame.start()), measure.apply(frame.end()));
        }
        return new Invocation.Over(Lists.map(expressions.all(window.partition()), Operators::comparable), order, frame);
    }

    /** The offset of a RANGE is added to the value that orders the window. */
    private static void checkRange(Frame.Bound bound, List<SortKey> order) {
        if (order.size() != 1 || order.get(0).value() instanceof Expr.Literal) {
            throw BindErrors.invalid(
                    "A RANGE with an offset needs ORDER BY one column or expression. To count rows, use ROWS.", null);
        }
        SqlType type = order.get(0).value().type();
        boolean fits = bound.interval() != null
                ? type.is(SqlType.Kind.DATE) || type.holdsTimestamp()
                : type.is(SqlType.Kind.NUMBER)
                        || type.is(SqlType.Kind.FLOAT)
                        || (type.is(SqlType.Kind.DATE) && bound.offset().scale() == 0);
        if (!fits) {
            throw BindErrors.invalid(
                    "The offset of this RANGE cannot be added to a " + type.kind()
                            + ". A number goes with a number, and an INTERVAL with a date or timestamp.",
                    null);
        }
    }

    private List<SortKey> order(List<Query.Ordering> keys) {
        return Lists.map(keys, key -> sortKey(key, expressions.bind(key.value())));
    }

    private static SortKey sortKey(Query.Ordering key, Expr value) {
        return new SortKey(Operators.comparable(value), key.descending(), key.nullsFirst());
    }

    private Argument datePart(Expression.Argument argument) {
        return argument.value() instanceof Expression.Reference word
                        && word.name().qualifier().isEmpty()
                        && !(environment.parameters().get(word.name().last()) instanceof Expr.Literal given
                                && given.value() instanceof String)
                ? Argument.of(Expr.Literal.text(word.name().last()))
                : argument(argument);
    }

    Argument argument(Expression.Argument argument) {
        if (argument.value() instanceof Expression.Star star) {
            boolean bare = star.qualifier().isEmpty()
                    && star.ilike() == null
                    && star.exclude().isEmpty()
                    && star.replace().isEmpty();
            List<Scope.Entry> entries = bare && star.rename().isEmpty()
                    ? expressions.scope().columns(List.of())
                    : Stars.expand(star, expressions);
            return new Argument.Star(
                    Lists.map(entries, Scope.Entry::name), Lists.map(entries, Scope.Entry::value), bare);
        }
        if (argument.value() instanceof Expression.Lambda lambda) {
            List<SqlType> types =
                    Lists.map(lambda.parameters(), p -> Objects.requireNonNullElse(p.type(), SqlType.VARIANT));
            return new Argument.Lambda(types, values -> body(lambda, values));
        }
        Name name = argument.name();
        return new Argument.Value(
                name == null ? null : name.last().toUpperCase(Locale.ROOT), expressions.bind(argument.value()));
    }

    private Expr body(Expression.Lambda lambda, List<Expr> values) {
        Environment inner = environment;
        for (int i = 0; i < lambda.parameters().size(); i++) {
            inner = inner.withParameter(lambda.parameters().get(i).name().last(), values.get(i));
        }
        Expr body =
                new ExpressionBinder(inner, expressions.namespace(), null, expressions.preferred()).bind(lambda.body());
        if (Exprs.hasSubquery(body)) {
            throw BindErrors.unsupported("A lambda cannot hold a subquery. Use FLATTEN and a join.", lambda.position());
        }
        return body;
    }

    private Expr grouping(Expression.Call call) {
        List<Expr> keys = expressions.preferring(Map.of()).values(call);
        if (keys.isEmpty() || keys.size() > MOST_GROUPING_ARGUMENTS) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS, "GROUPING takes 1 to " + MOST_GROUPING_ARGUMENTS + " arguments.");
        }
        return lifted(
                new Expr.Aggregate(GroupByBinder.Indicator.GROUPING, keys, false, List.of(), SqlType.COUNT),
                "GROUPING");
    }

    private Expr lifted(Expr expr, String function) {
        if (!environment.limits().measure(expr).liftable()) {
            return expr;
        }
        Expr node = Exprs.mapChildren(expr, child -> lifted(child, function));
        if (!SelectOperators.isLiftable(node)) {
            return node;
        }
        SelectOperators operators = expressions.operators();
        if (operators == null) {
            if (node instanceof Expr.Call) {
                return node;
            }
            throw new SqlException(
                    ErrorCode.INVALID_GROUPING,
                    function
                            + " works on many rows, so it can stand only in a select list, HAVING, QUALIFY or ORDER BY.");
        }
        if (node instanceof Expr.Aggregate) {
            Set<Column> read = Exprs.columns(node);
            if (!read.isEmpty() && read.stream().allMatch(expressions.namespace()::isOuter)) {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        function + " reads only the query around this subquery. Compute it there, under an alias.");
            }
            SelectOperators.Traits below = operators.traits(node);
            if (below.aggregated() || below.windowed()) {
                throw new SqlException(
                        ErrorCode.INVALID_GROUPING,
                        function + " cannot hold another aggregate or a window function. Compute that in a subquery.");
            }
        }
        return operators.define(function, node);
    }
}
