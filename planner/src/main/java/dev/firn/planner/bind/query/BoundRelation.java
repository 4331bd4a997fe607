package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.plan.Plan;
import java.util.List;

/** An item of FROM: its rows, and the names of their columns. */
public record BoundRelation(Plan plan, Scope scope) {
    static final BoundRelation ONE_ROW = new BoundRelation(Plan.Values.ONE_ROW, Scope.EMPTY);

    static BoundRelation of(List<String> table, Plan plan) {
        return new BoundRelation(plan, Scope.of(table, plan.columns()));
    }
}
