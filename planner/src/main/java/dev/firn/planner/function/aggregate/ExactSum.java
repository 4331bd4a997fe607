package dev.firn.planner.function.aggregate;

import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.NativeAggregation;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;

/**
 * The sum of floats, or of the products of two, as the text of a {@link FixedPoint}. Nothing is rounded, so the order of
 * rows does not matter and a row can be taken back. An argument after the factors is the row's weight, 1 or -1.
 *
 * <p>DuckDB adds values of everyday size as 64-bit limbs, and others as its slower BIGNUM. The SQL repeats its arguments,
 * so they should be columns.
 */
public record ExactSum(int factors) implements Aggregation {
    private static final int LIMB_BITS = 62;

    /** Each factor takes two limbs. */
    private static final Magnitudes EVERYDAY = new Magnitudes(44 - 2 * LIMB_BITS, 44);

    /** A product of two is still a float after it is scaled to a whole number. */
    private static final Magnitudes MODERATE = new Magnitudes(-250, 250);

    private static final Aggregation JOIN = NativeAggregation.of(
            "SUM",
            Ordering.IRRELEVANT,
            "string_agg",
            GatheringFold.of((args, rows) ->
                    Lists.join(" ", rows, row -> String.valueOf(args.get(0).get(row)))));

    private static final Kernel SHORTEN = Kernel.strict(
            "SHORTEN_EXACT_SUM", in -> FixedPoint.parse(in.text(0)).text());

    private static final Kernel WHOLE_TERM = Kernel.strict(
            "EXACT_TERM",
            in -> product(in.size(), in::real)
                    .unitsAt(in.size() * FixedPoint.LEAST_EXPONENT)
                    .toString());

    /** The floats whose bits all lie from one exponent up to another. */
    private record Magnitudes(int from, int until) {
        String hold(List<String> values) {
            return Lists.join(
                    " AND ",
                    Lists.distinct(values),
                    value -> "abs(%1$s) < %2$s AND (abs(%1$s) >= %3$s OR %1$s = 0)"
                            .formatted(value, power(until), power(from + FixedPoint.FRACTION_BITS)));
        }
    }

    static Expr of(boolean distinct, Expr... factors) {
        return new Expr.Aggregate(new ExactSum(factors.length), List.of(factors), distinct, List.of(), SqlType.TEXT);
    }

    /** The aggregate that adds such sums up. Its result grows with their number until it is {@link #shortened}. */
    public static Expr total(Expr sums) {
        return new Expr.Aggregate(JOIN, List.of(sums, Expr.Literal.text(" ")), false, List.of(), SqlType.TEXT);
    }

    public static Expr shortened(Expr sum) {
        return SHORTEN.call(Settings.DEFAULT, SqlType.TEXT, sum);
    }

    @Override
    public String name() {
        return "SUM";
    }

    @Override
    public Ordering ordering() {
        return Ordering.IRRELEVANT;
    }

    /** With DISTINCT, the factors are all the same. */
    @Override
    public String sql(Expr.Aggregate call, Parts parts, Width width) {
        List<String> values = call.distinct()
                ? Collections.nCopies(factors, "item")
                : parts.args().subList(0, factors);
        String weight = parts.args().size() > factors ? Lists.last(parts.args()) : "1";
        List<String> terms = new ArrayList<>();
        addends(values, weight, width).forEach((unit, addend) -> {
            String sum = call.distinct()
                    ? "list_sum(list_transform("
                            + parts.call("list", parts.args().get(0)) + ", lambda item: " + addend + "))"
                    : parts.call("sum", addend);
            terms.add("NULLIF(CAST(" + sum + " AS VARCHAR), '0') || ':" + unit + "'");
        });
        return "concat_ws(' ', " + String.join(", ", terms) + ")";
    }

    /** What a row adds to the count of each unit. */
    private Map<String, String> addends(List<String> values, String weight, Width width) {
        List<String> signed = new ArrayList<>(values);
        signed.set(0, values.get(0) + " * " + weight);
        String everyday = EVERYDAY.hold(values);
        Map<String, String> addends = new LinkedHashMap<>();

        // DuckDB computes the struct once for all its members.
        int top = factors * EVERYDAY.until - LIMB_BITS;
        List<String> masked = new ArrayList<>(signed);
        masked.set(0, "CASE WHEN " + everyday + " THEN " + signed.get(0) + " END");
        String limbs = withPieces(masked, -top, pieces -> limbs(pieces, List.of()));
        for (int limb = 0; limb < 2 * factors; limb++) {
            addends.put(Integer.toString(top - limb * LIMB_BITS), "struct_extract(" + limbs + ", 'l" + limb + "')");
        }

        int moderate = factors * MODERATE.from;
        String whole = withPieces(
                signed, -moderate, pieces -> Lists.join(" + ", pieces, piece -> "CAST(" + piece + " AS BIGNUM)"));
        addends.put(
                Integer.toString(moderate),
                "CASE WHEN NOT (" + everyday + ") AND " + MODERATE.hold(values) + " THEN " + whole + " END");

        Expr.Call term = (Expr.Call) WHOLE_TERM.call(
                Settings.DEFAULT, SqlType.TEXT, Lists.<Expr>generate(factors, i -> Column.fresh("", SqlType.FLOAT)));
        addends.put(
                Integer.toString(factors * FixedPoint.LEAST_EXPONENT),
                "CASE WHEN NOT (" + MODERATE.hold(values) + ") AND "
                        + Lists.join(" AND ", values, value -> "isfinite(" + value + ")") + " THEN CAST("
                        + term.operation().sql(term, signed, width, ErrorDetail.RAISED) + " AS BIGNUM) END");

        if (factors == 1) {
            // To DuckDB, NaN is greater than infinity.
            UnaryOperator<String> infinite =
                    value -> "CASE WHEN " + value + " >= CAST('inf' AS DOUBLE) THEN " + weight + " END";
            addends.put(FixedPoint.POSITIVE_INFINITY, infinite.apply(values.get(0)));
            addends.put(FixedPoint.NEGATIVE_INFINITY, infinite.apply("-(" + values.get(0) + ")"));
        }
        return addends;
    }

    /**
     * SQL over floats whose sum is exactly the product of the values, times a power of two. For two values those are the
     * rounded product and its error, by Dekker's method.
     */
    private String withPieces(List<String> values, int exponent, Function<List<String>, String> body) {
        String x = "(" + values.get(0) + ") * " + power(exponent / factors);
        if (factors == 1) {
            return let("x", x, body.apply(List.of("x")));
        }
        String high = "%1$s * 134217729 - (%1$s * 134217729 - %1$s)";
        String error = "xh * yh - x * y + xh * (y - yh) + (x - xh) * yh + (x - xh) * (y - yh)";
        return let(
                "x, y",
                x + ", (" + values.get(1) + ") * " + power(exponent / factors),
                let(
                        "p, e",
                        "x * y, " + let("xh, yh", high.formatted("x") + ", " + high.formatted("y"), error),
                        body.apply(List.of("p", "e"))));
    }

    /** A struct of the limbs so far and the rest: the whole numbers nearest to the pieces, then to what those leave over. */
    private String limbs(List<String> pieces, List<String> members) {
        int limb = members.size();
        List<String> wholes = Lists.map(pieces, piece -> "CAST(" + piece + " AS BIGINT)");
        if (limb == 2 * factors - 1) {
            return "{" + String.join(", ", Lists.plus(members, member(limb, wholes))) + "}";
        }
        List<String> names = Lists.generate(pieces.size(), i -> "whole" + limb + i);
        List<String> rests = Lists.generate(pieces.size(), i -> "rest" + limb + i);
        List<String> scaled =
                Lists.zip(pieces, names, (piece, whole) -> "(" + piece + " - " + whole + ") * " + power(LIMB_BITS));
        String further = limbs(rests, Lists.plus(members, member(limb, names)));
        return let(
                String.join(", ", names),
                String.join(", ", wholes),
                let(String.join(", ", rests), String.join(", ", scaled), further));
    }

    private static String member(int limb, List<String> wholes) {
        return "'l" + limb + "': " + String.join(" + ", wholes);
    }

    private static String let(String names, String values, String body) {
        return "invoke(lambda " + names + ": " + body + ", " + values + ")";
    }

    private static String power(int exponent) {
        return "CAST('" + Numbers.exactText(Math.scalb(1.0, exponent)) + "' AS DOUBLE)";
    }

    /** A product with a factor that is not finite is left out: the sum of that factor tells of it. */
    private static FixedPoint product(int factors, IntToDoubleFunction factor) {
        FixedPoint first = FixedPoint.of(factor.applyAsDouble(0));
        return factors == 1 ? first : first.times(FixedPoint.of(factor.applyAsDouble(1)));
    }

    @Override
    public AggregationForm.Folding javaForm() {
        return (args, type) -> new Adding(Lists.map(args, UnitForms::units), factors);
    }

    private static final class Adding implements AggregationForm.Fold {
        private final List<LongVector> args;
        private final int factors;
        private FixedPoint sum = FixedPoint.ZERO;

        Adding(List<LongVector> args, int factors) {
            this.args = args;
            this.factors = factors;
        }

        @Override
        public void add(int row) {
            if (!args.get(0).isNull(row) && !args.get(factors - 1).isNull(row)) {
                FixedPoint term = product(
                        factors, i -> Double.longBitsToDouble(args.get(i).units(row)));
                sum = args.size() > factors && args.get(factors).units(row) < 0 ? sum.minus(term) : sum.plus(term);
            }
        }

        @Override
        public void write(VectorWriter result, int row) {
            result.set(row, sum.text());
        }
    }
}
