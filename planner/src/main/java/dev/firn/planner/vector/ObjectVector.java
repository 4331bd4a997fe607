package dev.firn.planner.vector;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Java values: text, bytes, zoned timestamps, and those numbers and times that no long holds. */
public final class ObjectVector implements ColumnVector {
    private static final int OBJECT_BYTES = 48;
    private static final int LONG_VALUE = 1024;

    private final SqlType type;
    private final @Nullable Object[] values;
    private final boolean constant;

    /** It keeps the array. A number has the type's scale. */
    public ObjectVector(SqlType type, @Nullable Object[] values) {
        this(type, values, false);
    }

    private ObjectVector(SqlType type, @Nullable Object[] values, boolean constant) {
        this.type = type;
        this.values = values;
        this.constant = constant;
    }

    /** Any vector's values as objects. */
    static ObjectVector of(ColumnVector vector) {
        if (vector instanceof ObjectVector objects) {
            return objects;
        }
        @Nullable Object[] values = new Object[vector.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = vector.get(row);
        }
        return new ObjectVector(vector.type(), values);
    }

    @Override
    public SqlType type() {
        return type;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public boolean isConstant() {
        return constant;
    }

    @Override
    public boolean isNull(int row) {
        return values[row] == null;
    }

    @Override
    public @Nullable Object get(int row) {
        return values[row];
    }

    /** The same objects under another type. */
    public ObjectVector as(SqlType other) {
        return new ObjectVector(other, values, constant);
    }

    @Override
    public ObjectVector take(int[] rows) {
        @Nullable Object[] taken = new Object[rows.length];
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] >= 0) {
                taken[i] = values[rows[i]];
            }
        }
        return new ObjectVector(type, taken);
    }

    @Override
    public ObjectVector repeated(int rows) {
        @Nullable Object[] copies = new Object[rows];
        Arrays.fill(copies, values[0]);
        return new ObjectVector(type, copies, true);
    }

    static ObjectVector concat(SqlType type, List<ColumnVector> parts, int rows) {
        @Nullable Object[] values = new Object[rows];
        int at = 0;
        for (ColumnVector part : parts) {
            System.arraycopy(of(part).values, 0, values, at, part.size());
            at += part.size();
        }
        return new ObjectVector(type, values);
    }

    @Override
    public int compare(int row, ColumnVector other, int otherRow) {
        Object own = requireNonNull(values[row]);
        Object that = requireNonNull(other.get(otherRow));
        checkIfLong(own);
        return own instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) that)
                : ValueOrder.compare(own, that);
    }

    @Override
    public boolean same(int row, ColumnVector other, int otherRow) {
        Object own = values[row];
        Object that = ((ObjectVector) other).values[otherRow];
        checkIfLong(own);
        return own instanceof String text ? text.equals(that) : Objects.deepEquals(own, that);
    }

    @Override
    public void hashInto(int[] hashes) {
        for (int row = 0; row < hashes.length; row++) {
            Object value = values[row];
            checkIfLong(value);
            int hash = value instanceof String text
                    ? text.hashCode()
                    : value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
            hashes[row] = KeyTable.mixed(hashes[row], hash);
        }
    }

    /** A join can repeat one long value for every row, so the number of rows does not bound the time. */
    private static void checkIfLong(@Nullable Object value) {
        if (length(value) > LONG_VALUE) {
            CancelScope.current().check();
        }
    }

    @Override
    public long bytes() {
        long bytes = (long) values.length * Integer.BYTES;
        for (Object value : values) {
            bytes += value == null ? 0 : OBJECT_BYTES + length(value);
        }
        return bytes;
    }

    /** The characters of text, or the bytes of a BINARY; 0 for any other value. */
    public static int length(@Nullable Object value) {
        return value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0;
    }
}
