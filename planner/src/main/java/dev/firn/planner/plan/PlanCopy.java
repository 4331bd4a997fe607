package dev.firn.planner.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A copy of a plan with new column ids. References to the columns of outer queries stay as they are. */
public final class PlanCopy {
    private final Map<Column, Column> copies = new HashMap<>();
    private final Plan plan;

    public PlanCopy(Plan original) {
        for (Plan operator : Plans.operators(original)) {
            operator.columns().forEach(column -> copies.computeIfAbsent(column, Column::copy));
        }
        plan = Plans.rewrite(Plans.rewriteExpressions(original, this::renamed), this::redefined);
    }

    /** Functions may repeat an argument. Where that is a subquery, each repeat gets its own columns. */
    public static Plan withDistinctSubqueries(Plan plan) {
        Set<Column> seen = new HashSet<>();
        return Plans.rewriteExpressions(plan, node -> {
            if (node instanceof Expr.Subquery subquery
                    && !seen.add(subquery.query().columns().get(0))) {
                PlanCopy copy = new PlanCopy(subquery.query());
                return new Expr.Subquery(subquery.kind(), copy.plan, copy.of(subquery.test()));
            }
            return node;
        });
    }

    public Plan plan() {
        return plan;
    }

    public Column of(Column column) {
        return copies.getOrDefault(column, column);
    }

    /** An expression over the original, as one over the copy. */
    public Expr of(Expr expr) {
        return Exprs.rewrite(
                expr,
                node -> node instanceof Expr.Subquery sub
                        ? new Expr.Subquery(
                                sub.kind(), Plans.rewriteExpressions(sub.query(), this::renamed), sub.test())
                        : renamed(node));
    }

    private Expr renamed(Expr node) {
        return node instanceof Column column ? of(column) : node;
    }

    private List<Column> of(List<Column> columns) {
        return Lists.map(columns, this::of);
    }

    private List<Assignment> assignments(List<Assignment> assignments) {
        return Lists.map(assignments, assignment -> new Assignment(of(assignment.column()), assignment.value()));
    }

    private Plan redefined(Plan operator) {
        if (operator instanceof Plan.Scan scan) {
            return new Plan.Scan(scan.source(), of(scan.columns()), scan.fields());
        }
        if (operator instanceof Plan.Values values) {
            return new Plan.Values(of(values.columns()), values.rows());
        }
        if (operator instanceof Plan.Series series) {
            return new Plan.Series(of(series.ordinal()), series.rows());
        }
        if (operator instanceof Plan.Project project) {
            return new Plan.Project(project.input(), assignments(project.assignments()));
        }
        if (operator instanceof Plan.Aggregate aggregate) {
            return new Plan.Aggregate(aggregate.input(), of(aggregate.keys()), assignments(aggregate.calls()));
        }
        if (operator instanceof Plan.Window window) {
            return new Plan.Window(window.input(), assignments(window.calls()));
        }
        if (operator instanceof Plan.UnionAll union) {
            return new Plan.UnionAll(union.inputs(), of(union.columns()));
        }
        if (operator instanceof Plan.Unnest unnest) {
            return new Plan.Unnest(
                    unnest.input(), unnest.elements(), unnest.outer(), of(unnest.ordinal()), of(unnest.members()));
        }
        if (operator instanceof Plan.Recursive loop) {
            return new Plan.Recursive(loop.id(), loop.anchor(), loop.step(), of(loop.columns()));
        }
        return operator;
    }
}
