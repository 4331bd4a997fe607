package dev.firn.planner.vector;

import com.google.common.primitives.Booleans;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills a vector of a known size, in any order. A row that is never set is NULL. */
public final class VectorWriter {
    /** Text that a function makes can be far longer than its arguments. */
    private static final long MOST_CHARACTERS = 8 << 20;

    /** What an element of a list that is to be unnested counts as. */
    private static final long ELEMENT_CHARACTERS = 256;

    private final SqlType type;

    private final int size;
    private long[] units = {};
    private boolean[] nulls = {};
    private @Nullable Object @Nullable [] objects;
    private long characters;

    public VectorWriter(SqlType type, int size) {
        this.type = type;
        this.size = size;
        if (Units.exist(type)) {
            units = new long[size];
            nulls = new boolean[size];
            Arrays.fill(nulls, true);
        } else {
            objects = new Object[size];
        }
    }

    /** Sets one of the Java values that {@link SqlType.Kind} names. A number must lose no digit at the type's scale. */
    public void set(int row, @Nullable Object given) {
        if (given == null) {
            return;
        }
        Object value =
                given instanceof BigDecimal number ? number.setScale(type.scale(), RoundingMode.UNNECESSARY) : given;
        if (objects == null && Units.hold(value)) {
            setUnits(row, Units.of(value));
            return;
        }
        characters +=
                value instanceof List<?> elements ? ELEMENT_CHARACTERS * elements.size() : ObjectVector.length(value);

        if (characters > MOST_CHARACTERS) {
            throw BeyondInline.size();
        }
        objects()[row] = value;
    }

    /** Sets a value in its {@link Units}. */
    public void setUnits(int row, long value) {
        if (objects == null) {
            units[row] = value;
            nulls[row] = false;
        } else {
            objects[row] = Units.value(value, type);
        }
    }

    /** Sets a value of a vector that has this one's kind and scale. */
    public void copy(int row, ColumnVector source, int sourceRow) {
        if (source.isNull(sourceRow)) {
            return;
        }
        if (source instanceof LongVector longs) {
            setUnits(row, longs.units(sourceRow));
        } else {
            objects()[row] = source.get(sourceRow);
        }
    }

    private @Nullable Object[] objects() {
        if (objects == null) {
            @Nullable Object[] boxed = new Object[size];
            for (int row = 0; row < size; row++) {
                boxed[row] = nulls[row] ? null : Units.value(units[row], type);
            }
            objects = boxed;
        }
        return objects;
    }

    public ColumnVector build() {
        return objects != null
                ? new ObjectVector(type, objects)
                : new LongVector(type, units, Booleans.contains(nulls, true) ? nulls : null);
    }
}
