package dev.firn.planner.delta;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lineage;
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
    private final Set<Column> varying = new HashSet<>();
    private final boolean instantKnown;
    private boolean rowsVary;

    /** The clock varies unless it is known at which instant the stored rows were computed. */
    Volatility(Plan query, boolean instantKnown) {
        this.instantKnown = instantKnown;
        Plans.operators(query).forEach(this::visit);
    }

    private void visit(Plan operator) {
        List<Assignment> defined = Lineage.assignments(operator);
        defined.stream()
                .filter(assignment -> varies(assignment.value(), true))
                .forEach(assignment -> varying.add(assignment.column()));
        if (operator instanceof Plan.Values values) {
            values.rows().forEach(row -> byPlace(values.columns(), row));
        } else if (operator instanceof Plan.Recursive) {
            operator.inputs().forEach(input -> byPlace(operator.columns(), input.columns()));
        } else if (operator instanceof Plan.Aggregate aggregate) {
            // CURRENT_TIMESTAMP is the same in all rows, so grouping by it gives the same groups in every run.
            rowsVary |= aggregate.keys().stream()
                    .anyMatch(key -> varying.contains(key)
                            && (instantKnown || !key.type().holdsTimestamp()));
        } else if (defined.isEmpty()) {
            rowsVary |= Plans.expressions(operator).stream().anyMatch(expr -> varies(expr, false));
        }
    }

    private void byPlace(List<Column> columns, List<? extends Expr> values) {
        IntStream.range(0, columns.size())
                .filter(i -> varies(values.get(i), true))
                .forEach(i -> varying.add(columns.get(i)));
    }

    private boolean varies(Expr expr, boolean asValue) {
        return Exprs.isVolatile(expr)
                || (asValue && !instantKnown && ClockUse.readsInstant(expr))
                || Exprs.contains(
                        expr,
                        node -> node instanceof Expr.Subquery subquery
                                ? !Collections.disjoint(subquery.query().columns(), varying)
                                : varying.contains(node));
    }

    /** The columns that are the same in every run. Empty if even the set of rows can differ. */
    Optional<List<Column>> steady(List<Column> columns) {
        return rowsVary ? Optional.empty() : Optional.of(Lists.minus(columns, varying));
    }
}
