package dev.firn.runtime;

import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.session.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a statement gave back. It is held in memory, and does not change. */
public final class Result {
    /**
     * A column of a result.
     *
     * @param name in upper case, unless it was quoted
     * @param type as DESCRIBE shows it, such as {@code NUMBER(10,2)}
     */
    public record Column(String name, String type) {}

    private final String queryId;
    private final Rows rows;
    private final List<Row> wrapped;
    private final List<String> notices;
    private final Settings settings;
    private final Duration elapsed;

    Result(String queryId, Rows rows, List<String> notices, Settings settings, Duration elapsed) {
        this.queryId = queryId;
        this.rows = rows;
        this.wrapped = Lists.map(rows.values(), Row::new);
        this.notices = List.copyOf(notices);
        this.settings = settings;
        this.elapsed = elapsed;
    }

    /** The id that RESULT_SCAN takes. */
    public String queryId() {
        return queryId;
    }

    public List<Column> columns() {
        return Lists.map(
                rows.columns(), field -> new Column(field.name(), field.type().toString()));
    }

    public List<Row> rows() {
        return wrapped;
    }

    /** Every cell as {@link Row#text(int)} gives it. */
    public List<List<@Nullable String>> text() {
        return Lists.map(rows(), Row::text);
    }

    /** Remarks that are no failure, such as an option that has no effect in Firn. */
    public List<String> notices() {
        return notices;
    }

    public Duration elapsed() {
        return elapsed;
    }

    @Override
    public String toString() {
        return Lists.map(columns(), Column::name) + " " + text();
    }

    private int indexOf(String column) {
        List<String> names = Lists.map(rows.columns(), Field::name);
        return names.contains(column)
                ? names.indexOf(column)
                : IntStream.range(0, names.size())
                        .filter(i -> names.get(i).equalsIgnoreCase(column))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("No column " + column + " in " + names));
    }

    /** One row. Columns count from 0; a name matches exactly if it can, and otherwise in any case. */
    public final class Row {
        private final List<@Nullable Object> values;

        private Row(List<@Nullable Object> values) {
            this.values = values;
        }

        /**
         * The value, or null for SQL NULL. NUMBER is a BigDecimal, FLOAT a Double, VARCHAR a String, BOOLEAN a Boolean,
         * BINARY a byte[], DATE a LocalDate, TIME a LocalTime, TIMESTAMP_NTZ a LocalDateTime, TIMESTAMP_LTZ an Instant
         * and TIMESTAMP_TZ an OffsetDateTime. VARIANT, OBJECT and ARRAY are a String of JSON.
         */
        public @Nullable Object get(int column) {
            return values.get(column);
        }

        public @Nullable Object get(String column) {
            return get(indexOf(column));
        }

        /** The value as the command line prints it, or null for SQL NULL. */
        public @Nullable String text(int column) {
            Object value = get(column);
            return value == null
                    ? null
                    : Values.render(value, rows.columns().get(column).type(), settings);
        }

        public @Nullable String text(String column) {
            return text(indexOf(column));
        }

        /** All the row's cells, as text. */
        public List<@Nullable String> text() {
            List<@Nullable String> cells = new ArrayList<>(values.size());
            for (int column = 0; column < values.size(); column++) {
                cells.add(text(column));
            }
            return Collections.unmodifiableList(cells);
        }

        @Override
        public String toString() {
            return text().toString();
        }
    }
}
