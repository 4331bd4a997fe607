package dev.firn.planner.vector;

import dev.firn.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values in their {@link Units}. */
public final class LongVector implements ColumnVector {
    private final SqlType type;
    private final long[] values;
    private final boolean @Nullable [] nulls;
    private final boolean real;
    private final boolean constant;

    /** It keeps the arrays. Without {@code nulls}, no value is NULL. */
    public LongVector(SqlType type, long[] values, boolean @Nullable [] nulls) {
        this(type, values, nulls, false);
    }

    private LongVector(SqlType type, long[] values, boolean @Nullable [] nulls, boolean constant) {
        this.type = type;
        this.values = values;
        this.nulls = nulls;
        this.constant = constant;
        real = type.is(SqlType.Kind.FLOAT);
    }

    /** So many COUNT values, rising by one. */
    public static LongVector counting(long first, int rows) {
        long[] values = new long[rows];
        for (int row = 0; row < rows; row++) {
            values[row] = first + row;
        }
        return new LongVector(SqlType.COUNT, values, null);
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
        return nulls != null && nulls[row];
    }

    public boolean mayHaveNulls() {
        return nulls != null;
    }

    /** Any number, if the row is NULL. */
    public long units(int row) {
        return values[row];
    }

    /** Of a BOOLEAN. */
    public boolean isTrue(int row) {
        return values[row] != 0 && !isNull(row);
    }

    @Override
    public @Nullable Object get(int row) {
        return isNull(row) ? null : Units.value(values[row], type);
    }

    /** The same units under another type. */
    public LongVector as(SqlType other) {
        return new LongVector(other, values, nulls, constant);
    }

    @Override
    public LongVector take(int[] rows) {
        long[] taken = new long[rows.length];
        boolean[] missing = null;
        for (int i = 0; i < rows.length; i++) {
            int row = rows[i];
            if (row >= 0 && !isNull(row)) {
                taken[i] = values[row];
            } else {
                missing = missing == null ? new boolean[rows.length] : missing;
                missing[i] = true;
            }
        }
        return new LongVector(type, taken, missing);
    }

    @Override
    public LongVector repeated(int rows) {
        long[] copies = new long[rows];
        boolean[] missing = null;
        if (isNull(0)) {
            missing = new boolean[rows];
            Arrays.fill(missing, true);
        } else {
            Arrays.fill(copies, values[0]);
        }
        return new LongVector(type, copies, missing, true);
    }

    /** All vectors' values end to end. */
    static LongVector concat(SqlType type, List<ColumnVector> parts, int rows) {
        long[] values = new long[rows];
        boolean[] nulls = null;
        int at = 0;
        for (ColumnVector each : parts) {
            LongVector part = (LongVector) each;
            System.arraycopy(part.values, 0, values, at, part.size());
            if (part.nulls != null) {
                nulls = nulls == null ? new boolean[rows] : nulls;
                System.arraycopy(part.nulls, 0, nulls, at, part.size());
            }
            at += part.size();
        }
        return new LongVector(type, values, nulls);
    }

    @Override
    public int compare(int row, ColumnVector other, int otherRow) {
        return Long.compare(rank(row), ((LongVector) other).rank(otherRow));
    }

    @Override
    public boolean same(int row, ColumnVector other, int otherRow) {
        LongVector that = (LongVector) other;
        return isNull(row) ? that.isNull(otherRow) : !that.isNull(otherRow) && rank(row) == that.rank(otherRow);
    }

    @Override
    public void hashInto(int[] hashes) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = KeyTable.mixed(hashes[row], isNull(row) ? -1 : Long.hashCode(rank(row)));
        }
    }

    /** A number that sorts as the value does. Among floats the two zeros are equal, and NaN is the greatest. */
    public long rank(int row) {
        if (!real) {
            return values[row];
        }
        long bits = Double.doubleToLongBits(Double.longBitsToDouble(values[row]) + 0.0);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    @Override
    public long bytes() {
        return (long) values.length * (nulls == null ? Long.BYTES : Long.BYTES + 1);
    }
}
