package dev.firn.planner.function.aggregate;

import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of floats that follow from a count and {@link ExactSum}s. Each is computed exactly and then rounded. A
 * value that is not finite gives NaN, except in a sum or a mean.
 */
public enum Moments {
    SUM(1, sums -> sums.x().rounded()),
    MEAN(1, sums -> sums.x().over(sums.n())),
    VAR_POP(3, sums -> sums.count == 1 ? (Double) 0.0 : sums.covariance(sums.count)),
    VAR_SAMP(3, sums -> sums.count == 1 ? null : sums.covariance(sums.count - 1)),
    COVAR_POP(3, sums -> sums.covariance(sums.count)),
    COVAR_SAMP(3, sums -> sums.covariance(sums.count - 1)),
    /** The sum of the products of the deviations. */
    COMOMENT(3, sums -> sums.covariance(1)),
    SLOPE(4, sums -> sums.ratio(sums.xy(), sums.xx())),
    INTERCEPT(
            4,
            sums -> sums.ratio(
                    sums.y().times(sums.xx()).minus(sums.x().times(sums.xy())),
                    sums.n().times(sums.xx()))),
    R2(5, sums -> sums.yy().signum() == 0 ? sums.ratio(sums.xx(), sums.xx()) : sums.determination()),
    CORRELATION(5, sums -> {
        Double square = sums.determination();
        return square == null
                ? null
                : (Double) Math.copySign(Math.sqrt(square), (double) sums.xy().signum());
    });

    /** How many of the sums of x, y, xy, xx and yy it needs, in that order. */
    private final int needed;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Kernel kernel;

    Moments(int needed, Function<Sums, @Nullable Double> formula) {
        this.needed = needed;
        kernel = Kernel.strict("EXACT_" + name(), in -> {
            long count = in.number(0).longValueExact();
            return count == 0
                    ? null
                    : formula.apply(new Sums(count, Lists.generate(needed, i -> FixedPoint.parse(in.text(i + 1)))));
        });
    }

    /** The statistic of one value. */
    public Expr of(Expr x, boolean distinct) {
        return of(x, x, distinct);
    }

    /** The statistic of two values, which are NULL in the same rows. */
    public Expr of(Expr y, Expr x) {
        return of(y, x, false);
    }

    private Expr of(Expr y, Expr x, boolean distinct) {
        Expr count = new Expr.Aggregate(BasicAggregation.COUNT, List.of(x), distinct, List.of(), SqlType.COUNT);
        List<Expr> sums = List.of(
                ExactSum.of(distinct, x),
                ExactSum.of(distinct, y),
                ExactSum.of(distinct, x, y),
                ExactSum.of(distinct, x, x),
                ExactSum.of(distinct, y, y));
        return kernel.call(Settings.DEFAULT, SqlType.FLOAT, Lists.concat(List.of(count), sums.subList(0, needed)));
    }

    /** {@code xy}, {@code xx} and {@code yy} are the count times the sum of the products of those deviations. */
    private record Sums(long count, List<FixedPoint> all) {
        FixedPoint n() {
            return FixedPoint.whole(count);
        }

        FixedPoint x() {
            return all.get(0);
        }

        FixedPoint y() {
            return all.get(1);
        }

        FixedPoint xy() {
            return n().times(all.get(2)).minus(x().times(y()));
        }

        FixedPoint xx() {
            return n().times(all.get(3)).minus(x().times(x()));
        }

        FixedPoint yy() {
            return n().times(all.get(4)).minus(y().times(y()));
        }

        @Nullable
        Double covariance(long divisor) {
            return ratio(xy(), n().times(FixedPoint.whole(divisor)));
        }

        @Nullable
        Double determination() {
            return ratio(xy().times(xy()), xx().times(yy()));
        }

        @Nullable
        Double ratio(FixedPoint dividend, FixedPoint divisor) {
            if (!x().isFinite() || !y().isFinite()) {
                return Double.NaN;
            }
            return divisor.signum() == 0 ? null : (Double) dividend.over(divisor);
        }
    }
}
