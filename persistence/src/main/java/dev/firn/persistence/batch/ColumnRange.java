package dev.firn.persistence.batch;

import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a file or a batch holds in one column.
 *
 * @param min a BigDecimal for a decimal, a String for text, and otherwise a Long in the type's unit. None if it is unknown,
 *     or if every value is NULL
 * @param nulls how many values are NULL; -1 if unknown
 */
public record ColumnRange(
        StoredType type, @Nullable Object min, @Nullable Object max, long nulls) {
    /** A range's ends, as values that {@link ValueOrder} compares. */
    public record Bounds(Object min, Object max) {}

    public ColumnRange {
        min = min instanceof Integer small ? (Object) small.longValue() : min;
        max = max instanceof Integer small ? (Object) small.longValue() : max;
    }

    /** From bounds as the executor prints them. */
    public static ColumnRange parse(StoredType type, @Nullable String min, @Nullable String max, long nulls) {
        SqlType sql = type.sqlType();
        try {
            return min == null || max == null || !ValueOrder.covers(sql)
                    ? new ColumnRange(type, null, null, nulls)
                    : new ColumnRange(
                            type,
                            StoredValues.stored(ValueOrder.parse(min, sql), type),
                            StoredValues.stored(ValueOrder.parse(max, sql), type),
                            nulls);
        } catch (DateTimeParseException beyondYear9999) {
            return new ColumnRange(type, null, null, nulls);
        }
    }

    /** The ends for a column of that SQL type, if they are known. */
    public Optional<Bounds> bounds(SqlType column) {
        return min == null || max == null || !ValueOrder.covers(column)
                ? Optional.empty()
                : Optional.of(new Bounds(StoredValues.value(min, column), StoredValues.value(max, column)));
    }

    /** The range over this one's rows and another's of the same type, given how many rows each has. */
    public ColumnRange plus(long rows, ColumnRange other, long otherRows) {
        long allNulls = nulls < 0 || other.nulls < 0 ? -1 : nulls + other.nulls;
        if (nulls == rows || other.nulls == otherRows) {
            ColumnRange withValues = nulls == rows ? other : this;
            return new ColumnRange(type, withValues.min, withValues.max, allNulls);
        }
        if (min == null || max == null || other.min == null || other.max == null) {
            return new ColumnRange(type, null, null, allNulls);
        }
        return new ColumnRange(
                type,
                ValueOrder.compare(min, other.min) <= 0 ? min : other.min,
                ValueOrder.compare(max, other.max) >= 0 ? max : other.max,
                allNulls);
    }
}
