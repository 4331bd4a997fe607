package dev.firn.planner.delta;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Which columns of a query two runs at one data timestamp may disagree on. */
final class Volatility {
    private final Set<Column> unsteady = new HashSet<>();
    private boolean rowsUnsteady;

    Volatility(Plan query) {
        Plans.operators(query).forEach(this::visit);
    }

    private void visit(Plan operator) {
        List<Assignment> defined = operator instanceof Plan.Project project
                ? project.assignments()
                : operator instanceof Plan.Window window
                        ? window.calls()
                        : operator instanceof Plan.Aggregate aggregate ? aggregate.calls() : List.of();
        defined.stream()
                .filter(assignment -> varies(assignment.value(), true))
                .forEach(assignment -> unsteady.add(assignment.column()));
        if (operator instanceof Plan.Values values) {
            values.rows().forEach(row -> byPlace(values.columns(), row));
        } else if (operator instanceof Plan.UnionAll || operator instanceof Plan.Recursive) {
            operator.inputs().forEach(input -> byPlace(operator.columns(), input.columns()));
        } else if (operator instanceof Plan.Aggregate aggregate) {
            // One stamp is shared by all rows, so grouping by it splits nothing.
            rowsUnsteady |= aggregate.keys().stream()
                    .anyMatch(key -> unsteady.contains(key) && !key.type().holdsTimestamp());
        } else if (defined.isEmpty()) {
            rowsUnsteady |= Plans.expressions(operator).stream().anyMatch(expr -> varies(expr, false));
        }
    }

    private void byPlace(List<Column> columns, List<? extends Expr> values) {
        IntStream.range(0, columns.size())
                .filter(i -> varies(values.get(i), true))
                .forEach(i -> unsteady.add(columns.get(i)));
    }

    private boolean varies(Expr expr, boolean asValue) {
        return Exprs.isVolatile(expr)
                || (asValue && ClockUse.readsInstant(expr))
                || Exprs.contains(
                        expr,
                        node -> node instanceof Expr.Subquery subquery
                                ? !Collections.disjoint(subquery.query().columns(), unsteady)
                                : unsteady.contains(node));
    }

    /** The columns that can be compared; none if even which rows there are is left to chance. */
    Optional<List<Column>> steady(List<Column> columns) {
        return rowsUnsteady ? Optional.empty() : Optional.of(Lists.minus(columns, unsteady));
    }
}
