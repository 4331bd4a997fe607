package dev.firn.planner.change;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;

/** Joins of two plans that have the same key columns, with NULLs equal. */
public final class KeyJoins {
    private KeyJoins() {}

    public static Plan semi(Plan rows, Plan others, List<Column> key) {
        return join(Plan.Join.Kind.SEMI, rows, others, key, List.of());
    }

    public static Plan anti(Plan rows, Plan others, List<Column> key) {
        return join(Plan.Join.Kind.ANTI, rows, others, key, List.of());
    }

    /** The left columns, then the assignments, which read the right. */
    public static Plan join(Plan.Join.Kind kind, Plan left, Plan right, List<Column> key, List<Assignment> taken) {
        List<Assignment> copies = Lists.map(key, column -> Assignment.fresh(column.name(), column));
        Expr same = Logic.all(Lists.map(copies, copy -> Logic.SAME.of(copy.value(), copy.column())));
        return new Plan.Join(kind, left, new Plan.Project(right, Lists.concat(copies, taken)), same);
    }

    /** The rows of all the plans, which each have at least these columns. */
    public static Plan union(List<Column> columns, List<Plan> plans) {
        List<Plan> branches = Lists.map(plans, plan -> Plans.select(plan, columns));
        return branches.size() == 1 ? branches.get(0) : new Plan.UnionAll(branches, columns);
    }
}
