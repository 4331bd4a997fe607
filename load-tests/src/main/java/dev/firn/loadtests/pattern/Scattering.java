package dev.firn.loadtests.pattern;

import java.math.BigInteger;

/**
 * Turns row numbers into distinct keys in no order, in SQL and in Java, so that a benchmark knows its rows without reading
 * them. It multiplies modulo a prime.
 */
record Scattering(long factor) {
    /** Row numbers and keys lie below this. */
    static final long BOUND = 1_000_000_007;

    /** An expression that PostgreSQL accepts too, if the number is a BIGINT. */
    String sql(String number) {
        return "(" + number + " * " + factor + " % " + BOUND + ")";
    }

    long key(long number) {
        return number * factor % BOUND;
    }

    long number(long key) {
        long inverse =
                BigInteger.valueOf(factor).modInverse(BigInteger.valueOf(BOUND)).longValueExact();
        return key * inverse % BOUND;
    }
}
