package dev.firn.persistence.table;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredTimes;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.executor.BatchQuery;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes some slices' rows as new files. It knows columns only as the slices describe them, so it needs no catalog. */
final class Compaction {
    private static final long CHEAPLY_SORTED = 100_000;

    /** Time travel wants a few rows of history, and skips the row groups without them. */
    private static final int HISTORY_ROW_GROUP = 16_384;

    private final Workspace workspace;
    private final TableStore store;
    private final WriteAttempt attempt;
    private final FragmentWriter writer;

    /** The workspace is wide, so that each column keeps the widest type that any source gives it. */
    Compaction(Workspace workspace, TableStore store, WriteAttempt attempt) {
        this.workspace = workspace;
        this.store = store;
        this.attempt = attempt;
        writer = new FragmentWriter(workspace, attempt, store.tuning());
    }

    /** One file in place of neighbours, which are all live or all history. */
    Rewrite.Swap merge(List<Slice> sources) {
        return merge(sources, sources);
    }

    /** The same, where the new file will be read as some earlier ones were. */
    Rewrite.Swap merge(List<Slice> sources, List<Slice> earlier) {
        RowSet rows = RowSet.of(attempt.table(), sources);
        List<Path> paths = checked(rows);
        store.folders()
                .bytesMerged()
                .add(Lists.sum(
                        sources,
                        source -> source.isInline() ? 0 : source.fragment().bytes()));
        DataFile merged = (CompactionPolicy.mayConcatenate(sources)
                        ? concatenated(sources, paths)
                        : Optional.<DataFile>empty())
                .orElseGet(() -> rewritten(rows));
        store.decoded().inherit(workspace, attempt.table(), earlier, merged);
        Extent positions = new Extent(
                sources.stream().mapToLong(Slice::first).min().orElseThrow(),
                sources.stream().mapToLong(Slice::last).max().orElseThrow());
        long retired = sources.stream().mapToLong(Slice::retired).max().orElseThrow();
        return new Rewrite.Swap(
                List.copyOf(sources), Slice.of(merged, positions).retiredIn(retired));
    }

    /** Has the files checked again, since any damage would pass for sound under the new file's checksum. */
    private List<Path> checked(RowSet rows) {
        List<Path> paths = new SliceGroup(rows, null).files(store.folders());
        store.folders().store().distrust(paths);
        workspace.borrow(paths);
        return paths;
    }

    /** Joins the files by copying their row groups. Empty if their schemas differ or the row groups are too small. */
    private Optional<DataFile> concatenated(List<Slice> sources, List<Path> paths) {
        long rows = Lists.sum(sources, Slice::rows);
        try {
            RowGroupConcat concat = new RowGroupConcat(paths);
            if (!concat.fits()
                    || concat.rows() != rows
                    || rows < CompactionPolicy.LEAST_ROW_GROUP * concat.rowGroups()) {
                return Optional.empty();
            }
            Path target = attempt.folder().resolve(attempt.newName() + ".parquet");
            long bytes = concat.writeTo(target);
            return Optional.of(new DataFile(attempt.keep(target), rows, bytes, ranges(sources), true));
        } catch (IOException e) {
            throw Io.failure(e, "Cannot join files in " + attempt.folder() + ": " + e.getMessage());
        }
    }

    private static Map<Integer, ColumnRange> ranges(List<Slice> files) {
        Map<Integer, ColumnRange> ranges = new LinkedHashMap<>();
        long rows = 0;
        for (Slice file : files) {
            long before = rows;
            ((DataFile) file.fragment())
                    .columns()
                    .forEach((field, range) ->
                            ranges.merge(field, range, (all, next) -> all.plus(before, next, file.rows())));
            rows += file.rows();
        }
        return ranges;
    }

    private DataFile rewritten(RowSet rows) {
        List<Slice> sources = rows.slices();
        boolean live = sources.get(0).retired() == 0;
        List<Integer> locators = live
                ? List.of(Plan.Scan.ROW_ID, Plan.Scan.POSITION)
                : List.of(Plan.Scan.ROW_ID, Plan.Scan.POSITION, Plan.Scan.RETIRED);
        List<Field> fields = fields(sources, live);
        Plan.Scan all = scan(rows, fields, locators);
        if (live && InlineTable.holds(sources)) {
            return InlineTable.streamed(workspace, sources, () -> written(all, all.fields(), rows));
        }
        // Large files without removed rows are copied in turn, which avoids a sort and leaves cores to refreshes.
        Plan inOrder = CompactionPolicy.areWholeFiles(sources) && rows.rows() > CHEAPLY_SORTED
                ? Plans.unionAll(Lists.map(sources, source -> scan(rows.only(List.of(source)), fields, locators)))
                : new Plan.Sort(all, List.of(SortKey.ascending(all.column(Plan.Scan.POSITION))), 0, null);
        return written(inOrder, all.fields(), rows);
    }

    private DataFile written(Plan inOrder, List<Integer> fields, RowSet rows) {
        int rowGroup = rows.slices().get(0).retired() == 0
                ? store.tuning().rowGroupRows()
                : Math.min(HISTORY_ROW_GROUP, store.tuning().rowGroupRows());
        return counted(
                        writer.files(BatchQuery.of(workspace, inOrder, fields).orElseThrow(), true, rowGroup),
                        rows.rows())
                .get(0);
    }

    /** Copies so many visible rows of another table with their ids, as files that need new positions. */
    List<DataFile> copy(RowSet rows, long count) {
        checked(rows);
        Plan.Scan all = scan(rows, fields(rows.slices(), false), List.of(Plan.Scan.ROW_ID));
        return counted(
                BatchQuery.of(workspace, all, all.fields())
                        .map(query -> writer.files(query, false))
                        .orElse(List.of()),
                count);
    }

    private List<DataFile> counted(List<DataFile> written, long expected) {
        if (Lists.sum(written, DataFile::rows) != expected) {
            throw new SqlException(
                    ErrorCode.ROW_ID_CHECK,
                    "Other rows were found for " + attempt.folder()
                            + " than its manifest counts, and nothing was changed.");
        }
        return written;
    }

    private static List<Field> fields(List<Slice> sources, boolean withKeys) {
        Map<Integer, StoredType> types = new TreeMap<>();
        sources.forEach(source ->
                source.fragment().types().forEach((field, type) -> types.merge(field, type, StoredType::wider)));
        return types.entrySet().stream()
                .filter(column -> column.getKey() > 0 && !StoredTimes.isNanosField(column.getKey()))
                .filter(column -> withKeys || column.getKey() < Layout.FIRST_KEY_FIELD)
                .map(column ->
                        Field.of(column.getKey(), "field", column.getValue().sqlType()))
                .toList();
    }

    private Plan.Scan scan(RowSet rows, List<Field> fields, List<Integer> locators) {
        Plan.Scan scan = Plan.Scan.of(workspace.attach(store.source(workspace, rows, new ReadCounter())), fields);
        for (int locator : locators) {
            scan = scan.with(locator, "locator");
        }
        return scan;
    }
}
