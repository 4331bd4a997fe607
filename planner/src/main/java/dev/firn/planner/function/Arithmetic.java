package dev.firn.planner.function;

import com.google.common.math.LongMath;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.Recipe;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.ObjectVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;

/**
 * Exact arithmetic, with Snowflake's rules for the scale of a result. DuckDB's 128-bit casts and divisions are ten times
 * slower than its 64-bit ones, so each template stays in 64 bits where it can.
 */
public final class Arithmetic {
    private static final int LONG_DIGITS = 18;
    /** Multiplying and dividing add fraction digits only up to here. */
    private static final int SCALE_CAP = 12;

    private static final int DIVISION_DIGITS = 6;
    /** Dividends with fewer whole digits than this are too common to leave to the kernel. */
    private static final int EVERYDAY_DIGITS = 7;

    private static final Kernel ADD = Kernel.strict("+", in -> in.number(0).add(in.number(1)));
    private static final Kernel SUBTRACT = Kernel.strict("-", in -> in.number(0).subtract(in.number(1)));
    private static final Kernel MULTIPLY = Kernel.strict("*", in -> in.number(0).multiply(in.number(1)));
    private static final Kernel DIVIDE = Kernel.strict(
            "/", in -> in.number(0).divide(divisor(in), in.result().scale(), RoundingMode.HALF_UP));
    private static final Kernel DIVIDE_CUTTING = Kernel.strict(
            "AVG", in -> in.number(0).divide(divisor(in), in.result().scale(), RoundingMode.DOWN));
    private static final Kernel REMAINDER =
            Kernel.strict("%", in -> in.number(0).remainder(divisor(in)));
    private static final Kernel NEGATE = Kernel.strict(
            "NEGATE",
            in -> in.get(0) instanceof Double real
                    ? (Object) (0 - real)
                    : in.number(0).negate());

    private Arithmetic() {}

    private static BigDecimal divisor(Inputs in) {
        if (in.number(1).signum() == 0) {
            throw new SqlException(ErrorCode.DIVISION_BY_ZERO, "Division by zero");
        }
        return in.number(1);
    }

    private static double divisor(double value) {
        if (value == 0) {
            throw new ArithmeticException("division by zero");
        }
        return value;
    }

    /** Both operands are NUMBER or FLOAT. */
    public static Expr apply(String symbol, Expr left, Expr right) {
        return Recipe.noted(symbol, Settings.DEFAULT, List.of(left, right), computed(symbol, left, right));
    }

    private static Expr computed(String symbol, Expr left, Expr right) {
        if (left.type().is(Kind.FLOAT) || right.type().is(Kind.FLOAT)) {
            return floating(symbol, cast(left, SqlType.FLOAT), cast(right, SqlType.FLOAT));
        }
        return switch (symbol) {
            case "+" -> add(ADD, symbol, left, right);
            case "-" -> add(SUBTRACT, symbol, left, right);
            case "*" -> multiply(left, right);
            case "/" -> divide(left, right, quotientScale(left.type()));
            case "%" -> remainder(left, right);
            default -> throw new IllegalArgumentException(symbol);
        };
    }

    static Expr negate(Expr value) {
        JavaForm quick = value.type().is(Kind.FLOAT) ? UnitForms.real(x -> 0 - x) : UnitForms.unary(Math::negateExact);
        return NEGATE.after(quick)
                .behind(
                        Settings.DEFAULT,
                        value.type(),
                        List.of(value),
                        (width, kernel) -> value.type().is(Kind.FLOAT) ? "(0 - $0)" : "(- $0)");
    }

    public static int quotientScale(SqlType dividend) {
        return Math.max(dividend.scale(), Math.min(dividend.scale() + DIVISION_DIGITS, SCALE_CAP));
    }

    private static Expr cast(Expr value, SqlType type) {
        return Casts.explicit(Settings.DEFAULT, value, type);
    }

    private static Expr floating(String symbol, Expr left, Expr right) {
        String sql = "($0 " + symbol + " $1)";
        boolean divides = symbol.equals("/") || symbol.equals("%");
        boolean safe = right instanceof Expr.Literal literal && literal.value() instanceof Double value && value != 0;
        if (divides && !safe) {
            sql = "(CASE WHEN $1 = 0 AND $0 IS NOT NULL THEN "
                    + Sql.raise(ErrorCode.DIVISION_BY_ZERO, "'Division by zero'$N") + " ELSE " + sql + " END)";
        }
        JavaForm form = UnitForms.reals(
                switch (symbol) {
                    case "+" -> (x, y) -> x + y;
                    case "-" -> (x, y) -> x - y;
                    case "*" -> (x, y) -> x * y;
                    case "/" -> (x, y) -> x / divisor(y);
                    default -> (x, y) -> x % divisor(y);
                });
        return Template.call(symbol, sql, form, SqlType.FLOAT, left, right);
    }

    /** An operation on the units of two numbers, once both have the greater of their scales. */
    private static JavaForm aligned(Expr left, Expr right, LongBinaryOperator operation) {
        int finer = right.type().scale() - left.type().scale();
        return UnitForms.binary((x, y) -> operation.applyAsLong(
                UnitForms.shifted(x, Math.max(0, finer), RoundingMode.UNNECESSARY),
                UnitForms.shifted(y, Math.max(0, -finer), RoundingMode.UNNECESSARY)));
    }

    /** The quotient of two numbers' units, with so many more digits. Only the remainder needs room for them. */
    private static JavaForm quotient(int digits, RoundingMode mode) {
        return UnitForms.binary((x, y) -> {
            long whole = UnitForms.shifted(x / y, digits, mode);
            return Math.addExact(whole, LongMath.divide(UnitForms.shifted(x % y, digits, mode), y, mode));
        });
    }

    private static Expr add(Kernel kernel, String symbol, Expr left, Expr right) {
        int scale = Math.max(left.type().scale(), right.type().scale());
        SqlType type =
                Types.number(Math.max(Types.wholeDigits(left.type()), Types.wholeDigits(right.type())) + 1, scale);
        JavaForm quick = aligned(left, right, symbol.equals("+") ? Math::addExact : Math::subtractExact);
        Kernel adding = kernel.withForm(general -> withRoom(scale, UnitForms.either(quick, general)));
        return adding.behind(Settings.DEFAULT, type, List.of(left, right), (width, unused) -> {
            if (width.fitsLong(type) && scale == 0) {
                return "($0 " + symbol + " $1)";
            }
            // DuckDB gives a sum one digit more than its terms, so terms of 17 digits keep it in 64 bits.
            String term =
                    "DECIMAL(" + (width.fitsLong(type) ? LONG_DIGITS - 1 : SqlType.MAX_DIGITS) + "," + scale + ")";
            return "(" + as("$0", left, term, width) + " " + symbol + " " + as("$1", right, term, width) + ")";
        });
    }

    /** DuckDB fails on a term that has no room for the sum's scale, even if the sum is small or NULL. */
    private static JavaForm withRoom(int scale, JavaForm sum) {
        SqlType room = SqlType.number(SqlType.MAX_DIGITS, scale);
        JavaForm fitting = RowForms.strict(in -> Numbers.fit(in.number(0), room));
        return (args, type, rows) -> {
            for (ColumnVector term : args) {
                if (term instanceof ObjectVector || scale > LONG_DIGITS) {
                    fitting.apply(List.of(term), room, rows);
                }
            }
            return sum.apply(args, type, rows);
        };
    }

    private static Expr multiply(Expr left, Expr right) {
        int exactScale = left.type().scale() + right.type().scale();
        int scale = Math.min(
                exactScale,
                Math.max(SCALE_CAP, Math.max(left.type().scale(), right.type().scale())));
        SqlType type = Types.number(Types.wholeDigits(left.type()) + Types.wholeDigits(right.type()), scale);
        JavaForm quick = UnitForms.binary(
                (x, y) -> UnitForms.shifted(Math.multiplyExact(x, y), scale - exactScale, RoundingMode.HALF_UP));
        return MULTIPLY.after(quick).behind(Settings.DEFAULT, type, List.of(left, right), (width, kernel) -> {
            if (scale < exactScale) {
                return exactScale >= LONG_DIGITS ? kernel : roundedProduct(left, right, width, kernel);
            }
            if (width.fitsLong(type) && scale == 0) {
                return "($0 * $1)";
            }
            boolean small = width.fitsLong(type) && scale < LONG_DIGITS;
            String product = product(left, right, small ? LONG_DIGITS : SqlType.MAX_DIGITS, width);
            return small || !width.fitsLong(type) ? product : "CAST(" + product + " AS $T)";
        });
    }

    /** The exact product has more digits than the result, and may not fit where the result does. */
    private static String roundedProduct(Expr left, Expr right, Width width, String kernel) {
        int room = SqlType.MAX_DIGITS - 1 - left.type().scale() - right.type().scale();
        return "(CASE WHEN abs(CAST($0 AS DOUBLE) * CAST($1 AS DOUBLE)) < 1e" + room + " THEN CAST("
                + product(left, right, SqlType.MAX_DIGITS, width) + " AS $T) ELSE " + kernel + " END)";
    }

    private static String product(Expr left, Expr right, int digits, Width width) {
        return "(" + as("$0", left, decimal(digits, left), width) + " * "
                + as("$1", right, decimal(digits, right), width) + ")";
    }

    /**
     * Divides the unscaled integers to one digit more than the scale, which decides the rounding exactly. The kernel
     * takes zero divisors and whatever does not fit in 64 bits.
     */
    public static Expr divide(Expr left, Expr right, int scale) {
        int leftScale = left.type().scale();
        int rightScale = right.type().scale();
        SqlType type = Types.number(Types.wholeDigits(left.type()) + rightScale, scale);
        int shift = scale + 1 + rightScale;
        JavaForm quick = quotient(scale + rightScale - leftScale, RoundingMode.HALF_UP);
        return DIVIDE.after(quick).behind(Settings.DEFAULT, type, List.of(left, right), (width, kernel) -> {
            if (shift >= LONG_DIGITS) {
                return scale >= LONG_DIGITS ? kernel : "(CASE" + throughFloat(scale, kernel) + " END)";
            }
            List<String> guards = new ArrayList<>(List.of("abs($0) < " + power(LONG_DIGITS - shift)));
            if (Literals.numberOf(right)
                    .filter(divisor -> divisor.signum() != 0)
                    .isEmpty()) {
                guards.add("$1 <> 0");
            }
            if (!width.fitsLong(right.type())
                    || (rightScale > 0 && right.type().precision() + rightScale > LONG_DIGITS)) {
                guards.add("abs($1) < " + power(Math.max(0, LONG_DIGITS - 2 * rightScale)));
            }
            if (2 * leftScale > shift) {
                guards.set(0, "abs($0) < " + power(Math.max(0, LONG_DIGITS - 2 * leftScale)));
            }
            String quotient = unscaled("$0", left, width) + " * " + power(shift - leftScale) + " // "
                    + unscaled("$1", right, width);
            String rest = LONG_DIGITS - shift < EVERYDAY_DIGITS ? throughFloat(scale, kernel) : " ELSE " + kernel;
            return "(CASE WHEN " + String.join(" AND ", guards) + " THEN CAST(CAST(" + quotient
                    + " AS DECIMAL(18,0)) * " + unit(scale + 1) + " AS $T)" + rest + " END)";
        });
    }

    /** A NUMBER divided by a count, with the digits beyond the scale cut off. */
    public static Expr divideCutting(Expr sum, Expr count, int scale) {
        int sumScale = sum.type().scale();
        SqlType type = Types.number(Types.wholeDigits(sum.type()), scale);
        int room = LONG_DIGITS - Math.max(scale, 2 * sumScale);
        return DIVIDE_CUTTING
                .after(quotient(scale - sumScale, RoundingMode.DOWN))
                .behind(
                        Settings.DEFAULT,
                        type,
                        List.of(sum, count),
                        (width, kernel) -> room <= 0
                                ? kernel
                                : "(CASE WHEN abs($0) < " + power(room) + " THEN CAST(CAST("
                                        + unscaled("$0", sum, width)
                                        + " * "
                                        + power(scale - sumScale) + " // $1 AS DECIMAL(18,0)) * " + unit(scale)
                                        + " AS $T) ELSE "
                                        + kernel + " END)");
    }

    /**
     * The last branches of a CASE, for large dividends with small quotients, as in a ratio of two amounts. The float
     * quotient is off by under 2e-15 of itself, so it rounds as the exact one does unless it lies that near a tie.
     */
    private static String throughFloat(int scale, String kernel) {
        String units = "CAST($0 AS DOUBLE) / CAST($1 AS DOUBLE) * 1e" + scale;
        return " WHEN invoke(lambda units: abs(units) < 1e14 AND 0.5 - abs(units - round(units)) > abs(units) * 2e-15, "
                + units + ") THEN CAST(CAST(" + units + " AS DECIMAL(18,0)) * " + unit(scale) + " AS $T) ELSE "
                + kernel;
    }

    private static String unit(int scale) {
        return BigDecimal.ONE.movePointLeft(scale).toPlainString();
    }

    /** DuckDB cannot drop the point without multiplying, which needs room for the scale twice over. */
    private static String unscaled(String operand, Expr value, Width width) {
        int scale = value.type().scale();
        if (scale == 0) {
            return as(operand, value, "BIGINT", width);
        }
        return "CAST(" + as(operand, value, decimal(LONG_DIGITS, value), width) + " * " + power(scale) + " AS BIGINT)";
    }

    private static Expr remainder(Expr left, Expr right) {
        SqlType type = Types.common(List.of(left.type(), right.type()));
        boolean safe =
                Literals.numberOf(right).filter(divisor -> divisor.signum() > 0).isPresent();
        JavaForm quick = aligned(left, right, (x, y) -> x % y);
        return REMAINDER.after(quick).behind(Settings.DEFAULT, type, List.of(left, right), (width, kernel) -> {
            String sql = "(" + as("$0", left, width.physical(type), width) + " % "
                    + as("$1", right, width.physical(type), width) + ")";
            boolean fits = Math.max(Types.wholeDigits(left.type()), Types.wholeDigits(right.type()))
                    <= Types.wholeDigits(type);
            return !fits && !width.fitsLong(type)
                    ? kernel
                    : safe ? sql : "(CASE WHEN $1 > 0 THEN " + sql + " ELSE " + kernel + " END)";
        });
    }

    private static String decimal(int digits, Expr value) {
        return "DECIMAL(" + digits + "," + value.type().scale() + ")";
    }

    private static String as(String operand, Expr value, String physical, Width width) {
        return width.physical(value.type()).equals(physical) ? operand : "CAST(" + operand + " AS " + physical + ")";
    }

    private static BigInteger power(int exponent) {
        return BigInteger.TEN.pow(exponent);
    }
}
