package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A filter that reads the clock, which is the data timestamp. Deleted rows are tested at the old time, and inserted
 * rows at the new. An unchanged row enters or leaves only if its compared value lies between the two times, so only
 * that range is read.
 */
public final class ClockFilterRule extends UnaryRule {
    private final Expr condition;
    private final List<Expr> readings;

    public ClockFilterRule(Rule input, Expr condition) {
        super(input, input.columns(), input.key());
        this.condition = condition;
        readings = ClockReadings.readings(condition);
    }

    @Override
    Plan over(Plan rows) {
        return new Plan.Filter(rows, condition);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        List<Expr> both = Lists.concat(
                Lists.map(readings, r -> Exprs.at(r, refresh.clock(RefreshEnd.BEFORE))),
                Lists.map(readings, r -> Exprs.at(r, refresh.clock(RefreshEnd.AFTER))));
        List<Expr.Literal> values = ClockReadings.evaluate(refresh.steps(), both);
        Map<Expr, Expr.Literal> then = Lists.pair(readings, values.subList(0, readings.size()));
        Map<Expr, Expr.Literal> now = Lists.pair(readings, values.subList(readings.size(), values.size()));
        Expr before = holds(Exprs.at(condition, refresh.clock(RefreshEnd.BEFORE)));
        Expr after = holds(Exprs.at(condition, refresh.clock(RefreshEnd.AFTER)));
        Optional<Change> own = refresh.materializedChange(input).map(IncrementalRefresh.MaterializedChange::change);
        List<Change> changes = new ArrayList<>();
        own.ifPresent(change ->
                changes.add(change.map(rows -> new Plan.Filter(rows, Logic.CASE.of(change.came(), after, before)))));
        if (!then.equals(now)) {
            Restriction passed = ClockReadings.passed(refresh.steps(), condition, then, now);
            Plan crossing =
                    new Plan.Filter(input.rows(refresh, RefreshEnd.AFTER, passed), Logic.NOT_EQUAL.of(before, after));
            Plan unchanged = own.map(change -> KeyJoins.anti(crossing, change.added(), key()))
                    .orElse(crossing);
            Assignment weight =
                    Assignment.fresh("weight", Logic.CASE.of(after, Expr.Literal.count(1), Expr.Literal.count(-1)));
            refresh.materialize(new Change(
                            Plans.extend(Plans.select(unchanged, columns()), List.of(weight)), weight.column(), false))
                    .ifPresent(materialized -> changes.add(materialized.change()));
        }
        return Change.union(columns(), changes);
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return new Plan.Filter(input.rows(refresh, end, restriction), Exprs.at(condition, refresh.clock(end)));
    }

    private static Expr holds(Expr condition) {
        return Logic.COALESCE.of(condition, Expr.FALSE);
    }

    @Override
    public Description describe() {
        return ClockReadings.compared(condition).isPresent()
                ? new Description(
                        "Filter on the clock",
                        "Applied to the change, and to the range that time passed over",
                        "The compared column is not stored in order")
                : new Description(
                        "Filter on the clock",
                        "Tests every row when the clock's reading changes",
                        "Always: compare a column with an expression of the clock alone, and only a range is read");
    }
}
