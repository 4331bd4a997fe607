package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import java.util.List;
import java.util.Optional;

/** [NOT] EXISTS and [NOT] IN as filters: a row comes or goes when its count of matches crosses zero. It stores nothing. */
public final class SemiJoinRule implements Rule {
    private final Plan.Join.Kind kind;
    private final Matching matching;

    /** The kind is SEMI or ANTI. */
    public SemiJoinRule(Plan.Join.Kind kind, Rule left, Rule right, Expr condition) {
        this.kind = kind;
        matching = new Matching(left, right, condition);
    }

    @Override
    public List<Rule> inputs() {
        return List.of(matching.kept(), matching.other());
    }

    @Override
    public List<Column> columns() {
        return matching.kept().columns();
    }

    @Override
    public List<Column> key() {
        return matching.kept().key();
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return new Plan.Join(kind, inputs.get(0), inputs.get(1), matching.condition());
    }

    @Override
    public Optional<Change> change(IncrementalRefresh round) {
        return matching.change(round, kind);
    }

    @Override
    public Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction) {
        return matching.rows(round, kind, moment, restriction);
    }

    @Override
    public Description describe() {
        return new Description(
                kind == Plan.Join.Kind.SEMI ? "Semi join" : "Anti join",
                "Tests again the rows that a change can match",
                matching.costlyWhen());
    }
}
