package dev.firn.persistence.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** One vector of a batch, read where it lies. The numbers are places in the batch's bytes. */
record HeapVector(VectorLayout layout, ByteBuffer bytes, int nulls, int validityAt, int offsetsAt, int valuesAt) {
    boolean isNull(int row) {
        return nulls > 0 && !bit(validityAt, row);
    }

    boolean isTrue(int row) {
        return bit(valuesAt, row);
    }

    private boolean bit(int start, int row) {
        return (bytes.get(start + (row >> 3)) >> (row & 7) & 1) == 1;
    }

    /** Where a row's bytes start, and so where those of the row before it end. */
    int start(int row) {
        return valuesAt + (layout == VectorLayout.VARYING ? bytes.getInt(offsetsAt + 4 * row) : layout.width * row);
    }

    /** A value of a type that has an order, as {@link ColumnRange} holds it. */
    Object ordered(int row, StoredType type) {
        int start = start(row);
        return switch (layout) {
            case FOUR_BYTES -> (long) bytes.getInt(start);
            case EIGHT_BYTES -> bytes.getLong(start);
            case SIXTEEN_BYTES -> decimal(bytes.getLong(start + 8), bytes.getLong(start), type.scale());
            default -> new String(bytes.array(), bytes.arrayOffset() + start, start(row + 1) - start, UTF_8);
        };
    }

    private static BigDecimal decimal(long high, long low, int scale) {
        return high == low >> 63
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(
                        new BigInteger(ByteBuffer.allocate(16)
                                .putLong(high)
                                .putLong(low)
                                .array()),
                        scale);
    }
}
