package dev.firn.persistence.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.firn.planner.type.ValueOrder;
import dev.firn.planner.vector.Units;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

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

    /** A value of fixed width in its {@link Units}. A decimal must {@link #fitsLong fit}. */
    long units(int row) {
        return switch (layout) {
            case BITS -> isTrue(row) ? 1 : 0;
            case FOUR_BYTES -> bytes.getInt(start(row));
            default -> bytes.getLong(start(row));
        };
    }

    /** The first eight bytes of each of the first so many rows, copied at once. */
    long[] words(int rows) {
        int stride = layout.width / Long.BYTES;
        long[] words = new long[rows * stride];
        bytes.slice(valuesAt, rows * layout.width)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(words);
        for (int row = 0; row < rows && stride > 1; row++) {
            words[row] = words[row * stride];
        }
        return stride == 1 ? words : Arrays.copyOf(words, rows);
    }

    boolean fitsLong(int row) {
        return bytes.getLong(start(row) + 8) == bytes.getLong(start(row)) >> 63;
    }

    ColumnRange range(int rows, StoredType type) {
        if (layout == VectorLayout.EIGHT_BYTES && nulls == 0 && rows > 0 && ValueOrder.covers(type.sqlType())) {
            long[] words = words(rows);
            return new ColumnRange(type, Longs.min(words), Longs.max(words), 0);
        }
        int least = -1;
        int greatest = -1;
        for (int row = ValueOrder.covers(type.sqlType()) ? rows - 1 : -1; row >= 0; row--) {
            if (!isNull(row)) {
                least = least < 0 || compare(row, least) < 0 ? row : least;
                greatest = greatest < 0 || compare(row, greatest) > 0 ? row : greatest;
            }
        }
        return least < 0
                ? new ColumnRange(type, null, null, nulls)
                : new ColumnRange(type, ordered(least, type), ordered(greatest, type), nulls);
    }

    private int compare(int row, int other) {
        if (layout == VectorLayout.VARYING) {
            byte[] all = bytes.array();
            return Arrays.compareUnsigned(all, start(row), start(row + 1), all, start(other), start(other + 1));
        }
        if (layout != VectorLayout.SIXTEEN_BYTES) {
            return Long.compare(units(row), units(other));
        }
        int high = Long.compare(bytes.getLong(start(row) + 8), bytes.getLong(start(other) + 8));
        return high != 0 ? high : Long.compareUnsigned(units(row), units(other));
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
