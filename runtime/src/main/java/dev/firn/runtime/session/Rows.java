package dev.firn.runtime.session;

import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.arrow.SpooledRows;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement's answer. Values are of the classes that {@link SqlType.Kind} names. */
public record Rows(List<Field> columns, List<List<@Nullable Object>> values) {
    /** The one-cell answer of a statement that returns no data. */
    public static Rows status(String message) {
        return new Columns<String>().text("status", text -> text).row(message);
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

    /** An answer with a row for each entry, in the map's order. */
    public static Rows properties(String valueColumn, Map<String, ? extends @Nullable Object> properties) {
        return new Columns<Map.Entry<String, ?>>()
                .text("property", Map.Entry::getKey)
                .text(valueColumn, Map.Entry::getValue)
                .rows(properties.entrySet());
    }

    /** A row's value in the column of that name. It is null also if there is no such column. */
    public @Nullable Object cell(List<@Nullable Object> row, String column) {
        int place = Lists.map(columns, Field::name).indexOf(column);
        return place < 0 ? null : row.get(place);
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
