package dev.firn.persistence.refresh;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.manifest.Clocking;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.table.EditWriter;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.delta.ClockedColumns;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.formula.Formula;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Moves a dynamic table's {@link ClockedColumns} on to a refresh's data timestamp, without writing their rows again. */
final class ClockAdvance {
    private final StoredSteps steps;
    private final RefreshableQuery bound;
    private final ClockedColumns clocked;
    private final Clocking before;
    private final long instant;

    ClockAdvance(StoredSteps steps, RefreshableQuery bound, RefreshJob job) {
        this.steps = steps;
        this.bound = bound;
        clocked = bound.query().clocked();
        before = bound.store().image(job.table()).clocking(job.table().number());
        instant = job.dataTimestamp();
    }

    /** As the last refresh left the table. */
    Clocking before() {
        return before;
    }

    /** Whether the stored rows or the new ones have such columns. */
    boolean any() {
        return clocked.any() || !before.formulas().isEmpty();
    }

    /** Has the edit make a version with the new instant. Rows that have frozen since the last one keep their values. */
    void record(Plan.Scan visible, Optional<FrozenRegion> frozen) {
        if (any() || bound.query().stampsRows()) {
            Map<Column, Field> fields =
                    Lists.pair(bound.query().columns(), bound.table().fields());
            Map<Integer, Formula> formulas = new TreeMap<>();
            clocked.formulas()
                    .forEach((column, formula) ->
                            formulas.put(requireNonNull(fields.get(column)).id(), formula));
            steps.writer().clock(new Clocking(instant, formulas));
        }
        frozen.filter(region -> !before.formulas().isEmpty()).ifPresent(region -> stop(visible, region));
    }

    /** Writes the frozen rows that still follow the clock again, with their values and without the mark. */
    private void stop(Plan.Scan visible, FrozenRegion region) {
        Plan.Scan old = before.withOperands(visible);
        Expr due = Logic.all(List.of(
                Logic.EQUAL.of(old.column(ClockedColumns.MARK), Expr.TRUE),
                Exprs.at(region.condition(), Micros.toInstant(instant))));
        TemporaryTable rows = steps.fill(new Plan.Filter(old, due));
        if (rows.rows() > 0) {
            Plan.Scan kept = visible.only(Lists.minus(visible.columns(), List.of(visible.column(Plan.Scan.POSITION))));
            steps.writer().remove(Layout.VISIBLE, new EditWriter.Rows(rows.scan(), old.fields()), rows.rows());
            steps.writer()
                    .add(
                            Layout.VISIBLE,
                            new EditWriter.Rows(Plans.select(rows.scan(), kept.columns()), kept.fields()),
                            rows.rows());
        }
    }

    /** The scan's rows that {@link #record} does not write again if they are frozen. */
    Plan unmarked(Plan.Scan scan) {
        return before.formulas().isEmpty()
                ? scan
                : new Plan.Filter(scan, Logic.IS_NULL.of(scan.column(ClockedColumns.MARK)));
    }

    /** New rows, of which those that meet a condition keep the values that they have now. */
    Plan markedUnless(Expr frozen, Plan rows) {
        if (!clocked.any() || frozen.equals(Expr.FALSE)) {
            return rows;
        }
        Column mark = clocked.hidden().get(0);
        return Plans.extend(
                Plans.select(rows, Lists.minus(rows.columns(), List.of(mark))),
                List.of(new Assignment(mark, Logic.CASE.of(frozen, Expr.Literal.nullOf(mark.type()), Expr.TRUE))));
    }

    /** Rows that the rules gave, with the values that the last version showed. */
    Plan asBefore(Plan rows) {
        return completed(rows, before.instant());
    }

    Plan asNow(Plan rows) {
        return completed(rows, instant);
    }

    private Plan completed(Plan rows, long at) {
        return clocked.any() ? Plans.at(clocked.completed(rows), Micros.toInstant(at)) : rows;
    }

    /** Whether some row that was not written now could fail when it is read. */
    boolean isRisky() {
        if (!clocked.any() || clocked.canFail()) {
            return clocked.any();
        }
        try {
            List<Expr> readings = Lists.flatMap(clocked.values().values(), ClockedColumns::constants);
            steps.read(Plans.compute(Plan.Values.ONE_ROW, "reading", readings));
            return false;
        } catch (SqlException e) {
            // No row may need the reading that failed.
            if (e.code().causedByData()) {
                return true;
            }
            throw e;
        }
    }

    /** Fails if a column does on one of the rows, which have the hidden columns. */
    void test(Plan rows) {
        // A count of values could be had without computing them.
        List<Assignment> greatest = Lists.map(
                clocked.columns(), column -> Assignment.fresh("any", BasicAggregation.MAX.of(column.type(), column)));
        steps.read(new Plan.Aggregate(clocked.completed(Plans.select(rows, clocked.hidden())), List.of(), greatest));
    }
}
