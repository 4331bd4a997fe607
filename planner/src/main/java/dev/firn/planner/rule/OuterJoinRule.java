package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A left or full join is the inner join, plus each kept side's unmatched rows padded with NULLs, and so is its change.
 * Each side's change is computed once, which keeps a stack of joins from growing exponentially. It stores nothing.
 */
public final class OuterJoinRule implements Rule {
    private final Plan.Join.Kind kind;
    private final Matching left;
    private final Matching right;
    private final List<Column> key;

    /** The kind is LEFT or FULL. */
    public OuterJoinRule(Plan.Join.Kind kind, Rule leftInput, Rule rightInput, Expr condition) {
        this.kind = kind;
        // Keys may be all NULL, so only a flag tells an unmatched left row from an unmatched right one.
        List<Assignment> flag =
                kind == Plan.Join.Kind.FULL ? List.of(Assignment.fresh("left present", Expr.TRUE)) : List.of();
        Rule flagged = ProjectRule.extending(leftInput, flag);
        left = new Matching(flagged, rightInput, condition);
        right = new Matching(rightInput, flagged, condition);
        key = Lists.concat(Lists.concat(flagged.key(), rightInput.key()), Lists.map(flag, Assignment::column));
    }

    @Override
    public List<Rule> inputs() {
        return List.of(left.kept(), left.other());
    }

    @Override
    public List<Column> columns() {
        return Lists.concat(left.kept().columns(), left.other().columns());
    }

    @Override
    public List<Column> key() {
        return key;
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return new Plan.Join(kind, inputs.get(0), inputs.get(1), left.condition());
    }

    @Override
    public Optional<Change> change(IncrementalRefresh round) {
        if (kind == Plan.Join.Kind.LEFT && round.settled(left.other()).isEmpty()) {
            return round.settled(left.kept())
                    .map(settled ->
                            settled.change().map(rows -> left.join(round, kind, settled.table(), RefreshEnd.AFTER)));
        }
        List<Change> changes = new ArrayList<>(left.pairs(round).stream().toList());
        for (Matching side : kind == Plan.Join.Kind.FULL ? List.of(left, right) : List.of(left)) {
            List<Assignment> padding = Lists.map(
                    side.other().columns(), column -> new Assignment(column, Expr.Literal.nullOf(column.type())));
            side.change(round, Plan.Join.Kind.ANTI)
                    .ifPresent(unmatched -> changes.add(unmatched.map(rows -> Plans.extend(rows, padding))));
        }
        return Change.union(columns(), changes);
    }

    @Override
    public Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction) {
        Restriction onLeft = kind == Plan.Join.Kind.LEFT
                ? restriction.within(left.kept().columns())
                : restriction.unpadded(left.kept().columns());
        if (!onLeft.isNone()) {
            return left.rows(round, Plan.Join.Kind.LEFT, moment, onLeft);
        }
        Restriction onRight = restriction.unpadded(right.kept().columns());
        if (!onRight.isNone()) {
            return right.rows(
                    round, kind == Plan.Join.Kind.LEFT ? Plan.Join.Kind.INNER : Plan.Join.Kind.LEFT, moment, onRight);
        }
        return over(Lists.map(inputs(), input -> input.rows(round, moment, Restriction.NONE)));
    }

    @Override
    public Description describe() {
        return new Description(
                kind == Plan.Join.Kind.LEFT ? "Left join" : "Full join",
                "Joins each side's change with the other, and pads rows whose count of matches crossed zero",
                left.costlyWhen());
    }
}
