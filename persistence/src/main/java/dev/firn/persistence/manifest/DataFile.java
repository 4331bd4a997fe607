package dev.firn.persistence.manifest;

import dev.firn.persistence.version.CarriedRows;
import dev.firn.persistence.version.Edit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable Parquet file. Each stored row has a position that no other row of its table ever has. It is the file's
 * first position plus the row's number until compaction moves the row, which then carries it in a column. A row's id
 * is the position at which it was first written.
 *
 * @param first its least position; in an edit, counted from the edit's first
 * @param columns by field id, {@link Plan.Scan#ROW_ID} and {@link Plan.Scan#POSITION} among them where it stores those
 * @param carried the rows themselves, if it stands for rows that ride inside their commit and has no file yet
 */
public record DataFile(
        String name,
        long rows,
        long bytes,
        long first,
        long last,
        Map<Integer, Range> columns,
        @Nullable CarriedRows carried) {
    /**
     * What a file holds in one column.
     *
     * @param physical its DuckDB type
     * @param min as DuckDB prints it; none if unknown, or if every value is NULL
     * @param nulls how many values are NULL; -1 if unknown
     */
    public record Range(
            String physical, @Nullable String min, @Nullable String max, long nulls) {}

    static DataFile carrying(Edit edit, CarriedRows rows) {
        Map<Integer, Range> columns = new LinkedHashMap<>();
        for (int i = 0; i < rows.fields().size(); i++) {
            columns.put(rows.fields().get(i), new Range(rows.types().get(i), null, null, -1));
        }
        return new DataFile(edit.name(), edit.inserted(), edit.bytes(), 0, edit.inserted() - 1, columns, rows);
    }

    public DataFile spanning(long least, long greatest) {
        return new DataFile(name, rows, bytes, least, greatest, columns, carried);
    }

    /** Whether there is a file of its name. */
    public boolean inStore() {
        return carried == null;
    }

    public boolean stores(int field) {
        return columns.containsKey(field);
    }
}
