package dev.firn.persistence.table;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.executor.BatchQuery;
import dev.firn.persistence.executor.BatchTransfer;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a query's rows as Parquet, described by the statistics that the write returns. */
record FragmentWriter(Workspace workspace, WriteAttempt attempt, Tuning tuning) {
    private static final int LONGEST_BOUND = 64;

    /** A dictionary is abandoned once it holds one value for every this many rows. That saves a sixth of a write. */
    private static final int ROWS_A_DICTIONARY_VALUE = 30;

    /** One file of a batch that has rows. */
    DataFile file(RowBatch batch) {
        return BatchTransfer.scanOnce(
                        workspace.duckDb(),
                        batch,
                        stream -> files(
                                new BatchQuery("FROM " + stream, batch.schema().types()), true))
                .get(0);
    }

    /** Files in the order written, none of them empty. Several files keep a plan's order within each row group. */
    List<DataFile> files(BatchQuery rows, boolean oneFile) {
        return files(rows, oneFile, tuning.rowGroupRows());
    }

    List<DataFile> files(BatchQuery rows, boolean oneFile, int rowGroupRows) {
        String name = attempt.newName();
        String target = oneFile
                ? Sql.text(attempt.folder().resolve(name + ".parquet").toString()) + " (USE_TMP_FILE false"
                : Sql.text(attempt.folder().toString()) + " (OVERWRITE_OR_IGNORE, FILENAME_PATTERN '" + name
                        + "-{i}', ROW_GROUPS_PER_FILE " + tuning.rowGroupsPerFile();
        String copy = "COPY (" + rows.sql() + ") TO " + target + ", " + format(rows, rowGroupRows) + ", RETURN_STATS)";
        return workspace.duckDb().query(copy, result -> {
            List<DataFile> files = new ArrayList<>();
            while (result.next()) {
                Path path = Path.of(result.getString("filename"));
                long count = result.getLong("count");
                if (count == 0) {
                    Files.deleteIfExists(path);
                } else {
                    Map<?, ?> statistics = (Map<?, ?>) result.getObject("column_statistics");
                    files.add(new DataFile(
                            attempt.keep(path),
                            count,
                            result.getLong("file_size_bytes"),
                            ranges(rows.types(), statistics),
                            true));
                }
            }
            files.sort(Comparator.comparingInt((DataFile file) -> file.name().length())
                    .thenComparing(DataFile::name));
            return files;
        });
    }

    /**
     * Version 2 stores rising keys as differences, which halves a typical file and makes it quicker to read. Parquet's field
     * ids are positive, so those of a row's own id, position and retirement count down from the greatest.
     */
    private String format(BatchQuery rows, int rowGroupRows) {
        String ids = Lists.join(
                ", ",
                rows.types().keySet(),
                field -> Sql.field(field) + ": " + (field < 0 ? Integer.MAX_VALUE + field : field));
        return "FORMAT parquet, PARQUET_VERSION V2, ROW_GROUP_SIZE " + rowGroupRows + ", DICTIONARY_SIZE_LIMIT "
                + tuning.rowGroupRows() / ROWS_A_DICTIONARY_VALUE + ", FIELD_IDS {" + ids + "}";
    }

    private static Map<Integer, ColumnRange> ranges(Map<Integer, StoredType> types, Map<?, ?> statistics) {
        Map<Integer, ColumnRange> ranges = new LinkedHashMap<>();
        types.forEach((field, type) -> {
            Map<?, ?> column =
                    statistics.get("\"" + Sql.field(field) + "\"") instanceof Map<?, ?> found ? found : Map.of();
            long nulls = column.get("null_count") instanceof String count ? Long.parseLong(count) : -1;
            ranges.put(field, ColumnRange.parse(type, bound(column, "min"), bound(column, "max"), nulls));
        });
        return ranges;
    }

    private static @Nullable String bound(Map<?, ?> column, String end) {
        return "true".equals(column.get(end + "_is_exact"))
                        && column.get(end) instanceof String value
                        && value.length() <= LONGEST_BOUND
                ? value
                : null;
    }
}
