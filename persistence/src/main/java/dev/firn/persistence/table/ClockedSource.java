package dev.firn.persistence.table;

import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Clocking;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.delta.ClockedColumns;
import dev.firn.planner.formula.Formula;
import dev.firn.planner.inline.ComputedPieces;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.print.Printer;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Micros;
import java.util.List;

/**
 * A version's rows, with the fields that read the clock computed from those that are stored. Pruning and indexes lie beneath
 * it, and get no condition on such a field.
 */
record ClockedSource(Workspace workspace, Clocking clocking, ScanSource stored) implements KeyedSource {
    /** A scan of stored fields, and the columns that are computed from it. */
    private record Reading(Plan.Scan scan, List<Assignment> computed) {
        boolean isStored(Expr expr) {
            return !Exprs.reads(expr, Lists.map(computed, Assignment::column));
        }

        Expr storedTerms(Expr condition) {
            return Logic.all(Lists.filter(Logic.conjuncts(condition), this::isStored));
        }

        boolean isStored(KeyLookup lookup) {
            KeyLookup.Limit limit = lookup.limit();
            return lookup.key().stream().allMatch(key -> isStored(key.target()))
                    && lookup.order().stream().allMatch(term -> isStored(term.value()))
                    && (limit == null || isStored(limit.counted()));
        }
    }

    static ScanSource over(Workspace workspace, Clocking clocking, ScanSource stored) {
        return clocking.formulas().isEmpty() ? stored : new ClockedSource(workspace, clocking, stored);
    }

    private Reading read(Plan.Scan wanted) {
        List<Integer> fields = Lists.filter(wanted.fields(), clocking.formulas()::containsKey);
        List<Formula> formulas = Lists.mapNonNull(fields, clocking.formulas()::get);
        List<Column> columns = Lists.zip(
                wanted.columns(), wanted.fields(), (column, field) -> fields.contains(field) ? column.copy() : column);
        Plan.Scan scan = Clocking.withOperands(new Plan.Scan(wanted.source(), columns, wanted.fields()), formulas);
        return new Reading(scan, Lists.map(fields, field -> {
            Column column = wanted.column(field);
            Expr now = Exprs.at(clocking.value(field, column.type(), scan), Micros.toInstant(clocking.instant()));
            return new Assignment(column, Logic.CASE.of(scan.column(ClockedColumns.MARK), now, scan.column(field)));
        }));
    }

    @Override
    public long rows() {
        return stored.rows();
    }

    @Override
    public boolean findsNothing(Plan.Scan scan, Expr condition) {
        Reading reading = read(scan);
        return stored.findsNothing(reading.scan(), reading.storedTerms(condition));
    }

    @Override
    public List<InlineHost.Piece> pieces(Plan.Scan scan, Expr condition) {
        Reading reading = read(scan);
        return ComputedPieces.of(
                reading.computed(), () -> stored.pieces(reading.scan(), reading.storedTerms(condition)));
    }

    @Override
    public Selection select(Plan.Scan scan, Expr condition) {
        Reading reading = read(scan);
        Selection chosen = stored.select(reading.scan(), reading.storedTerms(condition));
        if (reading.computed().isEmpty()) {
            return chosen;
        }
        String sql = Printer.print(
                Plans.select(Plans.extend(reading.scan(), reading.computed()), scan.columns()),
                Lists.map(scan.fields(), Sql::field),
                workspace.width(),
                any -> chosen.sql(),
                ErrorDetail.RAISED);
        return new Selection("(" + sql + ")", chosen.files(), chosen.rows(), chosen.hasDeletes());
    }

    @Override
    public ScanSource lookingUp(Plan.Scan scan, List<KeyLookup> lookups) {
        Reading reading = read(scan);
        return stored instanceof KeyedSource keyed
                ? over(workspace, clocking, keyed.lookingUp(reading.scan(), Lists.filter(lookups, reading::isStored)))
                : this;
    }

    @Override
    public boolean isIndexed(Plan.Scan scan, Expr condition) {
        Reading reading = read(scan);
        return stored instanceof KeyedSource keyed && keyed.isIndexed(reading.scan(), reading.storedTerms(condition));
    }
}
