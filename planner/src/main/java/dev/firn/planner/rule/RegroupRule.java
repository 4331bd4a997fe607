package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;
import java.util.Optional;

/**
 * Aggregates that cannot take a row back. The touched groups are computed again from the input, and the change is their
 * difference from what is stored.
 */
public final class RegroupRule extends StatefulRule {
    private final Plan.Unary operator;

    private RegroupRule(Rule input, Plan.Unary operator, List<Column> key, HiddenTable table) {
        super(input, table.columns(), key, table);
        this.operator = operator;
    }

    public static Rule aggregate(int part, Rule input, Plan.Aggregate aggregate) {
        Plan.Unary ordered = (Plan.Unary)
                Plans.map(aggregate, plan -> plan, call -> TieBreakers.add((Expr.Aggregate) call, input.key()));
        return new RegroupRule(
                input, ordered, aggregate.keys(), new HiddenTable(part, aggregate.columns(), aggregate.keys()));
    }

    @Override
    Plan over(Plan rows) {
        return Plans.mapInputs(operator, old -> rows);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.materializedChange(input).flatMap(materialized -> {
            Restriction touched = groupsOf(refresh, materialized.table());
            return table.replace(
                    refresh, table.touched(refresh, touched), over(touched.rowsOf(input, refresh, RefreshEnd.AFTER)));
        });
    }

    @Override
    public Description describe() {
        List<String> functions = Lists.map(
                Plans.expressions(operator),
                call -> ((Expr.Aggregate) call).function().name());
        return new Description(
                "Aggregate " + String.join(", ", Lists.distinct(functions)) + groupNames(),
                "Recomputes each touched group",
                table.groups().isEmpty()
                        ? "There is one group, so every change reads the whole input"
                        : "A touched group is large");
    }
}
