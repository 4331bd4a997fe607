package dev.firn.planner.function.library;

import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.emit.NativeAggregation;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Aggregation.Ordering;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.AggregationForm;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Functions that need OVER. Every aggregate takes it as well. */
final class WindowFunctions {
    private WindowFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Window functions");
        rank(f, BasicAggregation.ROW_NUMBER, "The row's place in its partition, from 1.");
        rank(f, BasicAggregation.RANK, "One more than the rows that sort before this one.");
        rank(f, BasicAggregation.DENSE_RANK, "RANK without gaps.");
        share(f, "PERCENT_RANK", "(RANK - 1) / (rows - 1).", PositionalForms.PERCENT_RANK);
        share(f, "CUME_DIST", "The share of rows that sort no later than this one.", PositionalForms.CUME_DIST);
        f.window("NTILE", "int buckets", "Which of so many even buckets holds the row, from 1.", call -> {
            int buckets = call.constantInt(0, 1, Integer.MAX_VALUE);
            return frameless(
                    call.with(Expr.Literal.count(buckets)),
                    own(call, Ordering.POSITIONAL, PositionalForms.ntile(buckets)),
                    SqlType.COUNT);
        });
        neighbour(f, "LAG", "x from an earlier row.", -1);
        neighbour(f, "LEAD", "x from a later row.", 1);
        f.window(
                "FIRST_VALUE",
                "any x",
                "x from the first row of the frame, which is by default the whole partition.",
                call -> value(call, 1),
                Trait.IGNORE_NULLS);
        f.window("LAST_VALUE", "any x", "x from its last row.", call -> value(call, -1), Trait.IGNORE_NULLS);
        f.window(
                "NTH_VALUE",
                "any x, int n",
                "x from its row n.",
                call -> {
                    int n = call.constantInt(1, 1, Integer.MAX_VALUE);
                    return value(call.with(call.arg(0), Expr.Literal.count(n)), n);
                },
                Trait.IGNORE_NULLS);
        f.window("RATIO_TO_REPORT", "number x", "x divided by its sum over the partition; NULL if that is 0.", call -> {
            Expr total = new Expr.Windowed(
                    AggregateFunctions.sumOf(call.arg(0), false), over(call).partition(), List.of(), null);
            return Arithmetic.apply("/", call.arg(0), call.call("NULLIFZERO", total));
        });
        f.window(
                "CONDITIONAL_TRUE_EVENT",
                "boolean condition",
                "How many rows up to this one meet a condition.",
                call -> runningCount(call, call.arg(0)));
        f.window(
                "CONDITIONAL_CHANGE_EVENT",
                "any x",
                "How many rows up to this one have another x than the row before.",
                call -> runningCount(
                        call,
                        call.compare(
                                Logic.NOT_EQUAL,
                                call.arg(0),
                                frameless(
                                        call,
                                        NativeAggregation.of(
                                                "LAG",
                                                Ordering.POSITIONAL,
                                                "lag",
                                                PositionalForms.neighbour(-1, false)),
                                        call.type(0)))));
        return f;
    }

    private static void rank(FunctionFamily f, BasicAggregation function, String description) {
        f.window(function.name(), "", description, call -> frameless(call, function, SqlType.COUNT));
    }

    private static void share(FunctionFamily f, String name, String description, AggregationForm form) {
        f.window(name, "", description, call -> frameless(call, own(call, Ordering.IRRELEVANT, form), SqlType.FLOAT));
    }

    private static void neighbour(FunctionFamily f, String name, String description, int direction) {
        f.window(
                name,
                "any x, int offset = 1, any otherwise?",
                description,
                call -> offset(call, direction),
                Trait.IGNORE_NULLS);
    }

    private static Invocation.Over over(CallSite call) {
        return Objects.requireNonNull(call.invocation().over());
    }

    /** DuckDB's function of the same name. */
    private static Aggregation own(CallSite call, Ordering ordering, AggregationForm form) {
        return new NativeAggregation(
                call.name(),
                ordering,
                call.name().toLowerCase(Locale.ROOT),
                "$*",
                call.invocation().ignoreNulls() ? " IGNORE NULLS" : "",
                form);
    }

    private static Expr windowed(CallSite call, Aggregation function, SqlType type, @Nullable Frame frame) {
        return new Expr.Windowed(
                new Expr.Aggregate(function, call.args(), false, List.of(), type),
                over(call).partition(),
                over(call).order(),
                frame);
    }

    private static Expr frameless(CallSite call, Aggregation function, SqlType type) {
        return windowed(call, function, type, null);
    }

    private static Expr offset(CallSite call, int direction) {
        SqlType type = call.has(2)
                ? Coercions.unify(call.settings(), List.of(call.arg(0), call.arg(2)))
                        .type()
                : call.type(0);
        CallSite typed =
                call.has(2) ? call.with(call.cast(call.arg(0), type), call.arg(1), call.cast(call.arg(2), type)) : call;
        return frameless(
                typed,
                own(
                        call,
                        Ordering.POSITIONAL,
                        PositionalForms.neighbour(direction, call.invocation().ignoreNulls())),
                type);
    }

    /** A tie-breaker in the window's own order would change which rows a RANGE holds. */
    private static Expr value(CallSite call, int n) {
        Frame frame = Objects.requireNonNullElse(over(call).frame(), Frame.WHOLE_PARTITION);
        return windowed(
                call,
                own(
                        call,
                        frame.unit() == Frame.Unit.ROWS ? Ordering.POSITIONAL : Ordering.SEQUENTIAL,
                        PositionalForms.inFrame(n, call.invocation().ignoreNulls())),
                call.type(0),
                frame);
    }

    private static Expr runningCount(CallSite call, Expr condition) {
        return windowed(
                call.with(call.onlyIf(condition, Expr.TRUE)),
                BasicAggregation.COUNT,
                SqlType.COUNT,
                Frame.fromFirstRow(Frame.Side.CURRENT_ROW));
    }
}
