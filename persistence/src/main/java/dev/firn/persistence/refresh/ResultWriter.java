package dev.firn.persistence.refresh;

import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.table.EditWriter;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.delta.ClockedColumns;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;

/**
 * Brings the visible rows of a dynamic table up to date. Each is stored with its private key, by which a new row is
 * matched to the old one and takes over its row id. Consumers see row ids only, so keys do not grow along a chain.
 */
final class ResultWriter {

    private static final int VISIBLE = Layout.VISIBLE;

    private final StoredSteps steps;
    private final EditWriter writer;
    private final List<Expr> order;
    private final ClockAdvance clock;
    private final ClockedColumns clocked;
    private final List<Column> outputs;
    private final List<Column> key;
    private final Plan.Scan stored;
    private final List<Column> columns;
    private final List<Integer> fields;
    private final Optional<FrozenRegion> region;
    private final Optional<Expr> frozen;
    private final Expr frozenFromStart;

    ResultWriter(StoredSteps steps, RefreshableQuery bound, RefreshJob job, List<Column> key) {
        this.steps = steps;
        this.key = key;
        writer = steps.writer();
        order = bound.order();
        // A first load fills the frozen region too, unless the table was backfilled.
        region = bound.frozen()
                .filter(any -> job.previous() != null || job.table().number() > 1);
        frozen = region.map(each -> each.at(job.clock()));
        frozenFromStart = bound.frozen().map(each -> each.at(job.clock())).orElse(Expr.FALSE);
        clock = new ClockAdvance(steps, bound, job);
        clocked = bound.query().clocked();
        outputs = bound.query().columns();
        List<Column> values = Lists.concat(outputs, clocked.hidden());
        columns = Lists.union(values, key);
        fields = Lists.concat(
                Lists.concat(
                        Lists.map(bound.table().fields(), Field::id),
                        clocked.hiddenFields().values()),
                Lists.generate(columns.size() - values.size(), i -> Layout.FIRST_KEY_FIELD + i));
        stored = new Plan.Scan(steps.state(VISIBLE), columns, fields).withLocators();
    }

    /** The rows outside the frozen region. Those inside are neither compared nor written, and their keys mean nothing. */
    private Plan live(Plan rows) {
        return frozen.<Plan>map(inside -> new Plan.Filter(rows, Logic.NOT.of(inside)))
                .orElse(rows);
    }

    /** Applies the change of the query's root. */
    void apply(IncrementalRefresh refresh, Rule root) {
        clock.record(visible(), region);
        refresh.change(root).ifPresent(change -> apply(refresh, change));
        if (clock.isRisky()) {
            // If the row that fails is one that has just left, the recompute that follows succeeds.
            clock.test(live(stored));
        }
    }

    private void apply(IncrementalRefresh refresh, Change change) {
        Plan own = Plans.select(live(change.rows()), Lists.plus(maintained(), change.weight()));
        if (change.insertOnly()) {
            Plan rows = steps.timed(Plans.select(clocked.completed(own), columns));
            writer.add(VISIBLE, new EditWriter.Rows(rows, fields), EditWriter.UNKNOWN);
            return;
        }
        refresh.materialize(change.map(rows -> own).net(maintained(), List.of()))
                .ifPresent(materialized -> {
                    Change net = materialized.change();
                    Restriction leaving = Restriction.matching(
                            refresh, net.removed(), materialized.table().rows(), Equality.on(key));
                    // The values of a row that leaves are in the change, so only keys are read from the table.
                    Plan.Scan keys = stored.only(Lists.concat(
                            Lists.concat(key, locators()),
                            Exprs.columns(frozen.stream().toList())));
                    Plan candidates = live(steps.isLarge(VISIBLE) ? leaving.prune(keys) : keys);
                    TemporaryTable old = steps.fill(KeyJoins.join(
                            Plan.Join.Kind.INNER,
                            net.removed(),
                            candidates,
                            key,
                            Lists.map(locators(), Assignment::keep)));
                    long added = 0;
                    if (old.rows() > 0) {
                        Plan gone = Plans.select(clock.asBefore(old.scan()), stored.columns());
                        writer.remove(VISIBLE, new EditWriter.Rows(gone, stored.fields()), old.rows());
                    }
                    if (old.rows() < materialized.table().rows()) {
                        Plan identified = KeyJoins.join(
                                Plan.Join.Kind.LEFT, net.added(), old.scan(), key, List.of(Assignment.keep(rowId())));
                        added = add(
                                clock.asNow(identified), materialized.table().rows());
                    }
                    if (old.rows() + added != materialized.table().rows()) {
                        throw new SqlException(
                                ErrorCode.ROW_ID_CHECK,
                                "A row that the change removes is not in the table exactly once.");
                    }
                });
    }

    /** Writes only where a recomputed result differs from the stored one, matching rows by their key. */
    void replaceByKey(Plan result) {
        clock.record(visible(), region);
        if (load(result)) {
            return;
        }
        Plan fresh = Plans.select(live(result), columns);
        // Storing the rows computes every column of each.
        RowPairing pairs =
                new RowPairing(live(stored), clock.isRisky() ? steps.fill(fresh).scan() : fresh, key);
        Expr same = Logic.all(
                Lists.map(Lists.minus(maintained(), key), column -> Logic.SAME.of(column, pairs.old(column))));
        write(
                pairs,
                steps.fill(new Plan.Filter(pairs.rows(), Logic.NOT.of(Logic.all(List.of(pairs.matched(), same))))),
                Expr.TRUE,
                stored.only(Lists.concat(visible().columns(), clocked.hidden())));
    }

    /**
     * The same without trusting any stored key: rows match by their values and their ordinal among duplicates.
     *
     * @param restate whether matched rows must be written again because their keys are new. Consumers do not see that, unless
     *     the rows have columns that read the clock
     */
    void replaceByValue(Plan result, boolean restate) {
        clock.record(visible(), region);
        if (load(result)) {
            return;
        }
        Column ordinal = Column.fresh("ordinal", SqlType.COUNT);
        List<Column> matched = Lists.minus(outputs, clocked.columns());
        Plan.Scan old = clock.before().withOperands(visible());
        RowPairing pairs = new RowPairing(
                numbered(live(old), matched, ordinal),
                numbered(Plans.select(live(result), columns), matched, ordinal),
                Lists.plus(matched, ordinal));
        Expr differs = clock.any() ? Expr.TRUE : Logic.NOT.of(pairs.matched());
        TemporaryTable rows = steps.fill(restate ? pairs.rows() : Plans.filter(pairs.rows(), differs));
        write(pairs, rows, differs, old);
        if (restate) {
            writer.forget(steps.own().live(VISIBLE));
            if (!clock.any()) {
                writer.restate(
                        identified(sorted(pairs.withOld(new Plan.Filter(rows.scan(), pairs.matched()), rowId()))));
            }
            frozen.ifPresent(inside ->
                    writer.restate(identified(sorted(withoutKeys(new Plan.Filter(clock.unmarked(old), inside))))));
        }
    }

    private Plan withoutKeys(Plan rows) {
        return Plans.padded(Plans.select(rows, Lists.plus(outputs, rowId())), Lists.minus(columns, outputs));
    }

    /** The scan has the columns that history keeps of a row that leaves. */
    private void write(RowPairing pairs, TemporaryTable rows, Expr differs, Plan.Scan kept) {
        if (rows.rows() == 0) {
            return;
        }
        Plan changed = Plans.filter(rows.scan(), differs);
        writer.remove(
                VISIBLE,
                new EditWriter.Rows(
                        Plans.select(new Plan.Filter(changed, pairs.wasThere()), Lists.map(kept.columns(), pairs::old)),
                        kept.fields()),
                rows.rows());
        add(sorted(pairs.withOld(new Plan.Filter(changed, pairs.isThere()), rowId())), rows.rows());
    }

    /** With nothing stored there is nothing to compare, and the result goes straight to storage. */
    private boolean load(Plan result) {
        boolean empty = steps.own().rows(VISIBLE) == 0;
        if (empty) {
            Plan rows = steps.timed(Plans.select(sorted(live(clock.markedUnless(frozenFromStart, result))), columns));
            for (Plan range : order.isEmpty() ? steps.ranges(rows) : List.of(rows)) {
                writer.add(VISIBLE, new EditWriter.Rows(range, fields), EditWriter.UNKNOWN);
            }
        }
        return empty;
    }

    private long add(Plan rows, long atMost) {
        return Lists.sum(writer.add(VISIBLE, identified(rows), atMost), Slice::rows);
    }

    private EditWriter.Rows identified(Plan rows) {
        return new EditWriter.Rows(
                Plans.select(rows, Lists.plus(columns, rowId())), Lists.plus(fields, Plan.Scan.ROW_ID));
    }

    private Plan sorted(Plan rows) {
        return order.isEmpty() ? rows : new Plan.Sort(rows, Lists.map(order, SortKey::ascending), 0, null);
    }

    private static Plan numbered(Plan rows, List<Column> values, Column ordinal) {
        Expr number = Expr.Windowed.rowNumber(values, List.of());
        return new Plan.Window(rows, List.of(new Assignment(ordinal, number)));
    }

    /** The stored columns that the rules give. */
    private List<Column> maintained() {
        return Lists.minus(columns, clocked.columns());
    }

    private Plan.Scan visible() {
        return stored.only(Lists.concat(outputs, locators()));
    }

    private List<Column> locators() {
        return Lists.minus(stored.columns(), columns);
    }

    private Column rowId() {
        return stored.column(Plan.Scan.ROW_ID);
    }
}
