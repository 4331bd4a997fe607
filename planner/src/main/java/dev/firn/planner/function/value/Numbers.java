package dev.firn.planner.function.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reading, fitting and writing NUMBER and FLOAT. */
public final class Numbers {
    /** The decimal digits that every FLOAT holds. */
    public static final int FLOAT_DIGITS = 15;

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final int LONGEST_NUMBER = 1000;
    private static final int LONGEST_PLAIN = 21;

    private Numbers() {}

    public static BigDecimal parse(String text) {
        String digits = text.trim();
        if (digits.length() > LONGEST_NUMBER || !DECIMAL.matcher(digits).matches()) {
            throw unrecognized(text);
        }
        return new BigDecimal(digits);
    }

    public static double parseFloat(String text) {
        return switch (text.trim().toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> Double.parseDouble(parse(text).toString());
        };
    }

    /** Rounds to the type's scale, and fails if leading digits would be lost. */
    public static BigDecimal fit(BigDecimal value, SqlType type) {
        BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
            throw outOfRange(value.scale() < 0 ? value.toString() : value.toPlainString(), type);
        }
        return rounded;
    }

    /** Small values are scaled in floating point before rounding, exactly as the executor does it. */
    public static BigDecimal fit(double value, SqlType type) {
        if (!Double.isFinite(value)) {
            throw outOfRange(exactText(value), type);
        }
        if (type.scale() <= FLOAT_DIGITS && Math.abs(value) < Math.pow(10, FLOAT_DIGITS - type.scale())) {
            return fit(
                    new BigDecimal(value * Math.pow(10, type.scale()))
                            .movePointLeft(type.scale())
                            .setScale(type.scale(), RoundingMode.HALF_UP),
                    type);
        }
        return fit(decimal(value), type);
    }

    /** The shortest decimal that reads back as this finite value. Double.toString differs between JDKs. */
    public static BigDecimal decimal(double value) {
        return new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
    }

    /** Text that reads back as the same value. */
    public static String exactText(double value) {
        return text(value, MathContext.UNLIMITED);
    }

    /** The text of a cast, which hides the noise of binary fractions. */
    public static String roundedText(double value) {
        return text(value, new MathContext(FLOAT_DIGITS));
    }

    private static String text(double value, MathContext digits) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NaN" : value > 0 ? "inf" : "-inf";
        }
        BigDecimal decimal = decimal(value).round(digits).stripTrailingZeros();
        int exponent = exponent(decimal);
        return exponent > -7 && exponent < LONGEST_PLAIN ? decimal.toPlainString() : scientific(decimal, 0);
    }

    /** As C prints it, with at least so many fraction digits. */
    static String scientific(BigDecimal value, int fractionDigits) {
        int exponent = exponent(value);
        BigDecimal mantissa = value.movePointLeft(exponent);
        return mantissa.setScale(Math.max(fractionDigits, mantissa.scale())).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    /** The power of ten of the first digit. */
    static int exponent(BigDecimal value) {
        return value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
    }

    static SqlException unrecognized(String text) {
        return new SqlException(ErrorCode.INVALID_NUMBER, "Numeric value " + Values.quote(text) + " is not recognized");
    }

    private static SqlException outOfRange(String text, SqlType type) {
        return new SqlException(
                ErrorCode.NUMBER_OUT_OF_RANGE, "Numeric value " + Values.quote(text) + " is out of range for " + type);
    }
}
