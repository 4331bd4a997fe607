package dev.firn.planner.function.aggregate;

import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Which of n sorted values, counted from 1, a percentile takes. At one fraction they never fall from first to last, and
 * none is more than one away from {@link #REACHED}.
 */
public enum PercentileRank {
    /** The lower of the two between which PERCENTILE_CONT interpolates. */
    LOWER,
    /** PERCENTILE_DISC. */
    REACHED,
    /** PERCENTILE_DISC in descending order, at the rest of the fraction. */
    PASSED,
    UPPER;

    /** How far above the first value PERCENTILE_CONT lies. It is a float in DuckDB too. */
    static double place(long n, BigDecimal fraction) {
        return (n - 1) * fraction.doubleValue();
    }

    long among(long n, BigDecimal fraction) {
        BigDecimal share = fraction.multiply(BigDecimal.valueOf(n));
        return switch (this) {
            case LOWER -> (long) Math.floor(place(n, fraction)) + 1;
            case REACHED -> Math.max(1, share.setScale(0, RoundingMode.CEILING).longValue());
            case PASSED -> Math.min(n, share.longValue() + 1);
            case UPPER -> (long) Math.ceil(place(n, fraction)) + 1;
        };
    }

    String sql(String n, BigDecimal fraction) {
        String place = "((" + n + " - 1) * CAST('" + fraction.toPlainString() + "' AS DOUBLE))";
        BigInteger whole = BigInteger.TEN.pow(fraction.scale());
        String share = "CAST(" + n + " AS HUGEINT) * " + fraction.unscaledValue();
        return switch (this) {
            case LOWER -> "floor" + place + " + 1";
            case REACHED -> "greatest(1, (" + share + " + " + whole + " - 1) // " + whole + ")";
            case PASSED -> "least(" + n + ", " + share + " // " + whole + " + 1)";
            case UPPER -> "ceil" + place + " + 1";
        };
    }

    /** The count is never NULL. */
    public Expr of(Expr count, BigDecimal fraction) {
        return new InternalOperation("rank", sql("%1$s", fraction), UnitForms.unary(n -> among(n, fraction)))
                .of(SqlType.COUNT, count);
    }
}
