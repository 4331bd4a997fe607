package dev.firn.persistence.table;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.VectorDecoder;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the batches and row groups that a scan of the inline executor needs, or finds that they are too many. */
record InlineScan(Workspace workspace, TableStore store, RowSet rows, Plan.Scan scan, Expr condition) {
    /** Testing a stored row costs far less than passing it through the other operators. */
    private static final int SCANNED_FOR_EACH_KEPT = 8;

    /** Each large file's footer must be read to find its row groups. */
    private static final int MOST_LARGE_FILES = 8;

    private record Chosen(Slice slice, @Nullable RowGroup group) {
        long rows() {
            return group == null ? slice.fragment().rows() : group.rows().rows();
        }
    }

    List<InlineHost.Piece> pieces(ReadCounter counter) {
        List<Chosen> chosen = choose();
        if (Lists.sum(chosen, Chosen::rows) > (long) SCANNED_FOR_EACH_KEPT * workspace.inlineRows()) {
            throw BeyondInline.size();
        }
        // All are asked for before any is refused, so that they become worth decoding together.
        List<DecodedFiles.@Nullable Page> pages = new ArrayList<>();
        boolean decoded = true;
        boolean byKey = Exprs.contains(
                condition,
                node -> node instanceof Expr.Call call
                        && (call.operation() instanceof RangeHint
                                || call.operation() == Logic.EQUAL
                                || call.operation() == Logic.IN));

        for (Chosen each : chosen) {
            DecodedFiles.Page page =
                    each.group() == null ? null : store.decoded().page(rows.table(), each.group());
            decoded &= page == null || page.ask(scan, byKey);
            pages.add(page);
        }
        if (!decoded) {
            throw new BeyondInline("files that are not cached");
        }
        // A damaged file is an error whether or not its rows happen to be cached.
        workspace.borrow(Lists.distinct(Lists.mapNonNull(pages, page -> page == null ? null : page.file())));
        workspace.ifInline(() -> count(chosen, counter));

        return Lists.generate(
                chosen.size(), i -> rowsOf(chosen.get(i), pages.get(i)).within(rows, store.folders()));
    }

    private List<Chosen> choose() {
        if (condition.equals(Expr.TRUE) && rows.rows() > workspace.inlineRows()) {
            throw BeyondInline.size();
        }
        List<Slice> slices = Lists.filter(rows.slices(), slice -> new Pruning(scan, slice).mayHold(condition));
        if (!areFewFiles(slices)) {
            throw BeyondInline.size();
        }
        List<Chosen> chosen = new ArrayList<>();
        for (Slice slice : slices) {
            if (!(slice.fragment() instanceof DataFile file)) {
                chosen.add(new Chosen(slice, null));
                continue;
            }

            for (RowGroup group : store.decoded().groups(workspace, rows.table(), file)) {
                Slice part = group.of(slice);
                if (rows.positions().stream().anyMatch(part.positions()::overlaps)
                        && new Pruning(scan, part).mayHold(condition)) {
                    chosen.add(new Chosen(slice, group));
                }
            }
        }

        return chosen;
    }

    static boolean areFewFiles(List<Slice> slices) {
        return Lists.filter(slices, slice -> slice.fragment().rows() > DecodedFiles.SMALL_FILE)
                        .size()
                <= MOST_LARGE_FILES;
    }

    private static void count(List<Chosen> chosen, ReadCounter counter) {
        for (int from = 0, until = 1; from < chosen.size(); from = until++) {
            Slice slice = chosen.get(from).slice();
            while (until < chosen.size() && chosen.get(until).slice().first() == slice.first() && !slice.isInline()) {
                until++;
            }
            if (slice.fragment() instanceof DataFile file) {
                counter.count(file, Lists.sum(chosen.subList(from, until), Chosen::rows));
            } else {
                counter.countInline(slice);
            }
        }
    }

    private SliceRows rowsOf(Chosen chosen, DecodedFiles.@Nullable Page page) {
        Slice slice = chosen.slice();
        if (page == null) {
            RowBatch batch = ((InlineRows) slice.fragment()).batch();
            return new SliceRows(
                    scan,
                    slice,
                    0,
                    batch.rows(),
                    (field, type, some) -> VectorDecoder.decode(batch, field, type, some));
        }
        return new SliceRows(
                scan, slice, requireNonNull(chosen.group()).firstRow(), (int) chosen.rows(), (field, type, some) -> {
                    ColumnVector all = page.column(workspace, scan, field, type);
                    return some == null ? all : all.take(some);
                });
    }
}
