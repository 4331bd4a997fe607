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
            addBytes(value);
        }
        ended(value != null, values.position());
    }

    boolean isVarying() {
        return layout == VectorLayout.VARYING;
    }

    void add(LongVector longs) {
        values = room(values, longs.size() * layout.width);
        valid.set(rows, rows + longs.size());
        for (int row = 0; row < longs.size(); row++, rows++) {
            long units = longs.isNull(row) ? 0 : longs.units(row);
            switch (layout) {
                case BITS -> trues.set(rows, units != 0);
                case FOUR_BYTES -> values.putInt(Math.toIntExact(units));
                case EIGHT_BYTES -> values.putLong(units);
                default -> values.putLong(units).putLong(units >> 63);
            }
            if (longs.isNull(row)) {
                valid.clear(rows);
            }
        }
    }

    /** Adds text or bytes. */
    void add(ObjectVector objects) {
        int length = 0;
        for (int row = 0; row < objects.size(); row++) {
            length += ObjectVector.length(objects.get(row));
        }
        values = room(values, length);
        offsets = room(offsets, objects.size() * Integer.BYTES);
        valid.set(rows, rows + objects.size());
        for (int row = 0; row < objects.size(); row++, rows++) {
            Object value = objects.get(row);
            if (value == null) {
                valid.clear(rows);
            } else {
                addBytes(value);
            }
            offsets.putInt(values.position());
        }
    }

    private void addBytes(Object value) {
        byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
        values = room(values, bytes.length).put(bytes);
    }

    /** Adds the rows of another vector from one up to another. */
    void add(HeapVector source, int from, int until) {
        int start = source.start(from);
        int length = source.start(until) - start;
        int moved = values.position() - start;
        values = room(values, length).put(source.bytes().array(), start, length);
        for (int row = from; row < until; row++) {
            if (layout == VectorLayout.BITS) {
                trues.set(rows, source.isTrue(row));
            }
            ended(!source.isNull(row), source.start(row + 1) + moved);
        }
    }

    private void ended(boolean isValid, int end) {
        valid.set(rows++, isValid);
        if (layout == VectorLayout.VARYING) {
            offsets = room(offsets, Integer.BYTES).putInt(end);
        }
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
