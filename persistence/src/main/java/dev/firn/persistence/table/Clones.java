package dev.firn.persistence.table;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.manifest.Clocking;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Manifest;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.VersionEntries;
import dev.firn.persistence.manifest.VersionLog;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Version;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gives new tables the rows of others, in the same files as far as possible. */
public record Clones(TableStore store, Executor executor) {
    /** A first version for a new table, with the visible rows of another's version. */
    public Version of(Version source, String table, long stamp, Cancellation cancellation) {
        Clocking clocking = store.rows(source).clocking();
        RowSet rows = store.rows(source).with(Clocking.NONE);
        List<Slice> shared = shareable(rows);
        RowSet rest = rows.only(Lists.minus(rows.slices(), new HashSet<>(shared)));
        long missing = rows.rows() - Lists.sum(shared, Slice::rows);
        try (WriteAttempt attempt = store.folders().begin(table)) {
            attempt.share(source.table(), shared.stream().flatMap(Slice::files).collect(Collectors.toSet()));
            List<Slice> live = new ArrayList<>(Lists.map(shared, slice -> slice.retiredIn(0)));
            long next = source.nextPosition();
            for (DataFile file : missing == 0 ? List.<DataFile>of() : copied(rest, missing, attempt, cancellation)) {
                live.add(Slice.from(file, next));
                next += file.rows();
            }
            long number = Version.empty(table).number() + 1;
            Manifest manifest = new Manifest(
                    new Layout(Map.of(Layout.VISIBLE, live), List.of(), List.of()),
                    VersionLog.EMPTY
                            .computing(number, clocking.formulas())
                            .plus(
                                    List.of(new VersionEntries.Entry(stamp, next, rows.rows(), 0, clocking.instant())),
                                    List.of()),
                    1,
                    List.of());
            return Version.of(
                    table, number, manifest.write(attempt, 1, 1, new EditTotals(0, 0, next - 1, rows.rows(), 0, 0, 0)));
        }
    }

    /**
     * The start of a table that replaces another: that one's latest version under the same number, and those before it back
     * to a horizon.
     */
    public Version successor(Version source, long horizon, String table) {
        Manifest old = store.image(source).manifest();
        long from = Math.max(old.horizon(), horizon);
        Manifest manifest = new Manifest(old.layout().since(from), old.log().since(from), from, List.of());
        EditTotals all = source.totals();
        EditTotals totals = new EditTotals(0, 0, all.positions(), all.inserted(), all.deleted(), 0, 0);
        // The old tail still counts towards a checkpoint, or a table that is replaced often would never be compacted.
        EditTotals tail = source.tail();
        EditTotals unfolded = new EditTotals(tail.edits(), tail.withFiles(), 0, 0, 0, 0, tail.inlineBytes());
        try (WriteAttempt attempt = store.folders().begin(table)) {
            attempt.share(source.table(), manifest.files().collect(Collectors.toSet()));
            Checkpoint first = manifest.write(attempt, 1, 1, totals);
            return new Version(
                    table, source.latest(), source.latest(), first.sequence(), totals.plus(unfolded), first, List.of());
        }
    }

    /**
     * The slices that the version has all of, and that can be live side by side, in order of position. Of history, those are
     * the files that a TRUNCATE or a recompute retired whole.
     */
    private static List<Slice> shareable(RowSet rows) {
        NavigableMap<Long, Slice> shared = new TreeMap<>();
        for (Slice slice : rows.slices()) {
            boolean wasLive = slice.retired() == 0
                    || (slice.fragment() instanceof DataFile file && file.ordered() && !file.stores(Plan.Scan.RETIRED));
            Map.Entry<Long, Slice> before = shared.floorEntry(slice.last());
            if (wasLive
                    && rows.enclosesPositions(slice)
                    && (before == null || before.getValue().last() < slice.first())) {
                shared.put(slice.first(), slice);
            }
        }
        return List.copyOf(shared.values());
    }

    private List<DataFile> copied(RowSet rows, long count, WriteAttempt attempt, Cancellation cancellation) {
        return executor.run(
                Executor.Size.of(count),
                cancellation,
                Width.WIDE,
                workspace -> new Compaction(workspace, store, attempt).copy(rows, count));
    }
}
