package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.Optional;

/** FLATTEN works row by row, so it is applied to the change. An element's place extends the key. */
public final class UnnestRule extends UnaryRule {
    private final Plan.Unnest unnest;

    public UnnestRule(Rule input, Plan.Unnest unnest) {
        super(
                input,
                Lists.concat(Lists.plus(input.columns(), unnest.ordinal()), unnest.members()),
                Lists.plus(input.key(), unnest.ordinal()));
        this.unnest = unnest;
    }

    @Override
    Plan over(Plan rows) {
        return Plans.mapInputs(unnest, old -> rows);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.change(input).map(change -> change.map(this::over));
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return over(input.rows(refresh, end, restriction.within(input.columns())));
    }

    @Override
    public Description describe() {
        return new Description("Flatten", "Applied to the change", "");
    }
}
