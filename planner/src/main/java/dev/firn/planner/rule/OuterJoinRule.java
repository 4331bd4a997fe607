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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A left or full join is the inner join, plus each kept side's unmatched rows padded with NULLs, and so is its change.
 * Each side's change is computed once, which keeps a stack of joins from growing exponentially. It stores nothing.
 */
public final class OuterJoinRule extends Rule {
    private final Plan.Join.Kind kind;
    private final JoinSide left;
    private final JoinSide right;

    private OuterJoinRule(Plan.Join.Kind kind, Rule left, Rule right, Expr condition, List<Column> key) {
        super(List.of(left, right), Lists.concat(left.columns(), right.columns()), key);
        this.kind = kind;
        this.left = new JoinSide(left, right, condition);
        this.right = new JoinSide(right, left, condition);
    }

    /** The kind is LEFT or FULL. */
    public static Rule of(Plan.Join.Kind kind, Rule left, Rule right, Expr condition) {
        // Keys may be all NULL, so only a flag tells an unmatched left row from an unmatched right one.
        List<Assignment> flag =
                kind == Plan.Join.Kind.FULL ? List.of(Assignment.fresh("left present", Expr.TRUE)) : List.of();
        Rule flagged = ProjectRule.extending(left, flag);
        List<Column> key = Lists.concat(Lists.concat(flagged.key(), right.key()), Lists.map(flag, Assignment::column));
        return new OuterJoinRule(kind, flagged, right, condition, key);
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return new Plan.Join(kind, inputs.get(0), inputs.get(1), left.condition());
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        if (kind == Plan.Join.Kind.LEFT
                && refresh.materializedChange(left.other()).isEmpty()) {
            return refresh.materializedChange(left.kept())
                    .map(materialized -> materialized
                            .change()
                            .map(rows -> left.join(refresh, kind, materialized.table(), RefreshEnd.AFTER)));
        }
        List<Change> changes = new ArrayList<>(left.pairs(refresh).stream().toList());
        for (JoinSide side : kind == Plan.Join.Kind.FULL ? List.of(left, right) : List.of(left)) {
            side.change(refresh, Plan.Join.Kind.ANTI)
                    .ifPresent(unmatched -> changes.add(unmatched.map(
                            rows -> Plans.padded(rows, side.other().columns()))));
        }
        return Change.union(columns(), changes);
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        Restriction onLeft = kind == Plan.Join.Kind.LEFT
                ? restriction.within(left.kept().columns())
                : restriction.unpadded(left.kept().columns());
        if (!onLeft.isNone()) {
            return left.rows(refresh, Plan.Join.Kind.LEFT, end, onLeft);
        }
        Restriction onRight = restriction.unpadded(right.kept().columns());
        if (!onRight.isNone()) {
            return right.rows(
                    refresh, kind == Plan.Join.Kind.LEFT ? Plan.Join.Kind.INNER : Plan.Join.Kind.LEFT, end, onRight);
        }
        return over(Lists.map(inputs(), input -> input.rows(refresh, end, Restriction.NONE)));
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        Optional<Plan> found = kind == Plan.Join.Kind.LEFT ? left.seek(refresh, kind, end, lookup) : Optional.empty();
        return found.orElseGet(() -> super.seek(refresh, end, lookup));
    }

    @Override
    public Description describe() {
        return new Description(
                kind == Plan.Join.Kind.LEFT ? "Left join" : "Full join",
                "Joins each side's change with the other, and pads rows whose count of matches crossed zero",
                left.costlyWhen());
    }
}
