package dev.firn.planner.function.aggregate;

import com.google.common.base.Splitter;
import java.math.BigInteger;
import java.util.StringJoiner;

/**
 * A sum of floats, or of their products, with every bit: {@code units} times two to the {@code exponent}, and how many
 * terms were each infinity. A NaN counts as one of each.
 *
 * <p>As text it is terms between blanks, in any order. Each is a whole number, a colon, and an exponent or an infinity.
 */
record FixedPoint(BigInteger units, int exponent, long positiveInfinities, long negativeInfinities) {
    static final FixedPoint ZERO = whole(0);
    static final String POSITIVE_INFINITY = "inf";
    static final String NEGATIVE_INFINITY = "-inf";
    static final int FRACTION_BITS = 52;

    /** Of the least float above zero. */
    static final int LEAST_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;

    private static final Splitter TERMS = Splitter.on(' ').omitEmptyStrings();

    private FixedPoint(BigInteger units, int exponent) {
        this(units, exponent, 0, 0);
    }

    static FixedPoint whole(long value) {
        return new FixedPoint(BigInteger.valueOf(value), 0);
    }

    static FixedPoint of(double value) {
        if (!Double.isFinite(value)) {
            return new FixedPoint(BigInteger.ZERO, 0, value < 0 ? 0 : 1, value > 0 ? 0 : 1);
        }
        int exponent = Math.max(Math.getExponent(value) - FRACTION_BITS, LEAST_EXPONENT);
        return new FixedPoint(BigInteger.valueOf((long) Math.scalb(value, -exponent)), exponent);
    }

    static FixedPoint parse(String text) {
        FixedPoint sum = ZERO;
        for (String term : TERMS.split(text)) {
            int colon = term.indexOf(':');
            BigInteger count = new BigInteger(term.substring(0, colon));
            String unit = term.substring(colon + 1);
            sum = sum.plus(
                    switch (unit) {
                        case POSITIVE_INFINITY -> new FixedPoint(BigInteger.ZERO, 0, count.longValueExact(), 0);
                        case NEGATIVE_INFINITY -> new FixedPoint(BigInteger.ZERO, 0, 0, count.longValueExact());
                        default -> new FixedPoint(count, Integer.parseInt(unit));
                    });
        }
        return sum;
    }

    /** The shortest text, which is empty for zero. */
    String text() {
        StringJoiner terms = new StringJoiner(" ");
        if (signum() != 0) {
            int lowest = exponent + units.getLowestSetBit();
            terms.add(unitsAt(lowest) + ":" + lowest);
        }
        if (positiveInfinities != 0) {
            terms.add(positiveInfinities + ":" + POSITIVE_INFINITY);
        }
        if (negativeInfinities != 0) {
            terms.add(negativeInfinities + ":" + NEGATIVE_INFINITY);
        }
        return terms.toString();
    }

    BigInteger unitsAt(int other) {
        return units.shiftLeft(exponent - other);
    }

    /** Of the finite terms' sum. */
    int signum() {
        return units.signum();
    }

    boolean isFinite() {
        return positiveInfinities == 0 && negativeInfinities == 0;
    }

    FixedPoint plus(FixedPoint other) {
        int finer =
                signum() == 0 ? other.exponent : other.signum() == 0 ? exponent : Math.min(exponent, other.exponent);
        return new FixedPoint(
                unitsAt(finer).add(other.unitsAt(finer)),
                finer,
                positiveInfinities + other.positiveInfinities,
                negativeInfinities + other.negativeInfinities);
    }

    /** Takes the other's terms back, its infinities too. */
    FixedPoint minus(FixedPoint other) {
        return plus(new FixedPoint(
                other.units.negate(), other.exponent, -other.positiveInfinities, -other.negativeInfinities));
    }

    /** Of the finite terms' sums. */
    FixedPoint times(FixedPoint other) {
        return new FixedPoint(units.multiply(other.units), exponent + other.exponent);
    }

    /** The float nearest to its quotient by a number above zero. */
    double over(FixedPoint divisor) {
        // The quotient gets bits to spare, and one more that says whether anything remained.
        int shift = Math.max(0, Long.SIZE + divisor.units.bitLength() - units.bitLength());
        BigInteger[] parts = units.shiftLeft(shift).divideAndRemainder(divisor.units);
        BigInteger quotient = parts[0].shiftLeft(1).add(BigInteger.valueOf(parts[1].signum()));
        return new FixedPoint(quotient, exponent - divisor.exponent - shift - 1, positiveInfinities, negativeInfinities)
                .rounded();
    }

    /** The nearest float. */
    double rounded() {
        if (!isFinite()) {
            return (positiveInfinities == 0 ? 0 : Double.POSITIVE_INFINITY)
                    + (negativeInfinities == 0 ? 0 : Double.NEGATIVE_INFINITY);
        }
        BigInteger size = units.abs();
        int dropped = Math.max(0, Math.max(size.bitLength() - FRACTION_BITS - 1, LEAST_EXPONENT - exponent));
        long kept = size.shiftRight(dropped).longValue();
        // A tie goes to the even neighbour.
        boolean up =
                dropped > 0 && size.testBit(dropped - 1) && (kept % 2 == 1 || size.getLowestSetBit() < dropped - 1);
        return Math.scalb((double) (signum() * (up ? kept + 1 : kept)), exponent + dropped);
    }
}
