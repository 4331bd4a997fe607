package dev.firn.persistence.manifest;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable Parquet file. Each stored row has a position that no other row of its table ever has. It is the file's
 * first position plus the row's number until compaction moves the row, which then carries it in a column. A row's id
 * is the position at which it was first written.
 *
 * @param first its least position; in an edit, counted from the edit's first
 * @param columns by field id, {@link Plan.Scan#ROW_ID} and {@link Plan.Scan#POSITION} among them where it stores those
 */
public record DataFile(String name, long rows, long bytes, long first, long last, Map<Integer, Range> columns) {
    /**
     * What a file holds in one column.
     *
     * @param physical its DuckDB type
     * @param min as DuckDB prints it; none if unknown, or if every value is NULL
     * @param nulls how many values are NULL; -1 if unknown
     */
    public record Range(
            String physical, @Nullable String min, @Nullable String max, long nulls) {}

    public DataFile spanning(long least, long greatest) {
        return new DataFile(name, rows, bytes, least, greatest, columns);
    }

    public boolean stores(int field) {
        return columns.containsKey(field);
    }
}
