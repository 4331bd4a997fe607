package dev.firn.persistence.manifest;

import com.google.common.collect.Maps;
import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import java.util.Map;
import java.util.Optional;

/**
 * A Parquet file.
 *
 * @param ordered whether its rows lie in order of position, as those of every live file do
 */
public record DataFile(String name, long rows, long bytes, Map<Integer, ColumnRange> columns, boolean ordered)
        implements Fragment {
    @Override
    public Map<Integer, StoredType> types() {
        return Maps.transformValues(columns, ColumnRange::type);
    }

    @Override
    public boolean stores(int field) {
        return columns.containsKey(field);
    }

    @Override
    public Optional<ColumnRange> range(int field) {
        return Optional.ofNullable(columns.get(field));
    }

    @Override
    public boolean isAllNull(int field) {
        return range(field).map(range -> range.nulls() == rows).orElse(true);
    }

    public DataFile unordered() {
        return new DataFile(name, rows, bytes, columns, false);
    }
}
