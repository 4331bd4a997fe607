package dev.firn.persistence.migration;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Fragment;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Parquet file of format 1, or carried rows that stand for one, less its deleted rows. */
record OldFile(Rows file, Deletes deletes) {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

    /** Its positions are from first to last. An edit counts those of the files that it adds from its own first. */
    record Rows(
            String name,
            long rows,
            long bytes,
            long first,
            long last,
            Map<Integer, Range> columns,
            @Nullable CarriedText carried) {
        Rows movedBy(long distance) {
            return new Rows(name, rows, bytes, first + distance, last + distance, columns, carried);
        }

        Extent positions() {
            return new Extent(first, last);
        }

        Fragment fragment(boolean ordered) {
            if (carried != null) {
                return new InlineRows(carried.batch());
            }
            Map<Integer, ColumnRange> ranges = new LinkedHashMap<>();
            columns.forEach((field, range) -> ranges.put(
                    field, ColumnRange.parse(type(range.physical()), range.min(), range.max(), range.nulls())));
            return new DataFile(name, rows, bytes, ranges, ordered);
        }
    }

    /** A column's type and bounds, as the executor spells them. */
    record Range(
            String physical, @Nullable String min, @Nullable String max, long nulls) {}

    /**
     * Deleted positions: some listed, some in the position column of files, some as spans. They may be other files' too.
     *
     * @param rows how many rows of this file they remove
     */
    record Deletes(long rows, List<Long> positions, List<String> files, List<Extent> spans) {
        static final Deletes NONE = new Deletes(0, List.of(), List.of(), List.of());

        Deletes plus(Deletes other) {
            return new Deletes(
                    rows + other.rows,
                    Lists.concat(positions, other.positions),
                    Lists.union(files, other.files),
                    Lists.concat(spans, other.spans));
        }
    }

    long rows() {
        return file.rows() - deletes.rows();
    }

    static StoredType type(String physical) {
        Matcher decimal = DECIMAL.matcher(physical);
        if (decimal.matches()) {
            boolean narrow = Integer.parseInt(decimal.group(1)) <= 18;
            return new StoredType(
                    narrow ? StoredType.Kind.DECIMAL18 : StoredType.Kind.DECIMAL38, Integer.parseInt(decimal.group(2)));
        }
        StoredType.Kind kind = switch (physical) {
            case "BIGINT" -> StoredType.Kind.INT64;
            case "DOUBLE" -> StoredType.Kind.FLOAT64;
            case "VARCHAR" -> StoredType.Kind.TEXT;
            case "BOOLEAN" -> StoredType.Kind.BOOLEAN;
            case "BLOB" -> StoredType.Kind.BINARY;
            case "DATE" -> StoredType.Kind.DATE;
            case "TIME" -> StoredType.Kind.TIME;
            case "TIMESTAMP" -> StoredType.Kind.TIMESTAMP;
            case "STRUCT(utc TIMESTAMP, minutes INTEGER)" -> StoredType.Kind.ZONED;
            default -> throw new SqlException(ErrorCode.DAMAGED, "A column has the unknown type " + physical + ".");
        };
        return new StoredType(kind, 0);
    }
}
