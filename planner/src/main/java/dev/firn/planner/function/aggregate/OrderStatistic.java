package dev.firn.planner.function.aggregate;

import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/**
 * An argument from the row that has some rank in the order of the arguments. Rows whose first argument is NULL do not
 * count. Only {@link PercentileRank#REACHED} takes more than one.
 *
 * @param taken which argument, from 0
 */
public record OrderStatistic(String name, PercentileRank rank, BigDecimal fraction, int taken) implements Aggregation {
    private static final BigDecimal HALF = new BigDecimal("0.5");

    /** From the lower and the upper value, their count and the fraction. */
    private static final Kernel INTERPOLATE = Kernel.strict("PERCENTILE_CONT", in -> {
        long count = in.number(2).longValueExact();
        double place = PercentileRank.place(count, in.number(3));
        if (in.result().is(SqlType.Kind.FLOAT)) {
            double share = place - Math.floor(place);
            return share == 0 ? in.real(0) : in.real(0) * (1 - share) + in.real(1) * share;
        }
        BigDecimal share =
                in.number(3).multiply(BigDecimal.valueOf(count - 1)).subtract(BigDecimal.valueOf((long) place));
        return in.number(0).add(in.number(1).subtract(in.number(0)).multiply(share));
    });

    public static OrderStatistic of(String name, PercentileRank rank, BigDecimal fraction) {
        return new OrderStatistic(name, rank, fraction.stripTrailingZeros(), 0);
    }

    /** PERCENTILE_CONT, from the two values around it. */
    public static Expr interpolated(String name, Expr value, BigDecimal fraction, SqlType type) {
        // In the middle they are those of PERCENTILE_DISC, which DuckDB finds faster.
        List<PercentileRank> ranks = fraction.compareTo(HALF) == 0
                ? List.of(PercentileRank.REACHED, PercentileRank.PASSED)
                : List.of(PercentileRank.LOWER, PercentileRank.UPPER);
        List<Expr> around = Lists.map(ranks, rank -> of(name, rank, fraction).call(List.of(value)));
        List<Expr> place = List.of(
                BasicAggregation.COUNT.of(SqlType.COUNT, value),
                new Expr.Literal(fraction, SqlType.number(fraction.scale() + 1, fraction.scale())));
        return INTERPOLATE.calledAs(name).call(Settings.DEFAULT, type, Lists.concat(around, place));
    }

    public Expr.Aggregate call(List<Expr> args) {
        return new Expr.Aggregate(this, args, false, List.of(), args.get(taken).type());
    }

    @Override
    public Ordering ordering() {
        return Ordering.IRRELEVANT;
    }

    @Override
    public String sql(Expr.Aggregate call, Parts parts, Width width) {
        List<String> args = parts.args();
        String value = args.get(0);
        if (args.size() > 1) {
            String members = String.join(", ", Lists.generate(args.size(), i -> "'f" + i + "': " + args.get(i)));
            return "struct_extract(" + discrete(parts, "CASE WHEN " + value + " IS NOT NULL THEN {" + members + "} END")
                    + ", 'f" + taken + "')";
        }
        String found = switch (rank) {
            case REACHED, PASSED -> discrete(parts, value);
            case LOWER -> neighbour(parts, "<", "len(beyond) >= " + rank.sql("n", fraction), "list_max");
            case UPPER -> neighbour(parts, ">", "n - len(beyond) < " + rank.sql("n", fraction), "list_min");
        };
        return "CAST(" + found + " AS " + width.physical(call.type()) + ")";
    }

    /** To DuckDB a negative fraction means descending order, which zero cannot say. */
    private String discrete(Parts parts, String value) {
        BigDecimal signed = rank == PercentileRank.PASSED && fraction.compareTo(BigDecimal.ONE) < 0
                ? fraction.subtract(BigDecimal.ONE)
                : fraction;
        return parts.call("quantile_disc", value + ", " + signed.toPlainString());
    }

    /** The discrete percentile, or the nearest of the values beyond it if the rank is among those. It spares a sort. */
    private String neighbour(Parts parts, String side, String isBeyond, String nearest) {
        String value = parts.args().get(0);
        return "invoke(lambda items, reached, n: invoke(lambda beyond: CASE WHEN " + isBeyond + " THEN " + nearest
                + "(beyond) ELSE reached END, list_filter(items, lambda item: item " + side + " reached)), "
                + parts.call("list", value) + ", " + discrete(parts, value) + ", " + parts.call("count", value) + ")";
    }

    @Override
    public AggregationForm javaForm() {
        return GatheringFold.of((args, rows) -> {
            rows.sort(Lists.map(args, GatheringFold::order).stream()
                    .reduce(Comparator::thenComparing)
                    .orElseThrow());
            return args.get(taken).get(rows.get((int) rank.among(rows.size(), fraction) - 1));
        });
    }
}
