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

/**
 * Lambdas in the executor's SQL, which let an expression use a value several times and compute it once. A variable's
 * number is one more than any bound inside its body, so equal expressions get equal numbers and none hides another.
 */
public final class Bindings {
    /** Below this many nodes a value is simply repeated, which leaves it in sight of the rewrites. */
    private static final int SMALL = 8;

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
    }

    /** Prints as a DuckDB lambda, so it can only be an argument of a template that takes one. */
    private record Lambda(long first, int count) implements Operation {
        @Override
        public String name() {
            return "LAMBDA";
        }

        @Override
        public String sql(Expr.Call call, List<String> args, Width width) {
            return LongStream.range(first, first + count)
                            .mapToObj(n -> new Variable(n).name())
                            .collect(Collectors.joining(", ", "lambda ", ": "))
                    + args.get(0);
        }
    }

    private Bindings() {}

    /** The body over the value, which it may use any number of times. */
    public static Expr let(Expr value, UnaryOperator<Expr> body) {
        if (size(value) < SMALL && !Exprs.isVolatile(value)) {
            return body.apply(value);
        }
        Expr.Call lambda = lambda(List.of(value.type()), variables -> body.apply(variables.get(0)));
        // A subquery cannot stand inside a lambda.
        return holdsSubquery(lambda)
                ? body.apply(value)
                : Template.call("LET", "invoke($0, $1)", lambda.type(), lambda, value);
    }

    public static Expr let(Expr first, Expr second, BinaryOperator<Expr> body) {
        return let(first, a -> let(second, b -> body.apply(a, b)));
    }

    /** A lambda with parameters of these types. Its own type is its body's. */
    public static Expr.Call lambda(List<SqlType> types, Function<List<Expr>, Expr> body) {
        List<Expr> placeholders = Lists.map(types, type -> variable(PLACEHOLDERS.decrementAndGet(), type));
        Expr open = body.apply(placeholders);
        long first = Exprs.nodes(open).stream()
                .mapToLong(node -> node instanceof Expr.Call call && call.operation() instanceof Lambda inner
                        ? inner.first + inner.count
                        : 0)
                .max()
                .orElse(0);
        Expr closed = Exprs.rewrite(open, node -> {
            int index = placeholders.indexOf(node);
            return index < 0 ? node : variable(first + index, node.type());
        });
        return new Expr.Call(new Lambda(first, types.size()), List.of(closed), closed.type());
    }

    public static boolean holdsSubquery(Expr expr) {
        return Exprs.contains(expr, Expr.Subquery.class::isInstance);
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
                ? 1 + call.args().stream().mapToInt(Bindings::size).sum()
                : 1;
    }
}
