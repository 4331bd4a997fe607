package dev.firn.persistence.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a Parquet file, which are decoded together.
 *
 * @param rows describes them as if they were a file of their own
 */
record RowGroup(long firstRow, DataFile rows) {
    static RowGroup whole(DataFile file) {
        return new RowGroup(0, file);
    }

    /** The file's own row groups. A column has the file's range where its statistics say nothing better. */
    static List<RowGroup> of(DataFile file, ParquetFooter footer) {
        Map<String, Integer> fields = Maps.uniqueIndex(file.columns().keySet(), Sql::field);
        List<RowGroup> groups = new ArrayList<>();
        long first = 0;
        for (var group : footer.metadata().getRow_groups()) {
            long rows = group.getNum_rows();
            Map<Integer, ColumnRange> ranges = new HashMap<>(Maps.transformValues(
                    file.columns(),
                    range -> new ColumnRange(
                            range.type(),
                            range.min(),
                            range.max(),
                            range.nulls() == 0 ? 0 : range.nulls() == file.rows() ? rows : -1)));
            for (ColumnChunk chunk : group.getColumns()) {
                List<String> path = chunk.getMeta_data().getPath_in_schema();
                Integer field = path.size() == 1 ? fields.get(path.get(0)) : null;
                if (field != null && chunk.getMeta_data().isSetStatistics()) {
                    ranges.compute(
                            field,
                            (same, all) -> narrowed(
                                    requireNonNull(all), chunk.getMeta_data().getStatistics()));
                }
            }
            groups.add(new RowGroup(first, new DataFile(file.name(), rows, file.bytes(), ranges, file.ordered())));
            first += rows;
        }
        return groups;
    }

    private static ColumnRange narrowed(ColumnRange all, Statistics own) {
        Object min = own.isIs_min_value_exact() ? bound(own.getMin_value(), all.type()) : null;
        Object max = own.isIs_max_value_exact() ? bound(own.getMax_value(), all.type()) : null;
        return min == null || max == null ? all : new ColumnRange(all.type(), min, max, all.nulls());
    }

    private static @Nullable Object bound(byte @Nullable [] bytes, StoredType type) {
        int needed = switch (type.kind()) {
            case TEXT -> 0;
            case DECIMAL38 -> 1;
            case DATE -> Integer.BYTES;
            default -> Long.BYTES;
        };
        if (bytes == null || bytes.length < needed) {
            return null;
        }
        ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        return switch (type.kind()) {
            case INT64, TIME, TIMESTAMP -> number.getLong();
            case DATE -> (long) number.getInt();
            case DECIMAL18 -> BigDecimal.valueOf(number.getLong(), type.scale());
            case DECIMAL38 -> new BigDecimal(new BigInteger(bytes), type.scale());
            case TEXT -> new String(bytes, UTF_8);
            default -> null;
        };
    }

    /** Its share of the slice that its file has, for pruning. */
    Slice of(Slice file) {
        ColumnRange stored = rows.columns().get(Plan.Scan.POSITION);
        if (stored == null) {
            return Slice.from(rows, file.first() + firstRow);
        }
        return Slice.of(
                rows,
                file.shift() == 0 && stored.min() instanceof Long min && stored.max() instanceof Long max
                        ? new Extent(min, max)
                        : file.positions());
    }
}
