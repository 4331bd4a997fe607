package dev.firn.persistence.table;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a plan's rows as Parquet, and describes the files from the statistics that the write returns. */
record ParquetWriter(Workspace workspace, WriteAttempt attempt, Tuning tuning) {

    private static final int LONGEST_BOUND = 64;

    /** A dictionary is abandoned once it holds one value for every this many rows. That saves a sixth of a write. */
    private static final int ROWS_A_DICTIONARY_VALUE = 30;

    /** Casts each column to the type recorded for the file, whatever type the plan's expression had. */
    private static final InternalOperation STORED = new InternalOperation("stored", "%s");

    /** Files in the order written, with no positions yet and none of them empty. Several files keep a plan's order within each row group. */
    List<DataFile> write(Plan rows, List<Integer> fields, boolean oneFile) {
        Width width = workspace.width();
        Map<Integer, String> types = new LinkedHashMap<>();
        List<String> items = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            SqlType type = rows.columns().get(i).type();
            types.put(fields.get(i), width.withoutNanos().physical(type));
            if (type.holdsTimeOfDay() && width.hasNanos()) {
                types.put(StoredTimes.nanosField(fields.get(i)), StoredTimes.NANOS_TYPE);
            }
            items.add(StoredTimes.split(fields.get(i), type, width, true));
        }
        Plan cast = new Plan.Project(
                rows,
                Lists.map(rows.columns(), column -> Assignment.fresh(column.name(), STORED.of(column.type(), column))));
        return workspace
                .prepareUnlessEmpty(cast, Lists.map(fields, Sql::field))
                .map(query -> write(StoredTimes.select(items, query, width), types, oneFile))
                .orElse(List.of());
    }

    List<DataFile> write(String query, Map<Integer, String> types, boolean oneFile) {
        String name = attempt.newName();
        String target = oneFile
                ? Sql.text(attempt.folder().resolve(name + ".parquet").toString()) + " (USE_TMP_FILE false"
                : Sql.text(attempt.folder().toString()) + " (OVERWRITE_OR_IGNORE, FILENAME_PATTERN '" + name
                        + "-{i}', ROW_GROUPS_PER_FILE " + tuning.rowGroupsPerFile();
        return workspace.query("COPY (" + query + ") TO " + target + ", " + format() + ", RETURN_STATS)", result -> {
            List<DataFile> files = new ArrayList<>();
            while (result.next()) {
                Path path = Path.of(result.getString("filename"));
                long rows = result.getLong("count");
                if (rows == 0) {
                    Files.deleteIfExists(path);
                } else {
                    attempt.sync(path);
                    Map<?, ?> statistics = (Map<?, ?>) result.getObject("column_statistics");
                    files.add(new DataFile(
                            path.getFileName().toString(),
                            rows,
                            result.getLong("file_size_bytes"),
                            0,
                            0,
                            ranges(types, statistics),
                            null));
                }
            }
            files.sort(Comparator.comparingInt((DataFile file) -> file.name().length())
                    .thenComparing(DataFile::name));
            return files;
        });
    }

    /** Version 2 stores rising keys as differences, which halves a typical file and makes it quicker to read. */
    private String format() {
        return "FORMAT parquet, PARQUET_VERSION V2, ROW_GROUP_SIZE " + tuning.rowGroupRows()
                + ", DICTIONARY_SIZE_LIMIT " + tuning.rowGroupRows() / ROWS_A_DICTIONARY_VALUE;
    }

    private static Map<Integer, DataFile.Range> ranges(Map<Integer, String> types, Map<?, ?> statistics) {
        Map<Integer, DataFile.Range> ranges = new LinkedHashMap<>();
        types.forEach((field, physical) -> {
            Map<?, ?> column =
                    statistics.get("\"" + Sql.field(field) + "\"") instanceof Map<?, ?> found ? found : Map.of();
            long nulls = column.get("null_count") instanceof String count ? Long.parseLong(count) : -1;
            ranges.put(field, new DataFile.Range(physical, bound(column, "min"), bound(column, "max"), nulls));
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
