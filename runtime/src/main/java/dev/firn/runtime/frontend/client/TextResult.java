package dev.firn.runtime.frontend.client;

import dev.firn.planner.type.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement's result as text, the same from a data folder as from a server.
 *
 * @param rows may be fetched as they are read, which can fail as a statement does
 * @param release frees the rows
 */
public record TextResult(
        List<Field> columns,
        Iterable<List<@Nullable String>> rows,
        List<String> notices,
        Duration elapsed,
        Runnable release)
        implements AutoCloseable {
    @Override
    public void close() {
        release.run();
    }

    /** The rows by column name, for a short result. */
    public List<Map<String, @Nullable String>> records() {
        List<Map<String, @Nullable String>> records = new ArrayList<>();
        for (List<@Nullable String> row : rows) {
            Map<String, @Nullable String> cells = new HashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                cells.put(columns.get(i).name(), row.get(i));
            }
            records.add(cells);
        }
        return records;
    }
}
