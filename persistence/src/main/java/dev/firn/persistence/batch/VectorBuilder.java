package dev.firn.persistence.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.ObjectVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the buffers of one vector. */
final class VectorBuilder {
    private final VectorLayout layout;
    private final BitSet valid = new BitSet();
    private final BitSet trues = new BitSet();
    private ByteBuffer offsets = allocate(8).putInt(0);
    private ByteBuffer values = allocate(16);
    private int rows;

    VectorBuilder(VectorLayout layout) {
        this.layout = layout;
    }

    /** Adds a value in its stored unit. */
    void add(@Nullable Object value) {
        values = room(values, layout.width);
        if (value == null) {
            values.position(values.position() + layout.width);
        } else if (value instanceof Long number && layout == VectorLayout.FOUR_BYTES) {
            values.putInt(Math.toIntExact(number));
        } else if (value instanceof Long number && layout == VectorLayout.EIGHT_BYTES) {
            values.putLong(number);
        } else if (value instanceof Double number) {
            values.putDouble(number);
        } else if (value instanceof BigDecimal number) {
            BigInteger digits = number.unscaledValue();
            values.putLong(digits.longValue()).putLong(digits.shiftRight(64).longValue());
        } else if (value instanceof Boolean truth) {
            trues.set(rows, truth);
        } else if (layout != VectorLayout.STRUCT) {
            byte[] bytes = bytes(value);
            values = room(values, bytes.length).put(bytes);
        }
        valid.set(rows++, value != null);
        if (isVarying()) {
            offsets = room(offsets, Integer.BYTES).putInt(values.position());
        }
    }

    boolean isVarying() {
        return layout == VectorLayout.VARYING;
    }

    void add(LongVector longs) {
        int size = longs.size();
        int stride = layout == VectorLayout.SIXTEEN_BYTES ? 2 : 1;
        long[] words = new long[size * stride];
        valid.set(rows, rows + size);
        for (int row = 0; row < size; row++) {
            if (longs.isNull(row)) {
                valid.clear(rows + row);
            } else {
                words[row * stride + stride - 1] = longs.units(row) >> 63;
                words[row * stride] = longs.units(row);
            }
        }
        values = room(values, size * layout.width);
        if (layout.width >= Long.BYTES) {
            values.asLongBuffer().put(words);
            values.position(values.position() + size * layout.width);
        }
        for (int row = 0; row < size && layout.width < Long.BYTES; row++) {
            if (layout == VectorLayout.BITS) {
                trues.set(rows + row, words[row] != 0);
            } else {
                values.putInt(Math.toIntExact(words[row]));
            }
        }
        rows += size;
    }

    /** Adds text or bytes. */
    void add(ObjectVector objects) {
        int size = objects.size();
        byte[][] encoded = new byte[size][];
        int[] ends = new int[size];
        int end = values.position();
        valid.set(rows, rows + size);
        for (int row = 0; row < size; row++) {
            Object value = objects.get(row);
            if (value == null) {
                valid.clear(rows + row);
            } else {
                encoded[row] = bytes(value);
                end += encoded[row].length;
            }
            ends[row] = end;
        }
        values = room(values, end - values.position()).position(end);

        for (int row = 0; row < size; row++) {
            if (encoded[row] != null) {
                values.put(ends[row] - encoded[row].length, encoded[row]);
            }
        }
        offsets = room(offsets, size * Integer.BYTES);
        offsets.asIntBuffer().put(ends);
        offsets.position(offsets.position() + size * Integer.BYTES);
        rows += size;
    }

    private static byte[] bytes(Object value) {
        return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    }

    /** Adds the rows of another vector from one up to another. */
    void add(HeapVector source, int from, int until) {
        int start = source.start(from);
        int length = source.start(until) - start;
        int moved = values.position() - start;
        values = room(values, length).put(source.bytes().array(), start, length);
        valid.set(rows, rows + until - from);
        for (int row = from; row < until && source.nulls() > 0; row++) {
            if (source.isNull(row)) {
                valid.clear(rows + row - from);
            }
        }
        for (int row = from; row < until && layout == VectorLayout.BITS; row++) {
            trues.set(rows + row - from, source.isTrue(row));
        }
        for (int row = from; row < until && isVarying(); row++) {
            offsets = room(offsets, Integer.BYTES).putInt(source.start(row + 1) + moved);
        }
        rows += until - from;
    }

    int rows() {
        return rows;
    }

    int nulls() {
        return rows - valid.cardinality();
    }

    /** In Arrow's order. A vector without NULLs needs no validity bits. */
    List<ByteBuffer> buffers() {
        ByteBuffer validity = nulls() == 0 ? ByteBuffer.allocate(0) : packed(valid);
        return switch (layout) {
            case STRUCT -> List.of(validity);
            case BITS -> List.of(validity, packed(trues));
            case VARYING ->
                List.of(validity, offsets.duplicate().flip(), values.duplicate().flip());
            default -> List.of(validity, values.duplicate().flip());
        };
    }

    private ByteBuffer packed(BitSet bits) {
        return ByteBuffer.wrap(Arrays.copyOf(bits.toByteArray(), (rows + 7) / 8));
    }

    private static ByteBuffer room(ByteBuffer buffer, int more) {
        return buffer.remaining() >= more
                ? buffer
                : allocate(Math.max(2 * buffer.capacity(), buffer.position() + more))
                        .put(buffer.flip());
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
