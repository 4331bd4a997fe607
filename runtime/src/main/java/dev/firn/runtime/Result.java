package dev.firn.runtime;

import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.runtime.embedded.StatementResult;
import dev.firn.runtime.session.Rows;
import java.time.Duration;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave back. It is complete, does not change, and can be read many times and by many threads.
 *
 * <p>Beyond its first megabyte it is on disk, and is read a batch at a time. Close a result that may be large: otherwise
 * its space comes back only when it is garbage-collected.
 */
public final class Result implements AutoCloseable {
    /**
     * A column of a result.
     *
     * @param name in upper case, unless it was quoted
     * @param type as DESCRIBE shows it, such as {@code NUMBER(10,2)}
     */
    public record Column(String name, String type) {}

    private final StatementResult result;
    private final Rows rows;
    private final AtomicBoolean closed = new AtomicBoolean();

    Result(StatementResult result) {
        this.result = result;
        this.rows = result.rows();
    }

    /** The id that RESULT_SCAN takes. */
    public String queryId() {
        return result.queryId();
    }

    /** In the order of the select list. */
    public List<Column> columns() {
        return Lists.map(result.columns(), Result::column);
    }

    static Column column(Field field) {
        return new Column(field.name(), field.type().toString());
    }

    /**
     * A view that reads rows as they are asked for, so that going through it in order takes little memory. Threads that
     * read different ranges should each take a {@link List#subList}.
     */
    public List<Row> rows() {
        checkOpen();
        return new RowList(rows.values());
    }

    /**
     * The rows as Arrow record batches, in order, with times in microseconds. Close the reader.
     *
     * @param allocator gives the memory of the one batch that is loaded at a time
     * @throws FirnException if a time has finer digits, naming its column
     */
    public ArrowReader arrow(BufferAllocator allocator) {
        return arrow(TimeUnit.MICROSECOND, allocator);
    }

    /**
     * As {@link #arrow}, with every digit of a time. TIME counts nanoseconds. One such count spans too few years for a
     * timestamp, which is a struct of {@code seconds} and {@code nanos}, and for TIMESTAMP_TZ the offset in {@code minutes}.
     */
    public ArrowReader arrowWithNanos(BufferAllocator allocator) {
        return arrow(TimeUnit.NANOSECOND, allocator);
    }

    private ArrowReader arrow(TimeUnit unit, BufferAllocator allocator) {
        checkOpen();
        return FirnException.translating(() -> result.arrow(unit, allocator));
    }

    private void checkOpen() {
        if (closed.get()) {
            throw new IllegalStateException("The result is closed.");
        }
    }

    /** Frees the rows. The connection keeps those of its latest results a while longer, for RESULT_SCAN. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            result.close();
        }
    }

    /** Every cell as {@link Row#text(int)} gives it, all in memory at once. */
    public List<List<@Nullable String>> text() {
        return Lists.map(rows(), Row::text);
    }

    /** Remarks that are no failure, such as an option that has no effect in Firn. */
    public List<String> notices() {
        return result.notices();
    }

    /** When the statement committed, or when it began if it committed nothing. Time travel to it sees its write. */
    public Instant timestamp() {
        return result.timestamp();
    }

    /** How long the statement took, from parsing to its last row. */
    public Duration elapsed() {
        return result.elapsed();
    }

    @Override
    public String toString() {
        return Lists.map(columns(), Column::name) + " "
                + (closed.get() || rows.values().size() > 100 ? rows.values().size() + " rows" : text());
    }

    private final class RowList extends AbstractList<Row> implements RandomAccess {
        private final List<List<@Nullable Object>> values;

        RowList(List<List<@Nullable Object>> values) {
            this.values = values;
        }

        @Override
        public Row get(int index) {
            return new Row(values.get(index));
        }

        @Override
        public int size() {
            return values.size();
        }

        @Override
        public List<Row> subList(int from, int to) {
            return new RowList(values.subList(from, to));
        }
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
         * and TIMESTAMP_TZ an OffsetDateTime. VARIANT, OBJECT and ARRAY are a String of JSON, in which
         * SQL's NULL in an array is {@code undefined}.
         */
        public @Nullable Object get(int column) {
            Object value = values.get(column);
            return value == null
                    ? null
                    : Values.shown(value, rows.columns().get(column).type(), result.settings());
        }

        /** As {@link #get(int)}, by name. */
        public @Nullable Object get(String column) {
            return get(result.indexOf(column));
        }

        /** The value as the command line prints it, or null for SQL NULL. */
        public @Nullable String text(int column) {
            Object value = get(column);
            return value == null
                    ? null
                    : Values.render(value, rows.columns().get(column).type(), result.settings());
        }

        /** As {@link #text(int)}, by name. */
        public @Nullable String text(String column) {
            return text(result.indexOf(column));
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
