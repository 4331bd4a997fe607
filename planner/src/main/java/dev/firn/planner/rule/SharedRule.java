package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Plan;
import java.util.Optional;

/** An input that several rules read: its change is computed into a table once. */
public final class SharedRule extends UnaryRule {
    public SharedRule(Rule input) {
        super(input, input.columns(), input.key());
    }

    @Override
    Plan over(Plan rows) {
        return rows;
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.materializedChange(input).map(IncrementalRefresh.MaterializedChange::change);
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return input.rows(refresh, end, restriction);
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        return input.seek(refresh, end, lookup);
    }

    @Override
    public Description describe() {
        return new Description("Shared input", "Computed once for all its readers", "");
    }
}
