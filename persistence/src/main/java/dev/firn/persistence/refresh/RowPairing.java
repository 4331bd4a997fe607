package dev.firn.persistence.refresh;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Old and new rows side by side: a full join on a key, with the old side's columns renamed to copies. */
final class RowPairing {
    private final Map<Column, Column> copies;
    private final Assignment wasThere = Assignment.fresh("was there", Expr.TRUE);
    private final Assignment isThere = Assignment.fresh("is there", Expr.TRUE);
    private final Plan rows;

    RowPairing(Plan old, Plan fresh, List<Column> key) {
        copies = Lists.pair(old.columns(), Lists.map(old.columns(), Column::copy));
        Plan renamed = Plans.extend(Plans.rename(old, Lists.map(old.columns(), this::old)), List.of(wasThere));
        Expr same = Logic.all(Lists.map(key, column -> Logic.SAME.of(column, old(column))));
        rows = new Plan.Join(Plan.Join.Kind.FULL, Plans.extend(fresh, List.of(isThere)), renamed, same);
    }

    Plan rows() {
        return rows;
    }

    Column old(Column column) {
        return Objects.requireNonNull(copies.get(column));
    }

    /** Some of the pairs, with one of the old side's columns under its own name. */
    Plan withOld(Plan pairs, Column column) {
        return Plans.extend(pairs, List.of(new Assignment(column, old(column))));
    }

    Expr wasThere() {
        return Logic.notNull(wasThere.column());
    }

    Expr isThere() {
        return Logic.notNull(isThere.column());
    }

    Expr matched() {
        return Logic.AND.of(wasThere(), isThere());
    }
}
