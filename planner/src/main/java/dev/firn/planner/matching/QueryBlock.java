package dev.firn.planner.matching;

import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projections over one table, with at most one aggregation, written in terms of the table's fields alone.
 * Two blocks that compute the same thing then have equal expressions, whatever their column ids and aliases.
 *
 * @param keys none without an aggregation
 * @param outputs what each column of the plan computes; after an aggregation, from keys and {@link Expr.Aggregate}s
 */
record QueryBlock(
        Source.Table table, List<Expr> filters, @Nullable List<Expr> keys, Map<Column, Expr> outputs) {

    /** Inlining a chain of aliases that each use the last twice would otherwise grow exponentially. */
    private static final int MOST_NODES = 4000;

    static Optional<QueryBlock> of(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scanned(scan);
        }
        return plan instanceof Plan.Unary unary
                ? of(unary.input()).filter(block -> block.canInline(unary)).flatMap(block -> block.under(unary))
                : Optional.empty();
    }

    private static Optional<QueryBlock> scanned(Plan.Scan scan) {
        if (!(scan.source() instanceof Source.Table table)
                || table.asOf() != null
                || scan.fields().stream().anyMatch(field -> field < 0)) {
            return Optional.empty();
        }
        List<Expr> fields =
                Lists.zip(scan.fields(), scan.columns(), (id, column) -> new Column(-id, "", column.type()));
        return Optional.of(new QueryBlock(table, List.of(), null, Lists.pair(scan.columns(), fields)));
    }

    private Optional<QueryBlock> under(Plan.Unary operator) {
        if (operator instanceof Plan.Project project) {
            return Optional.of(new QueryBlock(table, filters, keys, inlined(project.assignments())));
        } else if (keys != null) {
            return Optional.empty();
        } else if (operator instanceof Plan.Filter filter) {
            return Optional.of(new QueryBlock(
                    table, Lists.union(filters, Logic.conjuncts(inlined(filter.condition()))), null, outputs));
        } else if (operator instanceof Plan.Aggregate aggregate) {
            return Optional.of(new QueryBlock(
                    table,
                    filters,
                    Lists.map(aggregate.keys(), this::inlined),
                    inlined(Lists.concat(Lists.map(aggregate.keys(), Assignment::keep), aggregate.calls()))));
        }
        return Optional.empty();
    }

    private boolean canInline(Plan operator) {
        for (Expr expr : Plans.expressions(operator)) {
            long size = 0;
            for (Expr node : Exprs.nodes(expr)) {
                Expr inlined = node instanceof Column column ? outputs.get(column) : Expr.TRUE;
                if (inlined == null || !isRepeatable(node)) {
                    return false;
                }
                size += Exprs.nodes(inlined).size();
                if (size > MOST_NODES) {
                    return false;
                }
            }
        }
        return true;
    }

    /** A sum of floats depends on the order of its terms, so a stored one could differ in its last digits. */
    private static boolean isRepeatable(Expr node) {
        return !(node instanceof Expr.Subquery
                || (node instanceof Expr.Call call && call.operation().isVolatile())
                || (node instanceof Expr.Aggregate aggregate
                        && aggregate.function().ordering() != Aggregation.Ordering.IRRELEVANT));
    }

    private Expr inlined(Expr expr) {
        return Exprs.substitute(expr, outputs);
    }

    private Map<Column, Expr> inlined(List<Assignment> assignments) {
        return Lists.pair(
                Lists.map(assignments, Assignment::column),
                Lists.map(assignments, assignment -> inlined(assignment.value())));
    }
}
