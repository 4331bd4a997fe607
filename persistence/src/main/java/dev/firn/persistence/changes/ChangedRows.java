package dev.firn.persistence.changes;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.table.ReadCounter;
import dev.firn.persistence.table.TableChange;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.Version;
import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Steps;
import dev.firn.planner.delta.StreamPlans;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The changes of a table or a view between two versions of each of its tables. */
public final class ChangedRows {
    /** The version of one table that a reader has seen, and the one that it reaches. */
    public record Span(long after, Version reached) {}

    private final TableStore store;
    private final Source.Changed changed;
    private final Map<String, Span> spans;
    private final Map<String, TableChange> changes = new HashMap<>();
    private final boolean initial;

    /** If initial, the rows of the versions already seen are given too. The spans are by table id. */
    public ChangedRows(TableStore store, Source.Changed changed, Map<String, Span> spans, boolean initial) {
        this.store = store;
        this.changed = changed;
        this.spans = spans;
        this.initial = initial;
        spans.forEach(
                (table, span) -> changes.put(table, store.change(span.after(), span.reached(), PendingChanges.NONE)));
    }

    /** How many stored rows the result is computed from, without reading any. If 0, the result is empty. */
    public long weight() {
        long rows = Lists.sum(
                changes.values(), change -> changed.appendOnly() ? change.inserted() : change.sizeFor(changed.query()));
        if (initial) {
            for (Span span : spans.values()) {
                rows += store.rows(span.reached().asOf(span.after())).rows();
            }
        }
        return rows;
    }

    public Plan plan(Workspace workspace) {
        StreamPlans plans = StreamPlans.of(changed);
        Steps steps = new ReadOnlySteps(workspace);
        if (!initial) {
            return plans.between(steps);
        }
        return changed.appendOnly() ? plans.startAndChange(steps) : plans.everything(steps);
    }

    /** The steps of a refresh that has no hidden state, and writes nothing. */
    private final class ReadOnlySteps implements Steps {
        private final Workspace workspace;
        private final ReadCounter counter = new ReadCounter();

        ReadOnlySteps(Workspace workspace) {
            this.workspace = workspace;
        }

        @Override
        public TemporaryTable fill(Plan plan) {
            return workspace.materialize(plan);
        }

        @Override
        public List<List<@Nullable Object>> read(Plan plan) {
            return workspace.rows(plan);
        }

        @Override
        public Plan.Scan input(Plan.Scan scan, RefreshEnd moment) {
            String table = ((Source.Table) scan.source()).id();
            Span span = requireNonNull(spans.get(table));
            Version version =
                    moment == RefreshEnd.AFTER ? span.reached() : span.reached().asOf(span.after());
            Source files = workspace.attach(store.source(workspace, version, Layout.VISIBLE, counter));
            return new Plan.Scan(files, scan.columns(), scan.fields());
        }

        @Override
        public Plan.Scan lookup(Plan.Scan scan, List<KeyLookup> lookups) {
            return scan;
        }

        @Override
        public Optional<Change> inputChange(Plan.Scan scan) {
            TableChange change = requireNonNull(changes.get(((Source.Table) scan.source()).id()));
            if (change.size(scan.fields()) == 0) {
                return Optional.empty();
            }
            if (!changed.appendOnly()) {
                return Optional.of(change.net(workspace, scan, counter));
            }
            Column weight = Column.fresh("weight", SqlType.COUNT);
            // A row's id is the position of its first image, which tells an insert from an update.
            Plan.Scan placed = scan.with(Plan.Scan.POSITION, "position");
            Expr inserted = Logic.AND.of(
                    Logic.GREATER.of(weight, Expr.Literal.count(0)),
                    Logic.EQUAL.of(placed.column(Plan.Scan.ROW_ID), placed.column(Plan.Scan.POSITION)));
            Plan rows = new Plan.Filter(change.written(workspace, placed, weight, counter), inserted);
            return Optional.of(new Change(Plans.select(rows, Lists.plus(scan.columns(), weight)), weight, true));
        }

        @Override
        public boolean isLarge(Source.Table table) {
            return requireNonNull(spans.get(table.id())).reached().rows()
                    > store.tuning().smallTableRows();
        }

        @Override
        public boolean isLarge(int part) {
            throw stateless();
        }

        @Override
        public Source state(int part) {
            throw stateless();
        }

        @Override
        public void update(int part, Optional<Plan> remove, Plan add, long atMost) {
            throw stateless();
        }

        @Override
        public Source rebuild(int part, Plan rows) {
            throw stateless();
        }

        private static IllegalStateException stateless() {
            return new IllegalStateException("A rule with hidden state was let into a stream.");
        }
    }
}
