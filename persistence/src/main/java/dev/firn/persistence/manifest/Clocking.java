package dev.firn.persistence.manifest;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.delta.ClockedColumns;
import dev.firn.planner.formula.Formula;
import dev.firn.planner.function.Casts;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How a version's fields that read the clock are computed. They are stored as they were when their row was written, which
 * is their value only in rows without the {@link ClockedColumns#MARK}.
 *
 * @param instant the data timestamp of the last refresh whose query gave its rows the time; 0 if none did
 * @param formulas by field id
 */
public record Clocking(long instant, Map<Integer, Formula> formulas) {
    public static final Clocking NONE = new Clocking(0, Map.of());

    public boolean computesAny(List<Integer> fields) {
        return fields.stream().anyMatch(formulas::containsKey);
    }

    /** A field's value in a marked row, over the clock and a scan of the operands. Its type may have been widened since. */
    public Expr value(int field, SqlType type, Plan.Scan operands) {
        return Casts.explicit(
                Settings.DEFAULT, requireNonNull(formulas.get(field)).over(operands::column), type);
    }

    /** The scan, also reading the hidden fields that its own are computed from. A row of history needs them too. */
    public Plan.Scan withOperands(Plan.Scan scan) {
        return withOperands(scan, formulas.values());
    }

    public static Plan.Scan withOperands(Plan.Scan scan, Collection<Formula> formulas) {
        Map<Integer, SqlType> types = new TreeMap<>();
        for (Formula formula : formulas) {
            types.put(ClockedColumns.MARK, SqlType.BOOLEAN);
            types.putAll(formula.fields());
        }
        List<Integer> added = Lists.minus(types.keySet(), scan.fields());
        return new Plan.Scan(
                scan.source(),
                Lists.concat(scan.columns(), Lists.map(added, id -> Column.fresh("", requireNonNull(types.get(id))))),
                Lists.concat(scan.fields(), added));
    }
}
