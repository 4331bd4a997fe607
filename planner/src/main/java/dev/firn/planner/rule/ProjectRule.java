package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** change(project(X)) = project(change(X)). The input's key is carried along, in an output column if one copies it. */
public final class ProjectRule extends UnaryRule {
    private final List<Assignment> assignments;

    private ProjectRule(Rule input, List<Assignment> assignments, List<Column> key) {
        super(input, Lists.map(assignments, Assignment::column), key);
        this.assignments = assignments;
    }

    public static Rule of(Rule input, List<Assignment> outputs) {
        List<Assignment> key = Lists.map(
                input.key(),
                column -> Lists.find(outputs, output -> output.value().equals(column))
                        // Copied, so that the two sides of a self join do not have the same key column.
                        .orElseGet(() -> Assignment.fresh(column.name(), column)));
        return new ProjectRule(input, Lists.union(outputs, key), Lists.map(key, Assignment::column));
    }

    /** The input's columns, then these. */
    public static Rule extending(Rule input, List<Assignment> added) {
        return added.isEmpty() ? input : of(input, Lists.concat(Lists.map(input.columns(), Assignment::keep), added));
    }

    @Override
    Plan over(Plan rows) {
        return new Plan.Project(rows, assignments);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.change(input)
                .map(change -> change.map(
                        rows -> new Plan.Project(rows, Lists.plus(assignments, Assignment.keep(change.weight())))));
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return over(input.rows(refresh, end, restriction.through(definitions()).within(input.columns())));
    }

    private Map<Column, Expr> definitions() {
        return Plans.definitions(new Plan.Project(Plan.Values.ONE_ROW, assignments));
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        return over(input.seek(refresh, end, lookup.through(definitions())));
    }

    @Override
    public Description describe() {
        return new Description("Project", "Applied to the change", "");
    }
}
