package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import java.util.Optional;

/** change(filter(X)) = filter(change(X)). */
public final class FilterRule extends UnaryRule {
    private final Expr condition;

    public FilterRule(Rule input, Expr condition) {
        super(input instanceof InnerJoinRule join ? join.beneath(condition) : input, input.columns(), input.key());
        this.condition = condition;
    }

    @Override
    Plan over(Plan rows) {
        return new Plan.Filter(rows, condition);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.change(input).map(change -> change.map(this::over));
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return over(input.rows(refresh, end, restriction));
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        return over(input.seek(refresh, end, lookup.where(condition)));
    }

    @Override
    public Description describe() {
        return new Description("Filter", "Applied to the change", "");
    }
}
