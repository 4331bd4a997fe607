package dev.firn.planner.function.library;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.aggregate.GatheringFold;
import dev.firn.planner.function.aggregate.Moments;
import dev.firn.planner.function.aggregate.Restated;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.NativeAggregation;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Aggregation.Ordering;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts, sums and extremes. Those written over {@link BasicAggregation} are maintained from the change alone. */
final class AggregateFunctions {
    /** A sum has room for this many more digits than its terms. */
    private static final int SUM_DIGITS = 12;

    private static final int WINDOWED_AVERAGE_DIGITS = 3;
    private static final Aggregation FLOAT_SUM =
            new Restated(new FloatSum(), call -> Moments.SUM.of(call.args().get(0), call.distinct()));
    private static final Kernel WRAP =
            Kernel.strict("WRAP_TO_64_BITS", in -> in.number(0).longValue());

    /**
     * A compensated sum is NaN after any infinity or overflow. A plain sum of scaled-down terms then answers: it cannot
     * overflow on the way, so the order of the rows does not decide between a number, an infinity and NaN.
     */
    private record FloatSum() implements Aggregation {
        private static final String SCALE = "CAST('" + Math.scalb(1.0, 64) + "' AS DOUBLE)";

        @Override
        public String name() {
            return "SUM";
        }

        @Override
        public Ordering ordering() {
            return Ordering.SEQUENTIAL;
        }

        @Override
        public AggregationForm javaForm() {
            return FloatFolds.SUM;
        }

        @Override
        public String sql(Expr.Aggregate call, Parts parts, Width width) {
            String term = parts.args().get(0);
            String compensated =
                    NativeAggregation.of(name(), ordering(), "fsum", null).sql(call, parts, width);
            String plain =
                    new Parts(parts.args(), parts.distinct(), "", parts.over()).call("sum", term + " / " + SCALE);
            return "invoke(lambda total, scaled: CASE WHEN isfinite(total) THEN total ELSE scaled * " + SCALE + " END, "
                    + compensated + ", " + plain + ")";
        }
    }

    private AggregateFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Aggregates");
        f.aggregate(
                "COUNT",
                "any x...",
                "The rows, or those in which no argument is NULL.",
                AggregateFunctions::count,
                Trait.DISTINCT,
                Trait.STAR,
                Trait.ROW_STAR);
        f.aggregate(
                "COUNT_IF",
                "boolean condition",
                "The rows for which a condition is TRUE; NULL without any rows.",
                call -> call.aggregate(
                        BasicAggregation.SUM,
                        SqlType.number(13, 0),
                        call.iff(call.arg(0), Literals.number(1), Literals.number(0))));
        f.aggregate(
                "APPROX_COUNT_DISTINCT APPROXIMATE_COUNT_DISTINCT HLL",
                "any x, any more...",
                "COUNT(DISTINCT ...), which is exact here.",
                call -> countDistinct(call),
                Trait.DISTINCT,
                Trait.STAR);
        f.aggregate("SUM", "number x", "The sum.", call -> sum(call, call.arg(0)), Trait.DISTINCT);
        f.aggregate(
                "AVG",
                "number x",
                "The mean. Of a NUMBER it has 6 more fraction digits, or 3 over a whole partition or a ROWS frame, where the rest is cut off.",
                AggregateFunctions::average,
                Trait.DISTINCT);
        f.aggregate("MIN", "any x", "The smallest value.", call -> extreme(call, BasicAggregation.MIN), Trait.DISTINCT);
        f.aggregate("MAX", "any x", "The largest value.", call -> extreme(call, BasicAggregation.MAX), Trait.DISTINCT);
        f.aggregate(
                "ANY_VALUE",
                "any x",
                "One of the values: here the smallest, so that it never drifts.",
                call -> call.aggregate(BasicAggregation.MIN, call.type(0), call.arg(0)),
                Trait.DISTINCT);
        logical(f, "BOOLAND_AGG", "Whether every value is TRUE.", BasicAggregation.MIN);
        logical(f, "BOOLOR_AGG", "Whether any value is TRUE.", BasicAggregation.MAX);
        f.aggregate(
                "BOOLXOR_AGG",
                "boolean x",
                "Whether exactly one value is TRUE.",
                call -> call.compare(
                        Logic.EQUAL, sum(call, call.cast(call.arg(0), SqlType.number(1, 0))), Literals.number(1)));
        bits(f, "AND", "The bits set in every value.", BigInteger::and);
        bits(f, "OR", "The bits set in any value.", BigInteger::or);
        bits(f, "XOR", "The bits set in an odd number of values.", BigInteger::xor);
        f.aggregate(
                "HASH_AGG",
                "any x, any more...",
                "A signed 64-bit hash of the rows, whatever their order.",
                AggregateFunctions::hash,
                Trait.DISTINCT,
                Trait.STAR);
        return f;
    }

    private static void logical(FunctionFamily f, String name, String description, BasicAggregation function) {
        f.aggregate(name, "boolean x", description, call -> extreme(call, function));
    }

    private static Expr count(CallSite call) {
        if (call.invocation().distinct()) {
            if (!call.has(0)) {
                throw call.invalid("DISTINCT needs the values to count");
            }
            return countDistinct(call);
        }
        if (call.has(1)) {
            return count(call.with(call.onlyIf(Logic.all(Lists.map(call.args(), Logic::notNull)), Expr.TRUE)));
        }
        return call.aggregate(BasicAggregation.COUNT, SqlType.COUNT, call.args().toArray(Expr[]::new));
    }

    private static Expr countDistinct(CallSite call) {
        List<Expr> texts =
                call.has(1) ? Lists.map(call.args(), value -> HashFunctions.identity(call, value)) : List.of();
        Expr value = texts.isEmpty()
                ? Operators.comparable(call.arg(0))
                : Template.call(
                        "ROW",
                        IntStream.range(0, texts.size())
                                .mapToObj(i -> "$" + i)
                                .collect(Collectors.joining(" || ',' || ", "(", ")")),
                        RowForms.strict(in -> String.join(",", Lists.generate(in.size(), in::text))),
                        SqlType.TEXT,
                        texts.toArray(Expr[]::new));
        return call.over(new Expr.Aggregate(BasicAggregation.COUNT, List.of(value), true, List.of(), SqlType.COUNT));
    }

    static Expr sum(CallSite call, Expr value) {
        return call.over(sumOf(value, call.invocation().distinct()));
    }

    static Expr.Aggregate sumOf(Expr value, boolean distinct) {
        SqlType type = value.type();
        return type.is(Kind.FLOAT)
                ? new Expr.Aggregate(FLOAT_SUM, List.of(value), distinct, List.of(), type)
                : new Expr.Aggregate(
                        BasicAggregation.SUM,
                        List.of(value),
                        distinct,
                        List.of(),
                        Types.number(Types.wholeDigits(type) + SUM_DIGITS, type.scale()));
    }

    /** Where the count is 0 the sum is NULL, and so is the quotient. */
    private static Expr average(CallSite call) {
        Expr sum = sum(call, call.arg(0));
        Expr count = call.aggregate(BasicAggregation.COUNT, SqlType.COUNT, call.arg(0));
        if (call.is(0, Kind.FLOAT)) {
            return Arithmetic.apply("/", sum, count);
        }
        int scale = Arithmetic.quotientScale(sum.type());
        if (!cutsAverage(call.invocation().over())) {
            return Arithmetic.divide(sum, count, scale);
        }
        return Arithmetic.divideCutting(sum, count, Math.min(scale, sum.type().scale() + WINDOWED_AVERAGE_DIGITS));
    }

    /** Over a RANGE of ordered rows, which is the default frame, Snowflake averages as it does over a group. */
    private static boolean cutsAverage(Invocation.@Nullable Over over) {
        if (over == null) {
            return false;
        }
        Frame frame = over.frame();
        return frame == null ? over.order().isEmpty() : frame.unit() == Frame.Unit.ROWS || frame.coversPartition();
    }

    private static Expr extreme(CallSite call, BasicAggregation function) {
        Expr value = VariantFunctions.sortable(call.arg(0));
        return VariantFunctions.fromSortable(call.aggregate(function, value.type(), value), call.type(0));
    }

    private static void bits(
            FunctionFamily f, String operator, String description, BinaryOperator<BigInteger> operation) {
        String names = "BIT%1$s_AGG BIT%1$sAGG BIT_%1$s_AGG BIT_%1$sAGG".formatted(operator);
        Aggregation function = new NativeAggregation(
                FunctionFamily.main(names),
                Aggregation.Ordering.IRRELEVANT,
                "bit_" + operator.toLowerCase(Locale.ROOT),
                "CAST($0 AS HUGEINT)",
                "",
                GatheringFold.of((args, rows) -> rows.stream()
                        .map(row -> ((BigDecimal) requireNonNull(args.get(0).get(row))).toBigInteger())
                        .reduce(operation)
                        .map(bits -> Numbers.fit(new BigDecimal(bits), SqlType.INTEGER))
                        .orElseThrow()));
        f.aggregate(
                names,
                "number x",
                description,
                call -> call.aggregate(function, SqlType.INTEGER, BitFunctions.whole(call, 0)),
                Trait.DISTINCT);
    }

    private static Expr hash(CallSite call) {
        return call.with(call.coalesce(sum(call, HashFunctions.hash(call)), Literals.number(0)))
                .java(WRAP, HashFunctions.SIGNED_64);
    }
}
