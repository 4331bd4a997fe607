package dev.firn.planner.function.emit;

import com.google.common.math.LongMath;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.ObjectVector;
import dev.firn.planner.vector.Units;
import dev.firn.planner.vector.VectorWriter;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Java forms over the {@link Units} of their arguments, which box nothing. They give NULL where any argument is, and throw
 * an ArithmeticException where an argument or a result does not fit.
 */
public final class UnitForms {
    private UnitForms() {}

    public static JavaForm unary(LongUnaryOperator operation) {
        return (args, type, rows) -> pairwise(args.get(0), args.get(0), type, (x, same) -> operation.applyAsLong(x));
    }

    public static JavaForm binary(LongBinaryOperator operation) {
        return (args, type, rows) -> pairwise(args.get(0), args.get(1), type, operation);
    }

    /** From a FLOAT to a FLOAT. */
    public static JavaForm real(DoubleUnaryOperator operation) {
        return unary(x -> Double.doubleToLongBits(operation.applyAsDouble(Double.longBitsToDouble(x))));
    }

    public static JavaForm reals(DoubleBinaryOperator operation) {
        return binary((x, y) -> Double.doubleToLongBits(
                operation.applyAsDouble(Double.longBitsToDouble(x), Double.longBitsToDouble(y))));
    }

    public static JavaForm text(LongFunction<String> operation) {
        return (args, type, rows) -> {
            LongVector values = units(args.get(0));
            @Nullable Object[] texts = new Object[rows];
            Arrays.setAll(texts, row -> values.isNull(row) ? null : operation.apply(values.units(row)));
            return new ObjectVector(type, texts);
        };
    }

    /** The first form, or the second for all the rows if one of them does not fit the first. */
    public static JavaForm either(JavaForm quick, JavaForm general) {
        return (args, type, rows) -> {
            try {
                return quick.apply(args, type, rows);
            } catch (ArithmeticException e) {
                return general.apply(args, type, rows);
            }
        };
    }

    /** The units with so many more digits, or with fewer and rounded. */
    public static long shifted(long units, int digits, RoundingMode mode) {
        if (Math.abs(digits) > Units.DIGITS) {
            throw tooLong();
        }
        return digits >= 0
                ? Math.multiplyExact(units, Units.power(digits))
                : LongMath.divide(units, Units.power(-digits), mode);
    }

    private static LongVector pairwise(
            ColumnVector first, ColumnVector second, SqlType type, LongBinaryOperator operation) {
        LongVector left = units(first);
        LongVector right = units(second);
        boolean number = type.is(SqlType.Kind.NUMBER);
        long[] results = new long[left.size()];
        boolean[] nulls = null;
        for (int row = 0; row < results.length; row++) {
            if (left.isNull(row) || right.isNull(row)) {
                nulls = nulls == null ? new boolean[results.length] : nulls;
                nulls[row] = true;
                continue;
            }
            results[row] = operation.applyAsLong(left.units(row), right.units(row));
            // The least long is what an overflow in a division or in abs leaves.
            if (number && (results[row] == Long.MIN_VALUE || !Units.fit(results[row], type.precision()))) {
                throw tooLong();
            }
        }
        return new LongVector(type, results, nulls);
    }

    /** The vector's values as longs. */
    public static LongVector units(ColumnVector vector) {
        if (vector instanceof LongVector longs) {
            return longs;
        }
        VectorWriter copy = new VectorWriter(vector.type(), vector.size());
        for (int row = 0; row < vector.size(); row++) {
            copy.set(row, vector.get(row));
        }
        if (copy.build() instanceof LongVector longs) {
            return longs;
        }
        throw tooLong();
    }

    private static ArithmeticException tooLong() {
        return new ArithmeticException("a value has too many digits");
    }
}
