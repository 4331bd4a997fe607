package dev.firn.planner.vector;

import dev.firn.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column, which never change. A type that has {@link Units} is held as longs, unless a number has too
 * many digits or a time has nanoseconds. So a vector needs no {@code Width}.
 */
public sealed interface ColumnVector permits LongVector, ObjectVector {
    SqlType type();

    int size();

    /** Whether it is known that all rows have one value. */
    boolean isConstant();

    boolean isNull(int row);

    /** Of the Java class that {@link SqlType.Kind} names. */
    @Nullable
    Object get(int row);

    /** These rows, in this order. A place of -1 gives NULL. */
    ColumnVector take(int[] rows);

    /** Its first value, so many times. */
    ColumnVector repeated(int rows);

    /** The executor's order of two values that are not NULL. The other vector is {@link Vectors#aligned} with this one. */
    int compare(int row, ColumnVector other, int otherRow);

    /** As {@link #compare}, for equality under which NULL equals NULL. */
    boolean same(int row, ColumnVector other, int otherRow);

    /** Mixes each row's value into its hash. */
    void hashInto(int[] hashes);

    /** About how many bytes its values take, where each counts though rows may share it. */
    long bytes();
}
