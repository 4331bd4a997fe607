package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import java.util.List;
import java.util.Optional;

/** [NOT] EXISTS and [NOT] IN as filters: a row comes or goes when its count of matches crosses zero. It stores nothing. */
public final class SemiJoinRule extends Rule {
    private final Plan.Join.Kind kind;
    private final JoinSide side;

    /** The kind is SEMI or ANTI. */
    public SemiJoinRule(Plan.Join.Kind kind, Rule left, Rule right, Expr condition) {
        super(List.of(left, right), left.columns(), left.key());
        this.kind = kind;
        side = new JoinSide(left, right, condition);
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return new Plan.Join(kind, inputs.get(0), inputs.get(1), side.condition());
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return side.change(refresh, kind);
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return side.rows(refresh, kind, end, restriction);
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        return side.seek(refresh, kind, end, lookup).orElseGet(() -> super.seek(refresh, end, lookup));
    }

    @Override
    public Description describe() {
        return new Description(
                kind == Plan.Join.Kind.SEMI ? "Semi join" : "Anti join",
                "Tests again the rows that a change can match",
                side.costlyWhen());
    }
}
