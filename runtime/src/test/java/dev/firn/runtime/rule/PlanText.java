package dev.firn.runtime.rule;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Plans as indented trees, for people to review. A projection shows only what it computes. Columns that share a name are
 * numbered in order of appearance, so the text does not depend on their ids.
 */
final class PlanText {
    private final StringBuilder text = new StringBuilder();
    private final Map<String, List<Column>> columnsByName = new HashMap<>();

    void add(String title, Plan plan) {
        text.append(title).append(":\n");
        add(plan, 1);
    }

    private void add(Plan plan, int depth) {
        String line = operator(plan);
        if (!line.isEmpty()) {
            text.append("  ".repeat(depth)).append(line).append('\n');
        }
        plan.inputs().forEach(input -> add(input, line.isEmpty() ? depth : depth + 1));
    }

    private String operator(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return "Scan " + ((Source.Scratch) scan.source()).relation() + " " + list(scan.columns());
        } else if (plan instanceof Plan.Values values) {
            return "Values " + list(values.columns()) + " " + Lists.map(values.rows(), this::list);
        } else if (plan instanceof Plan.Series series) {
            return "Series " + list(series.columns()) + " of " + series.rows();
        } else if (plan instanceof Plan.Filter filter) {
            return "Filter " + expression(filter.condition());
        } else if (plan instanceof Plan.Project project) {
            List<Assignment> computed =
                    Lists.filter(project.assignments(), each -> !each.value().equals(each.column()));
            return computed.isEmpty() ? "" : "Project" + assignments(computed);
        } else if (plan instanceof Plan.Join join) {
            return "Join " + join.kind() + " on " + expression(join.condition());
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return "Aggregate by " + list(aggregate.keys()) + assignments(aggregate.calls());
        } else if (plan instanceof Plan.Window window) {
            return "Window" + assignments(window.calls());
        } else if (plan instanceof Plan.Sort sort) {
            return "Sort" + order(sort.order()) + " offset " + sort.offset() + " limit " + sort.limit();
        } else if (plan instanceof Plan.Unnest unnest) {
            return (unnest.outer() ? "Outer unnest " : "Unnest ") + expression(unnest.elements()) + " as "
                    + list(Lists.plus(unnest.members(), unnest.ordinal()));
        }
        return "Union all " + list(((Plan.UnionAll) plan).columns());
    }

    private String assignments(List<Assignment> assignments) {
        return String.join(
                ",",
                Lists.map(assignments, each -> " " + expression(each.column()) + " := " + expression(each.value())));
    }

    private String list(List<? extends Expr> expressions) {
        return "(" + String.join(", ", Lists.map(expressions, this::expression)) + ")";
    }

    private String order(List<SortKey> keys) {
        List<String> terms = Lists.map(
                keys,
                key -> expression(key.value())
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() ? " NULLS FIRST" : ""));
        return terms.isEmpty() ? "" : " order by " + String.join(", ", terms);
    }

    private String expression(Expr expr) {
        if (expr instanceof Column column) {
            return name(column);
        } else if (expr instanceof Expr.Literal literal) {
            return literal.value() instanceof String string ? "'" + string + "'" : String.valueOf(literal.value());
        } else if (expr instanceof Expr.Aggregate call) {
            return call.function().name()
                    + (call.distinct() ? " DISTINCT" : "")
                    + list(call.args())
                    + order(call.order());
        } else if (expr instanceof Expr.Windowed window) {
            return expression(window.call()) + " over " + list(window.partition()) + order(window.order());
        } else if (expr instanceof Expr.Call call) {
            return call.operation() instanceof Logic logic
                            && (logic.isComparison()
                                    || List.of(Logic.AND, Logic.OR, Logic.SAME).contains(logic))
                    ? "(" + String.join(" " + logic.symbol() + " ", Lists.map(call.args(), this::expression)) + ")"
                    : call.operation().name() + list(call.args());
        }
        throw new AssertionError("A step still holds a subquery or the clock: " + expr);
    }

    private String name(Column column) {
        String name = column.name().toLowerCase(Locale.ROOT).replace(' ', '_');
        List<Column> namesakes = columnsByName.computeIfAbsent(name, key -> new ArrayList<>());
        if (!namesakes.contains(column)) {
            namesakes.add(column);
        }
        return namesakes.indexOf(column) == 0 ? name : name + "#" + (namesakes.indexOf(column) + 1);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
