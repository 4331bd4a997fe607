package dev.firn.planner.plan;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where a column's values come from, and where they go. */
public final class Lineage {
    private Lineage() {}

    /** The stored table whose row ids the column holds, if it does. */
    public static Optional<Source.Table> rowIdOf(Plan plan, Column column) {
        if (plan instanceof Plan.Scan scan) {
            return scan.source() instanceof Source.Table table
                            && scan.fields().get(scan.columns().indexOf(column)) == Plan.Scan.ROW_ID
                    ? Optional.of(table)
                    : Optional.empty();
        }
        Expr origin = plan instanceof Plan.Project project
                ? Plans.definitions(project).get(column)
                : column;
        if (!(origin instanceof Column copied)) {
            return Optional.empty();
        }
        return Lists.find(plan.inputs(), input -> input.columns().contains(copied))
                .flatMap(input -> rowIdOf(input, copied));
    }

    /** The columns, and all in the plan that are computed from them. */
    public static Set<Column> derivedFrom(Plan plan, Collection<Column> columns) {
        Set<Column> derived = new HashSet<>(columns);
        for (Plan operator : Plans.operators(plan)) {
            for (Assignment assignment : assignments(operator)) {
                if (Exprs.reads(assignment.value(), derived)) {
                    derived.add(assignment.column());
                }
            }
        }
        return derived;
    }

    /** What an operator computes each of its new columns from. A union's column has one for each input. */
    public static List<Assignment> assignments(Plan operator) {
        if (operator instanceof Plan.Project project) {
            return project.assignments();
        } else if (operator instanceof Plan.Aggregate aggregate) {
            return aggregate.calls();
        } else if (operator instanceof Plan.Window window) {
            return window.calls();
        } else if (operator instanceof Plan.UnionAll union) {
            return Lists.flatMap(union.inputs(), input -> Lists.zip(union.columns(), input.columns(), Assignment::new));
        }
        return List.of();
    }
}
