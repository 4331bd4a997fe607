package dev.firn.planner.vector;

import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as columns on the heap. It may have rows and no column. */
public record VectorTable(List<ColumnVector> columns, int rows) {
    /** From rows of the Java values that {@link SqlType.Kind} names. */
    public static VectorTable of(List<SqlType> types, List<List<@Nullable Object>> rows) {
        List<ColumnVector> columns = new ArrayList<>(types.size());
        for (SqlType type : types) {
            VectorWriter column = new VectorWriter(type, rows.size());
            for (int row = 0; row < rows.size(); row++) {
                column.set(row, rows.get(row).get(columns.size()));
            }
            columns.add(column.build());
        }
        return new VectorTable(columns, rows.size());
    }

    public List<@Nullable Object> row(int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (ColumnVector column : columns) {
            values.add(column.get(row));
        }
        return values;
    }

    public long bytes() {
        long bytes = 0;
        for (ColumnVector column : columns) {
            bytes += column.bytes();
        }
        return bytes;
    }
}
