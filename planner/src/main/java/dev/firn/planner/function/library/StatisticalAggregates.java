package dev.firn.planner.function.library;

import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.aggregate.Moments;
import dev.firn.planner.function.aggregate.OrderStatistic;
import dev.firn.planner.function.aggregate.PercentileRank;
import dev.firn.planner.function.aggregate.Restated;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.NativeAggregation;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.AggregationForm;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;

/** Spread, percentiles and regression. */
final class StatisticalAggregates {
    /** Beyond this scale, squares leave too few digits for their sum. */
    private static final int FINEST_EXACT_SCALE = 6;

    private static final int VARIANCE_DIGITS = 6;
    private static final int KURTOSIS_DIGITS = 12;
    private static final int INTERPOLATED_DIGITS = 3;

    /** From the count, the sum, the sum of squares and the degrees of freedom lost. */
    private static final Kernel VARIANCE = Kernel.strict("VARIANCE", in -> {
        BigDecimal count = in.number(0);
        BigDecimal divisor = count.multiply(count.subtract(in.number(3)));
        if (divisor.signum() == 0) {
            return null;
        }
        BigDecimal spread = count.multiply(in.number(2)).subtract(in.number(1).pow(2));
        return in.result().is(Kind.FLOAT)
                ? (Object) Double.parseDouble(
                        spread.divide(divisor, MathContext.DECIMAL128).toString())
                : spread.divide(divisor, in.result().scale(), RoundingMode.HALF_UP);
    });

    private StatisticalAggregates() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Statistical aggregates");
        spread(f, "VARIANCE VAR_SAMP VARIANCE_SAMP", "The variance of a sample.", call -> variance(call, true, false));
        spread(f, "VAR_POP VARIANCE_POP", "The variance of a population.", call -> variance(call, false, false));
        spread(f, "STDDEV STDDEV_SAMP", "The standard deviation of a sample.", call -> deviation(call, true));
        spread(f, "STDDEV_POP", "The standard deviation of a population.", call -> deviation(call, false));
        f.aggregate("SKEW", "float x", "The skewness of a sample.", call -> real(call, "skewness", call.args()));
        f.aggregate(
                "KURTOSIS",
                "number x",
                "The excess kurtosis of a sample. Of a NUMBER it has 12 fraction digits.",
                call -> call.cast(
                        real(call, "kurtosis", List.of(call.cast(call.arg(0), SqlType.FLOAT))),
                        call.is(0, Kind.FLOAT) ? SqlType.FLOAT : SqlType.number(SqlType.MAX_DIGITS, KURTOSIS_DIGITS)));
        f.aggregate(
                "MEDIAN",
                "number x",
                "The middle value, or the mean of the two in the middle.",
                StatisticalAggregates::median);
        f.aggregate(
                "PERCENTILE_CONT",
                "number fraction",
                "A percentile of the value in WITHIN GROUP (ORDER BY ...), interpolated.",
                call -> interpolated(
                        call,
                        Coercions.numeric(call.settings(), sortKey(call).value()),
                        fraction(call, 0),
                        sortKey(call).descending()),
                Trait.WITHIN_GROUP);
        f.aggregate(
                "PERCENTILE_DISC",
                "number fraction",
                "The first value in WITHIN GROUP (ORDER BY ...) that reaches a percentile.",
                call -> discrete(
                        call,
                        Coercions.numeric(call.settings(), sortKey(call).value()),
                        fraction(call, 0),
                        sortKey(call).descending()),
                Trait.WITHIN_GROUP);
        f.aggregate(
                "APPROX_PERCENTILE",
                "float x, number fraction",
                "An interpolated percentile, which is exact here.",
                call -> interpolated(call, call.arg(0), fraction(call, 1), false));
        pair(f, "CORR", "The correlation coefficient.", Moments.CORRELATION::of);
        pair(f, "COVAR_POP", "The covariance of a population.", Moments.COVAR_POP::of);
        pair(f, "COVAR_SAMP", "The covariance of a sample.", Moments.COVAR_SAMP::of);
        pair(f, "REGR_SLOPE", "The slope of the least-squares line.", Moments.SLOPE::of);
        pair(f, "REGR_INTERCEPT", "Its value at x = 0.", Moments.INTERCEPT::of);
        pair(f, "REGR_R2", "Its coefficient of determination.", Moments.R2::of);
        pair(f, "REGR_AVGX", "The mean of x, over the pairs without a NULL.", (y, x) -> Moments.MEAN.of(x, x));
        pair(f, "REGR_AVGY", "The mean of y, likewise.", (y, x) -> Moments.MEAN.of(y, y));
        pair(f, "REGR_SXX", "The sum of the squared deviations of x, likewise.", (y, x) -> Moments.COMOMENT.of(x, x));
        pair(f, "REGR_SYY", "The sum of the squared deviations of y, likewise.", (y, x) -> Moments.COMOMENT.of(y, y));
        pair(f, "REGR_SXY", "The sum of the products of the deviations, likewise.", Moments.COMOMENT::of);
        f.aggregate(
                "REGR_COUNT",
                "float y, float x",
                "The pairs without a NULL.",
                call -> call.aggregate(
                        BasicAggregation.COUNT, SqlType.COUNT, call.call("REGR_VALX", call.arg(0), call.arg(1))));
        return f;
    }

    private static void spread(FunctionFamily f, String names, String description, FunctionEntry.Rule rule) {
        f.aggregate(names, "number x", description, rule, Trait.DISTINCT);
    }

    private static void pair(FunctionFamily f, String name, String description, BinaryOperator<Expr> exact) {
        Aggregation function = new Restated(new FloatStatistic(name, name.toLowerCase(Locale.ROOT)), call -> {
            Expr y = call.args().get(0);
            Expr x = call.args().get(1);
            return exact.apply(beside(x, y), beside(y, x));
        });
        f.aggregate(
                name,
                "float y, float x",
                description,
                call -> call.aggregate(function, SqlType.FLOAT, call.arg(0), call.arg(1)));
    }

    /** The value, in the rows that have the other. */
    private static Expr beside(Expr other, Expr value) {
        return Logic.CASE.of(Logic.notNull(other), value, Expr.Literal.nullOf(value.type()));
    }

    private static Expr real(CallSite call, String function, List<Expr> args) {
        return call.aggregate(new FloatStatistic(call.name(), function), SqlType.FLOAT, args.toArray(Expr[]::new));
    }

    private static Expr deviation(CallSite call, boolean sample) {
        return call.with(variance(call, sample, true)).sql("sqrt($0)", SqlType.FLOAT, NumericFunctions.SQUARE_ROOT);
    }

    /** Of a NUMBER it comes from exact sums, which a refresh can add to. */
    private static Expr variance(CallSite call, boolean sample, boolean floating) {
        Expr value = call.arg(0);
        int scale = value.type().scale();
        SqlType type = floating || call.is(0, Kind.FLOAT)
                ? SqlType.FLOAT
                : SqlType.number(
                        SqlType.MAX_DIGITS,
                        Math.max(scale, Math.min(2 * scale + VARIANCE_DIGITS, 2 * VARIANCE_DIGITS)));
        if (call.is(0, Kind.FLOAT)
                || scale > FINEST_EXACT_SCALE
                || call.invocation().distinct()) {
            Moments moments = sample ? Moments.VAR_SAMP : Moments.VAR_POP;
            Aggregation function = new Restated(
                    NativeAggregation.of(
                            call.name(),
                            Aggregation.Ordering.SEQUENTIAL,
                            sample ? "var_samp" : "var_pop",
                            FloatFolds.variance(sample)),
                    bound -> moments.of(bound.args().get(0), bound.distinct()));
            return call.cast(call.aggregate(function, SqlType.FLOAT, call.cast(value, SqlType.FLOAT)), type);
        }
        return call.with(
                        call.aggregate(BasicAggregation.COUNT, SqlType.COUNT, value),
                        AggregateFunctions.sum(call, value),
                        AggregateFunctions.sum(call, LetBindings.let(value, x -> Arithmetic.apply("*", x, x))),
                        Literals.number(sample ? 1 : 0))
                .java(VARIANCE, type);
    }

    private static SortKey sortKey(CallSite call) {
        if (call.invocation().withinGroup().size() != 1) {
            throw call.invalid("it needs WITHIN GROUP (ORDER BY one value)");
        }
        return call.invocation().withinGroup().get(0);
    }

    private static BigDecimal fraction(CallSite call, int index) {
        return Literals.numberOf(call.cast(call.arg(index), SqlType.number(18, 12)))
                .filter(fraction -> fraction.signum() >= 0 && fraction.compareTo(BigDecimal.ONE) <= 0)
                .orElseThrow(() -> call.invalid("the percentile must be a constant from 0 to 1"));
    }

    private static Expr discrete(CallSite call, Expr value, BigDecimal fraction, boolean descending) {
        OrderStatistic function = descending
                ? OrderStatistic.of(call.name(), PercentileRank.PASSED, BigDecimal.ONE.subtract(fraction))
                : OrderStatistic.of(call.name(), PercentileRank.REACHED, fraction);
        return call.aggregate(function, value.type(), value);
    }

    private static SqlType interpolatedType(SqlType type) {
        return type.is(Kind.FLOAT)
                ? type
                : Types.number(
                        Types.wholeDigits(type), Math.min(SqlType.MAX_DIGITS - 1, type.scale() + INTERPOLATED_DIGITS));
    }

    private static Expr median(CallSite call) {
        BigDecimal half = new BigDecimal("0.5");
        if (call.is(0, Kind.FLOAT)) {
            return interpolated(call, call.arg(0), half, false);
        }
        Expr sum = Arithmetic.apply(
                "+", discrete(call, call.arg(0), half, false), discrete(call, call.arg(0), half, true));
        return Arithmetic.divide(
                sum, Literals.number(2), interpolatedType(call.type(0)).scale());
    }

    /** DuckDB cuts an interpolated decimal, so it is given spare digits which are then rounded away. */
    private static Expr interpolated(CallSite call, Expr value, BigDecimal fraction, boolean descending) {
        SqlType type = interpolatedType(value.type());
        String spare = type.is(Kind.FLOAT)
                ? "$0"
                : "CAST($0 AS DECIMAL(38," + interpolatedType(type).scale() + "))";
        BigDecimal rising = descending ? BigDecimal.ONE.subtract(fraction) : fraction;
        AggregationForm form = FloatFolds.percentile(
                rising.doubleValue(), type, interpolatedType(type).scale());
        String name = call.name();
        Aggregation function = new Restated(
                new NativeAggregation(
                        name,
                        Aggregation.Ordering.IRRELEVANT,
                        "quantile_cont",
                        spare + ", " + rising.stripTrailingZeros().toPlainString(),
                        "",
                        form),
                bound -> OrderStatistic.interpolated(name, bound.args().get(0), rising, type));
        return call.aggregate(function, type, value);
    }
}
