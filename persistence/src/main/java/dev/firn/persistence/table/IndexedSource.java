package dev.firn.persistence.table;

import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.index.IndexLookup;
import dev.firn.persistence.index.KeyIndexes;
import dev.firn.persistence.index.Probes;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.version.Version;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.inline.LazyRows;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.vector.VectorTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One part of a version, whose scans ask an index for their keys. The rows that the index lacks are scanned: those that came
 * since it caught up, and those of the history.
 */
final class IndexedSource implements KeyedSource {
    /** The rows that an index gave for a scan of these fields, and the sources of the others. */
    private record Split(List<Integer> fields, VectorTable found, List<ScanSource> rest) {}

    private final Workspace workspace;
    private final TableStore store;

    private final Version version;
    private final int part;
    private final RowSet rows;
    private final ReadCounter counter;
    private final ScanSource all;

    /** None if each scan's own filter gives the keys. */
    private final List<Probes> asked;

    /** A step that outgrows the inline executor scans again. */
    private final Map<List<Object>, Optional<Split>> splits = new HashMap<>();

    IndexedSource(
            Workspace workspace,
            TableStore store,
            Version version,
            int part,
            RowSet rows,
            ReadCounter counter,
            List<Probes> asked) {
        this.workspace = workspace;
        this.store = store;

        this.version = version;
        this.part = part;
        this.rows = rows;
        this.counter = counter;
        this.asked = asked;
        all = store.source(workspace, rows, counter);
    }

    @Override
    public IndexedSource lookingUp(Plan.Scan scan, List<KeyLookup> lookups) {
        List<Probes> probes = mayUseIndex()
                ? Lists.mapNonNull(
                        lookups, lookup -> Probes.of(workspace, scan, lookup).orElse(null))
                : List.of();
        return probes.isEmpty() ? this : new IndexedSource(workspace, store, version, part, rows, counter, probes);
    }

    private boolean mayUseIndex() {
        return store.indexes().isPresent() && rows.rows() > store.tuning().smallTableRows();
    }

    @Override
    public long rows() {
        return all.rows();
    }

    @Override
    public boolean findsNothing(Plan.Scan scan, Expr condition) {
        return all.findsNothing(scan, condition);
    }

    @Override
    public List<InlineHost.Piece> pieces(Plan.Scan scan, Expr condition) {
        Split split = split(scan, condition).orElse(null);
        if (split == null) {
            return all.pieces(scan, condition);
        }
        return Lists.concat(
                List.of(new InlineHost.Piece(
                        LazyRows.of(scan.columns(), split.found.columns(), split.found.rows()), null)),
                Lists.flatMap(split.rest, source -> source.pieces(scan, condition)));
    }

    @Override
    public Selection select(Plan.Scan scan, Expr condition) {
        Split split = split(scan, condition).orElse(null);
        if (split == null) {
            return all.select(scan, condition);
        }
        List<Selection> rest = Lists.map(split.rest, source -> source.select(scan, condition));
        String found = workspace.prepare(
                workspace.hold(scan.columns(), split.found).scan(), Lists.map(split.fields, Sql::field));
        return new Selection(
                "(SELECT * FROM (" + found + ")"
                        + Lists.join("", rest, some -> " UNION ALL SELECT * FROM " + some.sql()) + ")",
                Lists.flatMap(rest, Selection::files),
                Lists.sum(rest, Selection::rows),
                rest.stream().anyMatch(Selection::hasDeletes));
    }

    private Optional<Split> split(Plan.Scan scan, Expr condition) {
        if (!mayUseIndex() || scan.fields().contains(Plan.Scan.RETIRED)) {
            return Optional.empty();
        }
        List<Object> key = asked.isEmpty() ? List.of(scan.fields(), condition) : List.of(scan.fields());
        Optional<Split> split = splits.get(key);
        if (split == null) {
            List<Probes> choices = asked.isEmpty() ? Probes.of(scan, condition) : asked;
            split = choices.isEmpty() ? Optional.empty() : lookUp(scan, condition, choices);
            splits.put(key, split);
        }
        return split;
    }

    @Override
    public boolean isIndexed(Plan.Scan scan, Expr condition) {
        return !asked.isEmpty() && split(scan, condition).isPresent();
    }

    private IndexLookup lookup(Plan.Scan scan, Expr condition) {
        KeyIndexes indexes = store.indexes().orElseThrow();
        PartReader reader = new PartReader(workspace, store, version, part, rows);
        IndexLookup.ScanCost cost =
                cost(scan, condition, reader, indexes.settings().localRows());
        return new IndexLookup(indexes, workspace, reader, scan, cost);
    }

    private Optional<Split> lookUp(Plan.Scan scan, Expr condition, List<Probes> choices) {
        return lookup(scan, condition).run(choices).map(answer -> {
            counter.countIndexed(answer.entries(), answer.bytes());
            workspace.used(answer.use());
            RowSet past = rows.only(Lists.filter(rows.slices(), slice -> slice.retired() != 0));
            RowSet newer = rows.only(Lists.filter(rows.slices(), slice -> slice.retired() == 0))
                    .from(answer.reach());
            List<RowSet> rest =
                    Lists.filter(List.of(newer, past), some -> !some.slices().isEmpty());
            return new Split(
                    scan.fields(), answer.rows(), Lists.map(rest, some -> store.source(workspace, some, counter)));
        });
    }

    private IndexLookup.ScanCost cost(Plan.Scan scan, Expr condition, PartReader reader, long localRows) {
        List<Slice> files = Lists.filter(rows.slices(), slice -> slice.retired() == 0 && !slice.isInline());
        List<Slice> kept = Lists.filter(files, slice -> new Pruning(scan, slice).mayHold(condition));
        boolean byGroups = InlineScan.areFewFiles(kept);
        long older = 0;
        long newest = 0;
        long after = 0;
        for (Slice slice : com.google.common.collect.Lists.reverse(files)) {
            DataFile file = (DataFile) slice.fragment();
            boolean read = kept.stream().anyMatch(some -> some.first() == slice.first());
            List<RowGroup> groups = read && byGroups
                    ? store.decoded().groups(workspace, rows.table(), file)
                    : List.of(RowGroup.whole(file));
            for (RowGroup group : com.google.common.collect.Lists.reverse(groups)) {
                long size = group.rows().rows();
                if (read && (groups.size() == 1 || new Pruning(scan, group.of(slice)).mayHold(condition))) {
                    newest += after < localRows && size <= localRows ? size : 0;
                    older += after < localRows && size <= localRows ? 0 : size;
                }
                after += size;
            }
        }
        return new IndexLookup.ScanCost(older, newest, rows.rows(), reader::rowsFrom);
    }
}
