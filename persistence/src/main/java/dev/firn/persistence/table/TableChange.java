package dev.firn.persistence.table;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Clocking;
import dev.firn.persistence.manifest.EditRecord;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableImage;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.StoredCbor;
import dev.firn.persistence.version.Version;
import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/** What happened to a table between two versions: from the batches that were pushed, and for the rest from the table. */
public final class TableChange {
    private final TableStore store;
    private final long after;
    private final Version version;
    private final List<RowSet> added = new ArrayList<>();
    private final List<RowSet> removed = new ArrayList<>();
    private long fromInbox;
    private long fromVersions;

    TableChange(TableStore store, long after, Version version, PendingChanges inbox) {
        this.store = store;
        this.after = after;
        this.version = version;
        if (after == version.number()) {
            return;
        }
        List<Slice> pushedAdded = new ArrayList<>();
        List<Slice> pushedRemoved = new ArrayList<>();
        long reached = after;
        // Where formulas came or went, a pushed row and its copy in the history may differ, and so would not cancel.
        boolean sameFormulas = store.image(version)
                .log()
                .formulas()
                .subMap(after, false, version.number(), true)
                .isEmpty();
        PendingChanges usable = sameFormulas ? inbox : PendingChanges.NONE;
        for (ChangeBatch batch : usable.between(version.table(), after, version.number())) {
            List<EditRecord> edits = inlineEdits(batch);
            if (!edits.isEmpty()) {
                readFromTable(version, reached, batch.version() - 1);
                edits.forEach(edit -> pushedAdded.addAll(edit.visible().added()));
                edits.forEach(edit -> pushedRemoved.addAll(edit.retired()));
                reached = batch.version();
                fromInbox++;
            }
        }
        readFromTable(version, reached, version.number());
        added.add(RowSet.of(version.table(), pushedAdded));
        removed.add(RowSet.of(version.table(), pushedRemoved));
    }

    /** The edits of a batch, if it has every row that they show. A file that it names may have been merged away. */
    private static List<EditRecord> inlineEdits(ChangeBatch batch) {
        byte[] bytes = batch.commit();
        Commit commit = bytes == null ? null : Commit.decode(bytes);
        if (commit == null || commit.edits().stream().anyMatch(edit -> edit.record() == null)) {
            return List.of();
        }
        List<EditRecord> edits =
                EditRecord.placed(commit, edit -> StoredCbor.decode(requireNonNull(edit.record()), EditRecord.class));
        return edits.stream().allMatch(EditRecord::holdsItsChange) ? edits : List.of();
    }

    private void readFromTable(Version version, long after, long upTo) {
        if (after < upTo) {
            TableImage image = store.image(version);
            added.add(image.added(after, upTo));
            removed.add(image.removed(after, upTo));
            fromVersions += upTo - after;
        }
    }

    /** How many versions' rows came from the inbox. */
    public long batchesFromInbox() {
        return fromInbox;
    }

    public long batchesFromVersions() {
        return fromVersions;
    }

    public long inserted() {
        return Lists.sum(added, RowSet::rows);
    }

    public long deleted() {
        return Lists.sum(removed, RowSet::rows);
    }

    /** How many rows the change of some fields has, with those that cancel. */
    public long size(List<Integer> fields) {
        return size(movesClock(fields));
    }

    /** The same for the fields that a query uses. */
    public long sizeFor(Plan query) {
        return size(movesClock(number -> store.image(version).readsClock(number, query)));
    }

    private long size(boolean whole) {
        return whole ? before().rows() + store.rows(version).rows() : inserted() + deleted();
    }

    /** Whether some of the fields read the clock, and so may have changed in rows that were not written. */
    private boolean movesClock(List<Integer> fields) {
        return movesClock(number -> clocking(number).computesAny(fields));
    }

    private boolean movesClock(LongPredicate isRead) {
        return hasFormulas()
                && !clocking(after).equals(clocking(version.number()))
                && (isRead.test(version.number()) || isRead.test(after));
    }

    private boolean hasFormulas() {
        return after != version.number()
                && !store.image(version).log().formulas().isEmpty();
    }

    private Clocking clocking(long number) {
        return store.image(version).clocking(number);
    }

    private RowSet before() {
        return store.rows(version.asOf(after));
    }

    /** The scan's columns and a weight of +1 or -1, for each row added or removed. Rows that cancel are still there. */
    public Plan rows(Workspace workspace, Plan.Scan scan, Column weight, ReadCounter counter) {
        if (movesClock(scan.fields())) {
            return signed(workspace, scan, weight, counter, List.of(store.rows(version)), List.of(before()));
        }
        Clocking clocking = hasFormulas() ? clocking(version.number()) : Clocking.NONE;
        UnaryOperator<List<RowSet>> clocked = sets -> Lists.map(sets, rows -> rows.with(clocking));
        return signed(workspace, scan, weight, counter, clocked.apply(added), clocked.apply(removed));
    }

    /** The same for only the rows that commits wrote, as they are stored. */
    public Plan written(Workspace workspace, Plan.Scan scan, Column weight, ReadCounter counter) {
        return signed(workspace, scan, weight, counter, added, removed);
    }

    private Plan signed(
            Workspace workspace,
            Plan.Scan scan,
            Column weight,
            ReadCounter counter,
            List<RowSet> came,
            List<RowSet> went) {
        List<Plan> plans = new ArrayList<>();
        for (int sign : List.of(1, -1)) {
            for (RowSet rows : Lists.filter(sign > 0 ? came : went, some -> some.rows() > 0)) {
                Source source = workspace.attach(store.source(workspace, rows, counter));
                plans.add(Plans.extend(
                        new Plan.Scan(source, scan.columns(), scan.fields()),
                        List.of(new Assignment(weight, Expr.Literal.count(sign)))));
            }
        }
        List<Column> columns = Lists.plus(scan.columns(), weight);
        return plans.isEmpty() ? new Plan.Values(columns, List.of()) : KeyJoins.union(columns, plans);
    }

    /** As {@link #rows} without those that cancel, for a scan that has the row id. */
    public Change net(Workspace workspace, Plan.Scan scan, ReadCounter counter) {
        Column weight = Column.fresh("weight", SqlType.COUNT);
        boolean asWritten = !movesClock(scan.fields());
        Change all = new Change(
                rows(workspace, scan, weight, counter),
                weight,
                asWritten && deleted() == 0,
                asWritten && (deleted() == 0 || addsOnlyNewRows()));
        return all.disjoint()
                ? all
                : all.net(scan.columns(), List.of())
                        .map(net -> workspace.materialize(net).scan());
    }

    /** Whether no row that came has since gone, or has the id of an earlier one. */
    private boolean addsOnlyNewRows() {
        long lastRemoved = removed.stream()
                .flatMap(rows -> rows.slices().stream())
                .mapToLong(Slice::last)
                .max()
                .orElse(0);
        return added.stream()
                .allMatch(rows -> rows.slices().stream()
                        .allMatch(slice ->
                                slice.first() > lastRemoved && slice.fragment().isAllNull(Plan.Scan.ROW_ID)));
    }
}
