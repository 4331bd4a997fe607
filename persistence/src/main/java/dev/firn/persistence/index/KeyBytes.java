package dev.firn.persistence.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.Units;
import dev.firn.planner.vector.Vectors;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;

/**
 * Keys as bytes that sort as the executors sort their values. No value's bytes begin another's, and an entry's key ends in
 * its row's position.
 */
final class KeyBytes {
    /** No term and no position starts with it, so it follows a key's beginning to pass all keys that begin so. */
    static final int PAST = 0xFF;

    private static final int NULL_FIRST = 0x01;
    private static final int NULL_LAST = 0xFE;

    private KeyBytes() {}

    /** Equal instants of TIMESTAMP_TZ differ in their offsets. */
    static boolean covers(SqlType type) {
        return !type.is(SqlType.Kind.TIMESTAMP_TZ) && !type.is(SqlType.Kind.NULL);
    }

    /** The vector has the term's type. */
    static void put(ByteSink key, KeyTerm term, ColumnVector values, int row) {
        if (values.isNull(row)) {
            key.put(term.nullsFirst() ? NULL_FIRST : NULL_LAST);
            return;
        }
        int start = key.size();
        if (values instanceof LongVector longs) {
            key.putInteger(longs.rank(row));
            if (values.type().holdsTimeOfDay()) {
                key.putInteger(0);
            }
        } else {
            put(key, requireNonNull(values.get(row)));
        }
        if (term.descending()) {
            key.invertFrom(start);
        }
    }

    private static void put(ByteSink key, Object value) {
        if (value instanceof String text) {
            putEnded(key, text.getBytes(UTF_8));
        } else if (value instanceof byte[] bytes) {
            putEnded(key, bytes);
        } else if (value instanceof BigDecimal number) {
            key.putInteger(number.unscaledValue());
        } else if (value instanceof Double real) {
            key.putInteger(((LongVector) Vectors.constant(real, SqlType.FLOAT, 1)).rank(0));
        } else {
            key.putInteger(Units.of(value));
            if (!(value instanceof Boolean || value instanceof LocalDate)) {
                key.putInteger(Nanos.of(value));
            }
        }
    }

    /** Two zeros end them, so a zero among them is followed by a one. */
    private static void putEnded(ByteSink key, byte[] bytes) {
        key.put(ByteSink.ZERO);
        for (byte each : bytes) {
            key.put(each);
            if (each == 0) {
                key.put(1);
            }
        }
        key.putLow(0, 2);
    }

    static void putPosition(ByteSink key, long position) {
        key.putLow(position, Long.BYTES);
    }

    static long position(byte[] key, int length) {
        return ByteBuffer.wrap(key).getLong(length - Long.BYTES);
    }
}
