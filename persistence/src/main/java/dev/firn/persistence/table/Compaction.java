package dev.firn.persistence.table;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Deletes;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the files of one compaction. It knows columns only as files describe them, so it needs no catalog. */
final class Compaction {
    private static final long CHEAPLY_SORTED = 100_000;
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");
    private static final List<SqlType> PLAIN_TYPES = List.of(
            SqlType.COUNT,
            SqlType.FLOAT,
            SqlType.TEXT,
            SqlType.BOOLEAN,
            SqlType.BINARY,
            SqlType.DATE,
            SqlType.TIME,
            SqlType.TIMESTAMP_NTZ,
            SqlType.TIMESTAMP_TZ);

    private final Workspace workspace;
    private final WriteAttempt attempt;
    private final Path folder;
    private final ParquetWriter parquet;

    /** The workspace is wide, so that each column keeps the widest type that any source gives it. */
    Compaction(Workspace workspace, WriteAttempt attempt, Tuning tuning) {
        this.workspace = workspace;
        this.attempt = attempt;
        folder = attempt.folder();
        parquet = new ParquetWriter(workspace, attempt, tuning);
    }

    CompactionRecord.Swap merge(int part, List<LiveFile> sources) {
        DataFile merged = concatenated(sources).orElseGet(() -> rewritten(sources));
        long last = sources.stream().mapToLong(live -> live.file().last()).max().orElseThrow();
        return new CompactionRecord.Swap(
                part,
                sources,
                LiveFile.whole(merged.spanning(sources.get(0).file().first(), last)));
    }

    /** Joins the files by copying their row groups. Empty if their schemas differ or the row groups are too small. */
    private Optional<DataFile> concatenated(List<LiveFile> sources) {
        List<DataFile> files = Lists.map(sources, LiveFile::file);
        long rows = Lists.sum(sources, LiveFile::rows);
        if (!CompactionPolicy.mayConcatenate(sources)) {
            return Optional.empty();
        }
        List<Path> paths = Lists.map(files, file -> folder.resolve(file.name()));
        workspace.borrow(paths);
        try {
            RowGroupConcat concat = new RowGroupConcat(paths);
            if (!concat.fits()
                    || concat.rows() != rows
                    || rows < CompactionPolicy.LEAST_ROW_GROUP * concat.rowGroups()) {
                return Optional.empty();
            }
            String name = attempt.newName() + ".parquet";
            long bytes = concat.writeTo(folder.resolve(name));
            attempt.sync(folder.resolve(name));
            Map<Integer, DataFile.Range> columns = new LinkedHashMap<>();
            files.get(0)
                    .columns()
                    .forEach((field, range) -> columns.put(field, Ranges.across(files, field, type(range.physical()))));
            return Optional.of(new DataFile(name, rows, bytes, 0, 0, columns, null));
        } catch (IOException e) {
            throw Io.failure(e, "Cannot join files in " + folder + ": " + e.getMessage());
        }
    }

    private DataFile rewritten(List<LiveFile> sources) {
        Map<Integer, SqlType> types = new TreeMap<>();
        for (LiveFile source : sources) {
            source.file()
                    .columns()
                    .forEach((field, range) -> types.merge(
                            field, type(range.physical()), (a, b) -> a.precision() >= b.precision() ? a : b));
        }
        List<Field> fields = types.entrySet().stream()
                .filter(e -> e.getKey() > 0 && !StoredTimes.isNanosField(e.getKey()))
                .map(e -> Field.of(e.getKey(), "field", e.getValue()))
                .toList();
        List<Integer> ids = Lists.concat(Lists.map(fields, Field::id), List.of(Plan.Scan.ROW_ID, Plan.Scan.POSITION));
        List<DataFile> written = parquet.write(inOrder(sources, fields), ids, true);
        if (written.size() != 1 || written.get(0).rows() != Lists.sum(sources, LiveFile::rows)) {
            throw new SqlException(
                    ErrorCode.ROW_ID_CHECK,
                    "Compaction found other rows in " + folder + " than its manifest counts, and changed nothing.");
        }
        return written.get(0);
    }

    /** Large consecutive files without deletes are copied in turn, which avoids a sort and leaves cores to refreshes. */
    private Plan inOrder(List<LiveFile> sources, List<Field> fields) {
        if (CompactionPolicy.followWhole(sources) && Lists.sum(sources, LiveFile::rows) > CHEAPLY_SORTED) {
            return Plans.unionAll(Lists.map(sources, source -> scan(List.of(source), fields)));
        }
        Plan.Scan all = scan(sources, fields);
        return new Plan.Sort(all, List.of(SortKey.ascending(all.column(Plan.Scan.POSITION))), 0, null);
    }

    private Plan.Scan scan(List<LiveFile> files, List<Field> fields) {
        Source source = workspace.attach(new FileRelation(folder, files, workspace, new ReadCounter()));
        return Plan.Scan.of(source, fields).with(Plan.Scan.ROW_ID, "row id").with(Plan.Scan.POSITION, "position");
    }

    CompactionRecord.Swap gatherDeletes(int part, LiveFile source) {
        DataFile file = source.file();
        workspace.borrow(Lists.map(source.deletes().files(), folder::resolve));
        String query = "SELECT DISTINCT * FROM (" + FileRelation.positions(folder, source.deletes())
                + ") WHERE " + Sql.field(Plan.Scan.POSITION) + " BETWEEN " + file.first() + " AND " + file.last()
                + " ORDER BY 1";
        List<String> names =
                Lists.map(parquet.write(query, Map.of(Plan.Scan.POSITION, "BIGINT"), true), DataFile::name);
        return new CompactionRecord.Swap(
                part,
                List.of(source),
                new LiveFile(file, Deletes.inFiles(source.deletes().rows(), names)));
    }

    /** A SQL type that has this DuckDB type. */
    private static SqlType type(String physical) {
        Matcher decimal = DECIMAL.matcher(physical);
        return decimal.matches()
                ? SqlType.number(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)))
                : Lists.find(PLAIN_TYPES, type -> Width.WIDE.physical(type).equals(physical))
                        .orElseThrow();
    }
}
