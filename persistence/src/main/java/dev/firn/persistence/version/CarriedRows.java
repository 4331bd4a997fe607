package dev.firn.persistence.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.planner.plan.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few inserted rows that travel in their commit's event, and so need no file or sync of their own. The next checkpoint
 * writes them to a file.
 *
 * @param types for each field, the executor's type that its cells are read as
 * @param rows each with a text or null for every field
 */
public record CarriedRows(List<Integer> fields, List<String> types, List<List<@Nullable String>> rows) {
    /** The most that one commit carries, as {@link #bytes} counts it, unless it is a transaction's. */
    public static final int MAX_BYTES = 8 * 1024;

    private static final int CELL_BYTES = 3;

    /** An upper bound on their size in a message or an event. */
    public int bytes() {
        int bytes = 0;
        for (String type : types) {
            bytes += type.length() + 2 * CELL_BYTES;
        }
        for (List<@Nullable String> row : rows) {
            bytes += CELL_BYTES;
            for (String cell : row) {
                bytes += CELL_BYTES + (cell == null ? 0 : cell.getBytes(UTF_8).length);
            }
        }
        return bytes;
    }

    boolean hasColumnsOf(CarriedRows other) {
        return fields.equals(other.fields) && types.equals(other.types);
    }

    CarriedRows plus(CarriedRows more) {
        return new CarriedRows(fields, types, Lists.concat(rows, more.rows));
    }
}
