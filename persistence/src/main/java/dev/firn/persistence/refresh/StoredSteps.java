package dev.firn.persistence.refresh;

import com.google.common.collect.Maps;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.table.EditWriter;
import dev.firn.persistence.table.KeyRangeSplit;
import dev.firn.persistence.table.KeyedSource;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.table.TableChange;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Steps;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps of one refresh, run in a workspace over stored tables. */
final class StoredSteps implements Steps {

    /** Opening more than these costs more than finding out which are needed, however few rows they hold. */
    private static final int FEW_FILES = 4;

    private final Workspace workspace;
    private final TableStore store;
    private final RefreshableQuery bound;
    private final RefreshJob job;
    private final Map<String, TableChange> changes;
    private final EditWriter writer;
    private final ReadCounter counter;
    private final Layout own;
    private final Map<List<Object>, Source> sources = new HashMap<>();
    private final Map<List<Object>, Change> netted = new HashMap<>();
    private final Map<Source, RowSet> inputRows = new HashMap<>();

    StoredSteps(
            Workspace workspace,
            TableStore store,
            RefreshableQuery bound,
            RefreshJob job,
            Map<String, TableChange> changes,
            EditWriter writer,
            ReadCounter counter) {
        this.workspace = workspace;
        this.store = store;
        this.bound = bound;
        this.job = job;
        this.changes = changes;
        this.writer = writer;
        this.counter = counter;
        own = store.image(job.table()).layout();
        for (Source.Table table : bound.query().inputs()) {
            Version target = job.input(table.id()).target();
            workspace.attach(table, store.source(workspace, target, Layout.VISIBLE, counter));
            inputRows.put(table, store.rows(target));
        }
    }

    Layout own() {
        return own;
    }

    EditWriter writer() {
        return writer;
    }

    /** Replaces calls that read the clock with the new data timestamp. */
    Plan timed(Plan plan) {
        return bound.query().readsClock() ? Plans.at(plan, job.clock()) : plan;
    }

    @Override
    public TemporaryTable fill(Plan plan) {
        return workspace.materializeShared(timed(plan));
    }

    @Override
    public List<List<@Nullable Object>> read(Plan plan) {
        return workspace.rows(timed(plan));
    }

    @Override
    public Plan.Scan input(Plan.Scan scan, RefreshEnd moment) {
        Source.Table table = (Source.Table) scan.source();
        if (moment == RefreshEnd.AFTER) {
            return scan;
        }
        Source before = sources.computeIfAbsent(
                List.of(table.id()), key -> attach(job.input(table.id()).before(), Layout.VISIBLE));
        return new Plan.Scan(before, scan.columns(), scan.fields());
    }

    @Override
    public Plan.Scan lookup(Plan.Scan scan, List<KeyLookup> lookups) {
        return indexed(scan)
                .map(source ->
                        new Plan.Scan(workspace.attach(source.lookingUp(scan, lookups)), scan.columns(), scan.fields()))
                .orElse(scan);
    }

    @Override
    public boolean isIndexed(Plan.Scan found, Expr condition) {
        return indexed(found)
                .filter(source -> source.isIndexed(found, condition))
                .isPresent();
    }

    private Optional<KeyedSource> indexed(Plan.Scan scan) {
        return workspace.sourceOf(scan).filter(KeyedSource.class::isInstance).map(KeyedSource.class::cast);
    }

    @Override
    public Optional<Change> inputChange(Plan.Scan scan) {
        TableChange change = Objects.requireNonNull(changes.get(((Source.Table) scan.source()).id()));
        if (change.size(scan.fields()) == 0) {
            return Optional.empty();
        }
        // Scans of one table for the same fields share their change.
        Change net = netted.computeIfAbsent(
                List.of(scan.source(), scan.fields()), key -> change.net(workspace, scan, counter));
        Column weight = net.weight().copy();
        return Optional.of(new Change(
                Plans.rename(net.rows(), Lists.plus(scan.columns(), weight)),
                weight,
                net.insertOnly(),
                net.disjoint()));
    }

    @Override
    public Source state(int part) {
        return sources.computeIfAbsent(List.of(part), key -> attach(job.table(), part));
    }

    @Override
    public void update(int part, Optional<Plan> remove, Plan add, long atMost) {
        long removed = remove.map(
                        rows -> writer.remove(part, new EditWriter.Rows(rows, List.of(Plan.Scan.POSITION)), atMost))
                .orElse(0L);
        if (removed < atMost) {
            writer.add(part, numbered(add), atMost);
        }
    }

    @Override
    public Source rebuild(int part, Plan rows) {
        List<Slice> written =
                Lists.flatMap(ranges(timed(rows)), some -> writer.add(part, numbered(some), EditWriter.UNKNOWN));
        return attach(RowSet.of(job.table().table(), written));
    }

    /** Splits a large plan into key ranges. One that is not maintained may be non-deterministic, so it stays whole. */
    List<Plan> ranges(Plan rows) {
        // The files' ranges say nothing of a field that is computed on reading.
        boolean computed = Plans.scans(rows).stream()
                .anyMatch(scan -> Optional.ofNullable(inputRows.get(scan.source()))
                        .filter(input -> input.clocking().computesAny(scan.fields()))
                        .isPresent());
        return bound.isMaintained() && !computed
                ? new KeyRangeSplit(Maps.transformValues(inputRows, RowSet::slices), store.tuning()).of(rows)
                : List.of(rows);
    }

    @Override
    public boolean isLarge(Source.Table table) {
        TableChange change = changes.get(table.id());
        long rows = Optional.ofNullable(inputRows.get(table)).map(RowSet::rows).orElse(0L);
        return rows + (change == null ? 0 : change.deleted()) > store.tuning().smallTableRows();
    }

    @Override
    public boolean isLarge(int part) {
        return own.rows(part) > store.tuning().smallTableRows()
                || Lists.filter(own.live(part), slice -> !slice.isInline()).size() > FEW_FILES;
    }

    private Source attach(Version version, int part) {
        return workspace.attach(store.source(workspace, version, part, counter));
    }

    private Source attach(RowSet rows) {
        return workspace.attach(store.source(workspace, rows, counter));
    }

    private static EditWriter.Rows numbered(Plan rows) {
        return new EditWriter.Rows(rows, Lists.oneTo(rows.columns().size()));
    }
}
