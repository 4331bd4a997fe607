package dev.firn.persistence.manifest;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredType;
import java.util.Map;
import java.util.Optional;

/** Rows that lie in their commit, and so need no file or sync of their own. The next checkpoint writes them to a file. */
public record InlineRows(RowBatch batch) implements Fragment {
    @Override
    public long rows() {
        return batch.rows();
    }

    @Override
    public long bytes() {
        return batch.bytes();
    }

    @Override
    public Map<Integer, StoredType> types() {
        return batch.schema().types();
    }

    @Override
    public Optional<ColumnRange> range(int field) {
        return batch.range(field);
    }

    @Override
    public boolean isAllNull(int field) {
        return !stores(field) || batch.nulls(field) == batch.rows();
    }
}
