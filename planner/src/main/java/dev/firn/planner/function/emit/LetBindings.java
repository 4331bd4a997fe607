package dev.firn.planner.function.emit;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Operation;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Lambdas in the executor's SQL, which let an expression use a value several times and compute it once. A variable's
 * number is one more than any bound inside its body, so equal expressions get equal numbers and none hides another.
 */
public final class LetBindings {
    /** Below this many nodes a value is simply repeated, which leaves it in sight of the rewrites. */
    private static final int SMALL = 8;

    private static final String LET = "LET";
    private static final AtomicLong PLACEHOLDERS = new AtomicLong();

    private record Variable(long number) implements Operation {
        @Override
        public String name() {
            return "var" + number;
        }

        @Override
        public String sql(Expr.Call call, List<String> args, Width width) {
            return name();
        }

        @Override
        public boolean isLambdaPart() {
            return true;
        }
    }

    /** Prints as a DuckDB lambda, so it can only be an argument of a template that takes one. */
    private record Lambda(long first, int count) implements Operation {
        @Override
        public String name() {
            return "LAMBDA";
        }

        @Override
        public boolean isLambdaPart() {
            return true;
        }

        @Override
        public String sql(Expr.Call call, List<String> args, Width width) {
            return LongStream.range(first, first + count)
                            .mapToObj(n -> new Variable(n).name())
                            .collect(Collectors.joining(", ", "lambda ", ": "))
                    + args.get(0);
        }
    }

    private LetBindings() {}

    /** The body over the value, which it may use any number of times. */
    public static Expr let(Expr value, UnaryOperator<Expr> body) {
        if (size(value) < SMALL && !Exprs.isVolatile(value)) {
            return body.apply(value);
        }
        Expr placeholder = placeholder(value.type());
        Expr open = body.apply(placeholder);
        if (!Exprs.isVolatile(value) && Exprs.readsClock(open)) {
            // A refresh must see what the clock is compared with.
            return replace(open, List.of(placeholder), List.of(value));
        }
        // A subquery cannot stand inside a lambda, so it is passed in as well.
        List<Expr> subqueries = subqueries(open).distinct().toList();
        List<Expr> bound = Lists.concat(List.of(placeholder), subqueries);
        Expr lambda = lambda(Lists.map(bound, Expr::type), variables -> replace(open, bound, variables));
        return Template.call(
                LET, width -> "invoke($*)", null, lambda.type(), Lists.concat(List.of(lambda, value), subqueries));
    }

    public static Expr let(Expr first, Expr second, BinaryOperator<Expr> body) {
        return let(first, a -> let(second, b -> body.apply(a, b)));
    }

    /** A lambda with parameters of these types. Its own type is its body's. */
    public static Expr.Call lambda(List<SqlType> types, Function<List<Expr>, Expr> body) {
        List<Expr> placeholders = Lists.map(types, LetBindings::placeholder);
        Expr open = body.apply(placeholders);
        long first = Exprs.nodes(open).stream()
                .mapToLong(node -> node instanceof Expr.Call call && call.operation() instanceof Lambda inner
                        ? inner.first + inner.count
                        : 0)
                .max()
                .orElse(0);
        Expr closed = replace(open, placeholders, Lists.generate(types.size(), i -> variable(first + i, types.get(i))));
        return new Expr.Call(new Lambda(first, types.size()), List.of(closed), closed.type());
    }

    private static Stream<Expr> subqueries(Expr expr) {
        return expr instanceof Expr.Call call
                ? call.args().stream().flatMap(LetBindings::subqueries)
                : Stream.of(expr).filter(Expr.Subquery.class::isInstance);
    }

    private static Expr replace(Expr expr, List<Expr> old, List<Expr> replacements) {
        int index = old.indexOf(expr);
        return index >= 0
                ? replacements.get(index)
                : expr instanceof Expr.Call
                        ? Exprs.mapChildren(expr, child -> replace(child, old, replacements))
                        : expr;
    }

    private static Expr placeholder(SqlType type) {
        return variable(PLACEHOLDERS.decrementAndGet(), type);
    }

    /** Whether it is a call that {@link #let} made: a lambda, and then the values of its parameters. */
    public static boolean isLet(Expr.Call call) {
        return call.operation().name().equals(LET);
    }

    /** The body of a call that {@link #let} made, over the values themselves. */
    public static Expr inlined(Expr.Call let) {
        Expr.Call lambda = (Expr.Call) let.args().get(0);
        List<Expr> values = let.args().subList(1, let.args().size());
        long first = ((Lambda) lambda.operation()).first;
        return replace(
                lambda.args().get(0),
                Lists.generate(
                        values.size(), i -> variable(first + i, values.get(i).type())),
                values);
    }

    /** A lambda's parameters as columns, whose ids no other column has. */
    public static List<Column> parameters(Expr.Call lambda) {
        Lambda bound = (Lambda) lambda.operation();
        return Lists.generate(bound.count, i -> column(bound.first + i));
    }

    /** The one of the {@link #parameters} that a variable reads. */
    public static Column asColumn(Expr.Call variable) {
        return column(((Variable) variable.operation()).number);
    }

    private static Column column(long variable) {
        return new Column(-1 - variable, "variable", SqlType.NULL);
    }

    static boolean isLambda(Expr expr) {
        return expr instanceof Expr.Call call && call.operation() instanceof Lambda;
    }

    /** Whether the expression prints as a name or a constant. */
    static boolean isAtom(Expr expr) {
        return expr instanceof Column
                || expr instanceof Expr.Literal
                || (expr instanceof Expr.Call call && call.operation() instanceof Variable);
    }

    private static Expr variable(long number, SqlType type) {
        return new Expr.Call(new Variable(number), List.of(), type);
    }

    /** Aggregates count as one, since they become columns. */
    private static int size(Expr expr) {
        return expr instanceof Expr.Call call
                ? 1 + call.args().stream().mapToInt(LetBindings::size).sum()
                : 1;
    }
}
