package dev.firn.runtime.session;

import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.arrow.SpooledRows;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement's answer. Values are of the classes that {@link SqlType.Kind} names. */
public record Rows(List<Field> columns, List<List<@Nullable Object>> values) {
    /** The one-cell answer of a statement that returns no data. */
    public static Rows status(String message) {
        return builder("status").add(message).build();
    }

    public static Rows done() {
        return status("Statement executed successfully.");
    }

    /** Where the rows are, unless they are Java objects. */
    public Optional<Spool> spool() {
        return values instanceof SpooledRows spooled
                        && spooled.size() == spooled.spool().rows()
                ? Optional.of(spooled.spool())
                : Optional.empty();
    }

    /** Roughly the heap that a row takes. */
    public static long bytes(List<@Nullable Object> row) {
        long bytes = 48;
        for (Object value : row) {
            bytes += 48
                    + (value instanceof String text
                            ? 2L * text.length()
                            : value instanceof byte[] binary ? binary.length : 0);
        }
        return bytes;
    }

    /** Starts an answer with columns in the notation of {@link VirtualTable#fields}; a plus stands for a blank. */
    public static Builder builder(String columns) {
        return new Builder(Lists.map(
                VirtualTable.fields(columns), f -> Field.of(f.id(), f.name().replace('+', ' '), f.type())));
    }

    /** Collects rows. It takes a Long, an Integer or a Double for a NUMBER, epoch microseconds for a time, an enum for text. */
    public static final class Builder {
        private final List<Field> columns;
        private final List<List<@Nullable Object>> values = new ArrayList<>();

        public Builder(List<Field> columns) {
            this.columns = columns;
        }

        public Builder add(@Nullable Object... cells) {
            if (cells.length != columns.size()) {
                throw new IllegalArgumentException(cells.length + " cells for " + columns.size() + " columns");
            }
            List<@Nullable Object> row = new ArrayList<>(cells.length);
            for (int i = 0; i < cells.length; i++) {
                row.add(value(cells[i], columns.get(i).type()));
            }
            values.add(row);
            return this;
        }

        private static @Nullable Object value(@Nullable Object cell, SqlType type) {
            if (cell != null && type.is(SqlType.Kind.TEXT)) {
                return cell.toString();
            } else if (cell instanceof Long micros && type.is(SqlType.Kind.TIMESTAMP_LTZ)) {
                return Micros.toInstant(micros);
            } else if (cell instanceof Double number && type.is(SqlType.Kind.NUMBER)) {
                return BigDecimal.valueOf(number).setScale(type.scale(), RoundingMode.HALF_UP);
            } else if (cell instanceof Long || cell instanceof Integer) {
                return BigDecimal.valueOf(((Number) cell).longValue());
            }
            return cell;
        }

        public Rows build() {
            return new Rows(columns, values);
        }
    }

    /** Rows as a program gets them, decoded as they are read. Cells beyond the columns stay as they are. */
    public static List<List<@Nullable Object>> shown(
            List<Field> columns, List<List<@Nullable Object>> values, Settings settings) {
        if (columns.stream().noneMatch(column -> column.type().holdsJson())) {
            return values;
        }
        return com.google.common.collect.Lists.transform(values, row -> {
            List<@Nullable Object> cells = new ArrayList<>(row);
            for (int i = 0; i < columns.size(); i++) {
                Object cell = cells.get(i);
                cells.set(
                        i,
                        cell == null ? null : Values.shown(cell, columns.get(i).type(), settings));
            }
            return cells;
        });
    }
}
