package dev.firn.planner.vector;

import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Making vectors, and bringing several into one form. */
public final class Vectors {
    private Vectors() {}

    public static ColumnVector constant(@Nullable Object value, SqlType type, int rows) {
        VectorWriter one = new VectorWriter(type, 1);
        one.set(0, value);
        return one.build().repeated(rows);
    }

    /** The vector under a type that holds its values unchanged, such as a wider one of its kind. */
    public static ColumnVector as(ColumnVector vector, SqlType type) {
        SqlType own = vector.type();
        if (own.equals(type)) {
            return vector;
        }
        if (own.kind() == type.kind() ? own.scale() == type.scale() : isText(own) && isText(type)) {
            return vector instanceof LongVector longs ? longs.as(type) : ((ObjectVector) vector).as(type);
        }
        if (own.kind() != type.kind() && !own.is(SqlType.Kind.NULL)) {
            throw new BeyondInline("a " + own.kind() + " in place of a " + type.kind());
        }
        VectorWriter converted = new VectorWriter(type, vector.size());
        for (int row = 0; row < vector.size(); row++) {
            converted.set(row, vector.get(row));
        }
        return converted.build();
    }

    private static boolean isText(SqlType type) {
        return type.is(SqlType.Kind.TEXT) || type.holdsJson();
    }

    /** Vectors of one kind, at one scale and of one class, so that their values can be compared. */
    public static List<ColumnVector> aligned(List<ColumnVector> vectors) {
        SqlType common = SqlType.NULL;
        for (ColumnVector vector : vectors) {
            boolean finer = common.is(SqlType.Kind.NULL) || vector.type().scale() > common.scale();
            common = finer ? vector.type() : common;
        }
        List<ColumnVector> aligned = new ArrayList<>(vectors.size());
        boolean boxed = false;
        for (ColumnVector vector : vectors) {
            ColumnVector converted = as(vector, common);
            boxed |= converted instanceof ObjectVector;
            aligned.add(converted);
        }
        if (boxed) {
            aligned.replaceAll(ObjectVector::of);
        }
        return aligned;
    }

    /** The values of the parts end to end, under a type that holds them all. */
    public static ColumnVector concat(SqlType type, List<ColumnVector> parts) {
        List<ColumnVector> typed = new ArrayList<>(parts.size());
        boolean boxed = !Units.exist(type);
        int rows = 0;
        for (ColumnVector part : parts) {
            ColumnVector converted = as(part, type);
            boxed |= converted instanceof ObjectVector;
            rows += part.size();
            typed.add(converted);
        }
        if (typed.size() == 1) {
            return typed.get(0);
        }
        return boxed ? ObjectVector.concat(type, typed, rows) : LongVector.concat(type, typed, rows);
    }

    /** The places from 0 up to a size. */
    public static int[] all(int size) {
        int[] places = new int[size];
        for (int row = 0; row < size; row++) {
            places[row] = row;
        }
        return places;
    }

    /** The places from 0 up to a size that pass a test. */
    public static int[] where(int size, IntPredicate test) {
        int[] places = new int[size];
        int found = 0;
        for (int row = 0; row < size; row++) {
            if (test.test(row)) {
                places[found++] = row;
            }
        }
        return found == size ? places : Arrays.copyOf(places, found);
    }
}
