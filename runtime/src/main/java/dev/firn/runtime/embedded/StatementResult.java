package dev.firn.runtime.embedded;

import dev.firn.persistence.arrow.ArrowExport;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.session.Rows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave back. Large rows are on disk, and stay there until this is closed, which must happen only once.
 *
 * @param cut whether a monitoring function or view that it read gave only some of its rows
 * @param timestamp of the statement's commit, or else of its start
 */
public record StatementResult(
        String queryId,
        Rows rows,
        List<String> notices,
        boolean cut,
        Settings settings,
        Instant timestamp,
        Duration elapsed)
        implements AutoCloseable {

    public List<Field> columns() {
        return shown(rows.columns());
    }

    /** Columns as clients see them: all nullable, and a bare NULL as text. */
    static List<Field> shown(List<Field> columns) {
        return Lists.map(columns, column -> Field.of(column.id(), column.name(), Types.storable(column.type())));
    }

    /** A view that reads and decodes the rows as they are asked for. */
    public List<List<@Nullable Object>> values() {
        return Rows.shown(rows.columns(), rows.values(), settings);
    }

    /** A row of {@link #values} as the command line prints it. */
    public List<@Nullable String> text(List<@Nullable Object> row) {
        List<@Nullable String> cells = new ArrayList<>(row.size());
        for (Field column : rows.columns()) {
            Object value = row.get(cells.size());
            cells.add(value == null ? null : Values.render(value, column.type(), settings));
        }
        return cells;
    }

    /** The place of a column. A name matches exactly if it can, and otherwise in any case. */
    public int indexOf(String column) {
        List<String> names = Lists.map(rows.columns(), Field::name);
        return names.contains(column)
                ? names.indexOf(column)
                : IntStream.range(0, names.size())
                        .filter(i -> names.get(i).equalsIgnoreCase(column))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("No column " + column + " in " + names));
    }

    public ArrowReader arrow(TimeUnit unit, BufferAllocator allocator) {
        Spool spool = rows.spool().orElseGet(() -> Spool.of(rows.columns(), rows.values()));
        return SqlExceptions.translating(() -> ArrowExport.of(spool, unit, settings, allocator));
    }

    @Override
    public void close() {
        rows.spool().ifPresent(Spool::close);
    }
}
