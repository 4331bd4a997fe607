package dev.firn.persistence.table;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Fragment;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Printer;
import dev.firn.planner.print.Relations;
import dev.firn.planner.print.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the slices of a row set that a scan needs. {@code read_parquet} forces the first file's types on the rest,
 * silently rounding, so slices are grouped by their types and each group is cast.
 */
final class RowSetSource implements ScanSource {

    /**
     * What the files of a group have in common.
     *
     * @param alone a file of history with removed positions, at which other files have rows; or one of which only some row
     *     numbers are wanted, since DuckDB skips row groups by those only in a single file
     */
    private record FileShape(
            List<Optional<StoredType>> types,
            List<Integer> withNanos,
            boolean whole,
            boolean live,
            long shift,
            @Nullable Slice alone) {}

    private final Workspace workspace;
    private final TableStore store;
    private final TableFolders folders;
    private final RowSet rows;
    private final ReadCounter counter;

    RowSetSource(Workspace workspace, TableStore store, RowSet rows, ReadCounter counter) {
        this.workspace = workspace;
        this.store = store;
        folders = store.folders();
        this.rows = rows;
        this.counter = counter;
    }

    @Override
    public boolean findsNothing(Plan.Scan scan, Expr condition) {
        return rows.slices().stream().noneMatch(slice -> new Pruning(scan, slice).mayHold(condition));
    }

    @Override
    public long rows() {
        return rows.rows();
    }

    @Override
    public List<InlineHost.Piece> pieces(Plan.Scan scan, Expr condition) {
        return new InlineScan(workspace, store, rows, scan, condition).pieces(counter);
    }

    @Override
    public Selection select(Plan.Scan scan, Expr condition) {
        long before = counter.rows();
        List<SliceGroup> groups = Lists.concat(files(scan, condition), batches(scan, condition));
        String sql = groups.isEmpty()
                ? Printer.print(
                        new Plan.Values(scan.columns(), List.of()),
                        Lists.map(scan.fields(), Sql::field),
                        workspace.width(),
                        Relations.SCRATCH,
                        ErrorDetail.RAISED)
                : Lists.join(" UNION ALL ", groups, group -> group.sql(workspace, folders, scan, condition));
        return new Selection(
                "(" + sql + ")",
                Lists.flatMap(groups, group -> group.files(folders)),
                counter.rows() - before,
                groups.stream().anyMatch(SliceGroup::hidesRows));
    }

    private List<SliceGroup> files(Plan.Scan scan, Expr condition) {
        List<SliceGroup> groups = new ArrayList<>();
        Map<FileShape, List<Slice>> whole = new LinkedHashMap<>();
        for (Slice slice : rows.slices()) {
            if (!(slice.fragment() instanceof DataFile file) || !new Pruning(scan, slice).mayHold(condition)) {
                continue;
            }
            RowSet one = rows.only(List.of(slice));
            counter.count(file, file.rows());
            KeyRanges.of(file, scan, condition)
                    .ifPresentOrElse(
                            ranges -> ranges.forEach(range -> groups.add(new SliceGroup(one, range))),
                            () -> whole.computeIfAbsent(shape(scan, slice), shape -> new ArrayList<>())
                                    .add(slice));
        }
        whole.values().forEach(alike -> groups.add(new SliceGroup(rows.only(alike), null)));
        return groups;
    }

    /** Batches of one schema are taken all or none, so that the scans of a workspace can share their temporary table. */
    private List<SliceGroup> batches(Plan.Scan scan, Expr condition) {
        Map<InlineTable.Shape, List<Slice>> alike = new LinkedHashMap<>();
        for (Slice slice : rows.slices()) {
            if (slice.isInline()) {
                alike.computeIfAbsent(InlineTable.shape(slice), shape -> new ArrayList<>())
                        .add(slice);
            }
        }
        alike.values()
                .removeIf(slices -> slices.stream().noneMatch(slice -> new Pruning(scan, slice).mayHold(condition)));
        alike.values().forEach(slices -> slices.forEach(counter::countInline));
        return Lists.map(alike.values(), slices -> new SliceGroup(rows.only(slices), null));
    }

    private FileShape shape(Plan.Scan scan, Slice slice) {
        Fragment file = slice.fragment();
        boolean live = slice.retired() == 0;
        boolean alone =
                !(live || slice.isWhole()) || !(file.stores(Plan.Scan.POSITION) || rows.enclosesPositions(slice));
        return new FileShape(
                Lists.map(
                        Lists.concat(scan.fields(), List.of(Plan.Scan.POSITION, Plan.Scan.RETIRED)),
                        field -> file.range(field).map(ColumnRange::type)),
                Lists.filter(scan.fields(), file::hasNanos),
                slice.isWhole(),
                live,
                slice.shift(),
                alone ? slice : null);
    }
}
