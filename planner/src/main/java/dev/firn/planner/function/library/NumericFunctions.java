package dev.firn.planner.function.library;

import com.google.common.math.BigIntegerMath;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.JavaForm;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/** Rounding, division, powers and trigonometry. */
final class NumericFunctions {
    private static final int LARGEST_FACTORIAL = 33;
    private static final int FLOAT_EXPONENTS = 308;

    /** Up to here a power of ten is a FLOAT, so that every library gives the same. */
    private static final int EXACT_EXPONENTS = 22;

    private static final Kernel ROUND = Kernel.strict("ROUND", in -> {
        int scale = Math.max(
                -SqlType.MAX_DIGITS - 1, Math.min(in.integer(1), in.number(0).scale()));
        return in.number(0).setScale(scale, RoundingMode.valueOf(in.text(2)));
    });

    static final JavaForm SQUARE_ROOT = UnitForms.real(x -> {
        if (x < 0) {
            throw new ArithmeticException("the root of a negative number");
        }
        return Math.sqrt(x);
    });

    private NumericFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Numbers");
        f.rule(
                "ABS",
                "number x",
                "The absolute value.",
                call -> call.sql(
                        "abs($0)",
                        call.type(0),
                        call.is(0, Kind.FLOAT)
                                ? UnitForms.real(Math::abs)
                                : UnitForms.either(
                                        UnitForms.unary(Math::absExact),
                                        RowForms.strict(in -> in.number(0).abs()))));
        f.sql(
                "SIGN",
                "number x",
                "-1, 0 or 1.",
                SqlType.number(1, 0),
                "CAST(sign($0) AS BIGINT)",
                RowForms.strict(in -> in.get(0) instanceof Double x
                        ? (int) Math.signum(x)
                        : in.number(0).signum()));
        f.rule(
                "ROUND",
                "number expr, int scale = 0, text rounding_mode = 'HALF_AWAY_FROM_ZERO'",
                "Rounds to so many fraction digits; a NUMBER can also round 'HALF_TO_EVEN'.",
                call -> round(
                        call,
                        call.choice(2, "HALF_AWAY_FROM_ZERO", "HALF_TO_EVEN").equals("HALF_TO_EVEN")
                                ? RoundingMode.HALF_EVEN
                                : RoundingMode.HALF_UP));
        f.rule("CEIL CEILING", "number x, int scale = 0", "Rounds up.", call -> round(call, RoundingMode.CEILING));
        f.rule("FLOOR", "number x, int scale = 0", "Rounds down.", call -> round(call, RoundingMode.FLOOR));
        f.rule(
                "TRUNC TRUNCATE",
                "any x, any scale = 0",
                "Rounds towards zero, or cuts a date to a quoted part as DATE_TRUNC does.",
                NumericFunctions::truncate);
        f.rule(
                "MOD",
                "any x, any y",
                "The remainder, with the sign of x.",
                call -> Operators.arithmetic(call.settings(), "%", call.arg(0), call.arg(1)));
        f.rule("NEGATE", "number x", "Minus x.", call -> Operators.negate(call.settings(), call.arg(0)));
        f.rule("DIV0", "number x, number y", "x / y, or 0 when y is 0.", call -> divideOrZero(call, call.arg(1)));
        f.rule(
                "DIV0NULL",
                "number x, number y",
                "x / y, or 0 when y is 0 or NULL.",
                call -> divideOrZero(call, call.call("ZEROIFNULL", call.arg(1))));
        f.java("FACTORIAL", "int n", "The product of 1 to n, for n from 0 to 33.", SqlType.number(37, 0), in -> {
            if (in.integer(0) < 0 || in.integer(0) > LARGEST_FACTORIAL) {
                throw Values.invalid("FACTORIAL takes 0 to 33, not " + in.number(0));
            }
            return BigIntegerMath.factorial(in.integer(0));
        });
        f.java(
                "WIDTH_BUCKET",
                "number x, number low, number high, int buckets",
                "Which of so many equal buckets holds x: 0 below them, buckets + 1 above.",
                SqlType.COUNT,
                NumericFunctions::bucket);
        powers(f);
        trigonometry(f);
        return f;
    }

    private static void powers(FunctionFamily f) {
        f.sql("SQRT", "float x", "The square root.", SqlType.FLOAT, checked("$0 < 0", "sqrt($0)"), SQUARE_ROOT);
        real(f, "CBRT", "float x", "The cube root.", "cbrt($0)");
        f.sql("SQUARE", "float x", "x times x.", SqlType.FLOAT, "($0 * $0)", UnitForms.real(x -> x * x));
        real(
                f,
                "POWER POW",
                "float x, float y",
                "x to the power y.",
                checked("$0 < 0 AND $1 <> floor($1)", "pow($0, $1)"));
        real(f, "EXP", "float x", "e to the power x.", "exp($0)");
        real(f, "LN", "float x", "The natural logarithm.", checked("$0 <= 0", "ln($0)"));
        real(
                f,
                "LOG",
                "float base, float x",
                "The logarithm in a base.",
                checked(
                        "$0 <= 0 OR $0 = 1 OR $1 <= 0",
                        "CASE $0 WHEN 10 THEN log10($1) WHEN 2 THEN log2($1) ELSE ln($1) / ln($0) END"));
    }

    private static void trigonometry(FunctionFamily f) {
        f.sql(
                "PI",
                "",
                "The ratio of a circle to its diameter.",
                SqlType.FLOAT,
                "pi()",
                RowForms.strict(in -> Math.PI));
        f.sql(
                "DEGREES",
                "float radians",
                "Radians as degrees.",
                SqlType.FLOAT,
                "degrees($0)",
                UnitForms.real(x -> x * (180 / Math.PI)));
        f.sql(
                "RADIANS",
                "float degrees",
                "Degrees as radians.",
                SqlType.FLOAT,
                "radians($0)",
                UnitForms.real(x -> x * (Math.PI / 180)));
        real(f, "SIN", "float x", "The sine.", "sin($0)");
        real(f, "COS", "float x", "The cosine.", "cos($0)");
        real(f, "TAN", "float x", "The tangent.", "tan($0)");
        real(f, "COT", "float x", "The cotangent.", "(1 / tan($0))");
        real(f, "ASIN", "float x", "The inverse sine.", checked("abs($0) > 1", "asin($0)"));
        real(f, "ACOS", "float x", "The inverse cosine.", checked("abs($0) > 1", "acos($0)"));
        real(f, "ATAN", "float x", "The inverse tangent.", "atan($0)");
        real(f, "ATAN2", "float y, float x", "The angle of the point (x, y).", "atan2($0, $1)");
        real(f, "SINH", "float x", "The hyperbolic sine.", "sinh($0)");
        real(f, "COSH", "float x", "The hyperbolic cosine.", "cosh($0)");
        real(f, "TANH", "float x", "The hyperbolic tangent.", "tanh($0)");
        real(f, "ASINH", "float x", "The inverse hyperbolic sine.", "asinh($0)");
        real(f, "ACOSH", "float x", "The inverse hyperbolic cosine.", checked("$0 < 1", "acosh($0)"));
        real(f, "ATANH", "float x", "The inverse hyperbolic tangent.", checked("abs($0) > 1", "atanh($0)"));
        real(
                f,
                "HAVERSINE",
                "float lat1, float lon1, float lat2, float lon2",
                "The great-circle distance in kilometres between two points in degrees.",
                "(12742 * asin(sqrt(pow(sin(radians($2 - $0) / 2), 2) + cos(radians($0)) * cos(radians($2)) * pow(sin(radians($3 - $1) / 2), 2))))");
    }

    /** The last bit of these depends on the library that computes them, so they have no Java form. */
    private static void real(FunctionFamily f, String names, String signature, String description, String template) {
        f.sqlOnly(names, signature, description, SqlType.FLOAT, template);
    }

    private static String checked(String outside, String template) {
        String call = "'" + (template.startsWith("CASE") ? "log" : template.substring(0, template.indexOf('(')))
                + "(' || $0 || " + (template.contains("$1") ? "', ' || $1 || " : "") + "')'";
        return "(CASE WHEN (" + outside + ") AND NOT isnan($0" + (template.contains("$1") ? " + $1" : "") + ") THEN "
                + Sql.raise(ErrorCode.INVALID_VALUE, "'Invalid floating point operation: ' || " + call + "$N")
                + " ELSE "
                + template + " END)";
    }

    private static Expr truncate(CallSite call) {
        if (Types.isTemporal(call.type(0))) {
            if (!call.is(1, Kind.TEXT)) {
                throw call.invalid("a date or time needs a quoted part, such as 'MONTH'");
            }
            return call.call("DATE_TRUNC", call.arg(1), call.arg(0));
        }
        return round(
                call.with(
                        Coercions.numeric(call.settings(), call.arg(0)),
                        Coercions.integer(call.settings(), call.arg(1))),
                RoundingMode.DOWN);
    }

    private static Expr round(CallSite call, RoundingMode mode) {
        Optional<Long> digits = Literals.numberOf(call.arg(1)).map(BigDecimal::longValue);
        String function = switch (mode) {
            case CEILING -> "ceil";
            case FLOOR -> "floor";
            case DOWN -> "trunc";
            default -> "round";
        };
        if (call.is(0, Kind.FLOAT)) {
            if (mode == RoundingMode.HALF_EVEN) {
                throw call.invalid("HALF_TO_EVEN needs a NUMBER, not a FLOAT");
            }
            return roundFloat(call, function, mode, digits.filter(n -> n == 0).isPresent());
        }
        SqlType from = call.type(0);
        if (digits.isPresent() && digits.get() >= from.scale()) {
            return call.arg(0);
        }
        SqlType type = Types.number(
                Types.wholeDigits(from) + 1,
                digits.map(n -> (int) Math.max(0, n)).orElse(from.scale()));
        long scale = digits.orElse(-1L);
        String sql = scale < 0 || mode == RoundingMode.HALF_EVEN
                ? null
                : mode == RoundingMode.HALF_UP
                        ? "CAST($0 AS $T)"
                        : scale == 0
                                ? "CAST(" + function + "($0) AS $T)"
                                : mode == RoundingMode.DOWN ? "CAST(trunc($0, " + scale + ") AS $T)" : null;
        SqlType result = scale < 0 ? Types.number(SqlType.MAX_DIGITS, type.scale()) : type;
        int dropped = from.scale() - type.scale();
        Kernel rounding = scale < 0 ? ROUND : ROUND.after(UnitForms.unary(x -> UnitForms.shifted(x, -dropped, mode)));
        return rounding.behind(
                call.settings(),
                result,
                List.of(call.arg(0), call.arg(1), Literals.text(mode.name())),
                (width, kernel) -> sql == null ? kernel : sql);
    }

    /** Adding zero turns a negative zero into zero. */
    private static Expr roundFloat(CallSite call, String function, RoundingMode mode, boolean whole) {
        String sql = whole
                ? "(" + function + "($0) + 0)"
                : "(CASE WHEN $1 < 0 THEN " + function + "($0 / pow(10, least(-$1, " + FLOAT_EXPONENTS
                        + "))) * pow(10, least(-$1, " + FLOAT_EXPONENTS + "))"
                        + " WHEN NOT abs($0 * pow(10, $1)) < 1e16 THEN $0 ELSE " + function
                        + "($0 * pow(10, $1)) / pow(10, $1) END + 0)";
        JavaForm form = UnitForms.binary(
                (x, digits) -> Double.doubleToLongBits(rounded(Double.longBitsToDouble(x), digits, mode) + 0));
        return call.with(call.arg(0), call.arg(1)).sql(sql, SqlType.FLOAT, form);
    }

    private static double rounded(double x, long digits, RoundingMode mode) {
        if (digits > EXACT_EXPONENTS || digits < -EXACT_EXPONENTS) {
            throw new BeyondInline("a FLOAT rounded to many digits");
        }
        double unit = Math.pow(10, (double) Math.abs(digits));
        if (digits < 0) {
            return whole(x / unit, mode) * unit;
        }
        return Math.abs(x * unit) < 1e16 ? whole(x * unit, mode) / unit : x;
    }

    private static double whole(double x, RoundingMode mode) {
        double cut = x < 0 ? Math.ceil(x) : Math.floor(x);
        return switch (mode) {
            case CEILING -> Math.ceil(x);
            case FLOOR -> Math.floor(x);
            case DOWN -> cut;
            default -> Math.abs(x - cut) >= 0.5 ? cut + Math.signum(x) : cut;
        };
    }

    private static Expr divideOrZero(CallSite call, Expr divisor) {
        Expr zero = Literals.number(0);
        return LetBindings.let(
                call.arg(0),
                divisor,
                (x, y) -> call.iff(
                        Logic.AND.of(call.compare(Logic.EQUAL, y, zero), Logic.notNull(x)),
                        zero,
                        Arithmetic.apply("/", x, y)));
    }

    private static Object bucket(Inputs in) {
        List<BigDecimal> numbers = Lists.generate(4, i -> decimal(in.get(i)));
        BigDecimal span = numbers.get(2).subtract(numbers.get(1));
        BigDecimal count = numbers.get(3);
        if (span.signum() == 0 || count.signum() <= 0) {
            throw Values.invalid("WIDTH_BUCKET needs two different bounds and at least one bucket");
        }
        BigDecimal bucket =
                numbers.get(0).subtract(numbers.get(1)).multiply(count).divide(span, 0, RoundingMode.FLOOR);
        return bucket.min(count).add(BigDecimal.ONE).max(BigDecimal.ZERO);
    }

    private static BigDecimal decimal(Object number) {
        return number instanceof Double real ? Numbers.parse(Numbers.exactText(real)) : (BigDecimal) number;
    }
}
