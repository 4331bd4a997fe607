package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Drops what no output depends on, so that a change to an unused column is no change at all. */
public final class ColumnPruning {
    private ColumnPruning() {}

    /** A plan with exactly the wanted columns. */
    public static Plan keep(Plan plan, List<Column> wanted) {
        return Plans.select(prune(plan, new HashSet<>(wanted)), wanted);
    }

    /** A plan with at least the wanted columns. */
    private static Plan prune(Plan plan, Set<Column> wanted) {
        if (plan instanceof Plan.Scan scan) {
            List<Column> columns = Lists.filter(scan.columns(), wanted::contains);
            List<Integer> places = Lists.map(columns, scan.columns()::indexOf);
            return new Plan.Scan(scan.source(), columns, Lists.map(places, scan.fields()::get));
        }
        if (plan instanceof Plan.UnionAll union) {
            List<Column> columns = Lists.filter(union.columns(), wanted::contains);
            List<Integer> places = Lists.map(columns, union.columns()::indexOf);
            return new Plan.UnionAll(
                    Lists.map(union.inputs(), input -> keep(input, Lists.map(places, input.columns()::get))), columns);
        }
        if (plan instanceof Plan.Recursive loop) {
            return Recursions.prune(loop, wanted);
        }
        if (plan instanceof Plan.Sort sort && sort.limit() == null && sort.offset() == 0) {
            return prune(sort.input(), wanted);
        }
        Plan trimmed = trim(plan, wanted);
        if (trimmed instanceof Plan.Window window && window.calls().isEmpty()) {
            return prune(window.input(), wanted);
        }
        if (trimmed instanceof Plan.Aggregate && trimmed.columns().isEmpty()) {
            return Plan.Values.ONE_ROW;
        }
        Set<Column> needed = new HashSet<>(Exprs.columns(Plans.expressions(trimmed)));
        if (trimmed instanceof Plan.Aggregate aggregate) {
            needed.addAll(aggregate.keys());
        } else if (!(trimmed instanceof Plan.Project)) {
            needed.addAll(wanted);
        }
        // A lateral right side reads columns of the left.
        trimmed.inputs().forEach(input -> needed.addAll(Plans.outerColumns(input)));
        Plan pruned = Plans.mapInputs(trimmed, input -> prune(input, needed));
        return pruned instanceof Plan.Project project
                        && project.assignments().stream()
                                .allMatch(a -> a.value().equals(a.column()))
                        && project.input().columns().size()
                                == project.assignments().size()
                ? project.input()
                : pruned;
    }

    private static Plan trim(Plan plan, Set<Column> wanted) {
        Predicate<Assignment> used = assignment -> wanted.contains(assignment.column());
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(project.input(), Lists.filter(project.assignments(), used));
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return new Plan.Aggregate(aggregate.input(), aggregate.keys(), Lists.filter(aggregate.calls(), used));
        }
        return plan instanceof Plan.Window window
                ? new Plan.Window(window.input(), Lists.filter(window.calls(), used))
                : plan;
    }
}
