package dev.firn.runtime.session;

import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the columns of an answer. Each has a name, a type, and the way to get its value from a row of type {@code R}.
 * A method with two accessors reads the value from a part of the row, and gives NULL for a row that lacks the part.
 */
public final class Columns<R> {
    /** Gets a value from a row. Null is SQL's NULL. */
    @FunctionalInterface
    public interface Accessor<R, V> {
        @Nullable
        V of(R row);
    }

    private final List<Field> fields = new ArrayList<>();
    private final List<Accessor<R, ?>> accessors = new ArrayList<>();

    /** A column whose values already have the class that {@link SqlType.Kind} names. */
    public Columns<R> add(String name, SqlType type, Accessor<R, ?> value) {
        fields.add(Field.of(fields.size() + 1, name, type));
        accessors.add(value);
        return this;
    }

    /** Shows any value by its {@code toString}. */
    public Columns<R> text(String name, Accessor<R, ?> value) {
        return add(name, SqlType.TEXT, then(value, Object::toString));
    }

    public <P> Columns<R> text(String name, Accessor<R, P> part, Accessor<P, ?> value) {
        return text(name, then(part, value));
    }

    /** Text columns that Snowflake has, and that are always NULL in Firn. */
    public Columns<R> unused(String... names) {
        List.of(names).forEach(name -> text(name, row -> null));
        return this;
    }

    public Columns<R> integer(String name, Accessor<R, Number> value) {
        return add(
                name,
                SqlType.INTEGER,
                then(value, number -> number instanceof BigDecimal ? number : BigDecimal.valueOf(number.longValue())));
    }

    public <P> Columns<R> integer(String name, Accessor<R, P> part, Accessor<P, Number> value) {
        return integer(name, then(part, value));
    }

    /** Seconds, to the millisecond. */
    public Columns<R> seconds(String name, Accessor<R, Double> value) {
        return rounded(name, 3, value);
    }

    public Columns<R> decimal(String name, Accessor<R, Double> value) {
        return rounded(name, 9, value);
    }

    private Columns<R> rounded(String name, int scale, Accessor<R, Double> value) {
        return add(
                name,
                SqlType.number(SqlType.MAX_DIGITS, scale),
                then(value, number -> BigDecimal.valueOf(number).setScale(scale, RoundingMode.HALF_UP)));
    }

    /** A TIMESTAMP_LTZ, from microseconds since the epoch. */
    public Columns<R> time(String name, Accessor<R, Long> value) {
        return add(name, SqlType.TIMESTAMP_LTZ, then(value, Micros::toInstant));
    }

    public <P> Columns<R> time(String name, Accessor<R, P> part, Accessor<P, Long> value) {
        return time(name, then(part, value));
    }

    /** Adds columns that all read one part of the row. */
    public <P> Columns<R> from(Accessor<R, P> part, Columns<P> added) {
        for (Field field : added.fields) {
            add(field.name(), field.type(), then(part, added.accessors.get(field.id() - 1)));
        }
        return this;
    }

    private static <R, P, V> Accessor<R, V> then(Accessor<R, P> first, Accessor<P, V> second) {
        return row -> {
            P value = first.of(row);
            return value == null ? null : second.of(value);
        };
    }

    public List<Field> fields() {
        return List.copyOf(fields);
    }

    public Rows rows(Iterable<? extends R> rows) {
        List<List<@Nullable Object>> values = new ArrayList<>();
        for (R row : rows) {
            List<@Nullable Object> cells = new ArrayList<>(accessors.size());
            accessors.forEach(accessor -> cells.add(accessor.of(row)));
            values.add(cells);
        }
        return new Rows(fields(), values);
    }

    public Rows row(R only) {
        return rows(List.of(only));
    }
}
