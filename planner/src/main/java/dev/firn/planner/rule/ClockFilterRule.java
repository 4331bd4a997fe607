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
 * A filter that reads the clock, which is the data timestamp. Rows that left are tested at the old time and rows that
 * came at the new. Other rows come or go only if a compared value lies between the two readings, so only that range is read.
 */
public final class ClockFilterRule extends UnaryRule {
    private final Expr condition;
    private final List<Expr> readings;

    public ClockFilterRule(Rule input, Expr condition) {
        super(input, input.columns(), input.key());
        this.condition = condition;
        readings = Clocks.readings(condition);
    }

    @Override
    Plan over(Plan rows) {
        return new Plan.Filter(rows, condition);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh round) {
        List<Expr> both = Lists.concat(
                Lists.map(readings, r -> at(r, round, RefreshEnd.BEFORE)),
                Lists.map(readings, r -> at(r, round, RefreshEnd.AFTER)));
        List<Expr.Literal> values = Clocks.evaluate(round.steps(), both);
        Map<Expr, Expr.Literal> then = Lists.pair(readings, values.subList(0, readings.size()));
        Map<Expr, Expr.Literal> now = Lists.pair(readings, values.subList(readings.size(), values.size()));
        Expr before = holds(at(condition, round, RefreshEnd.BEFORE));
        Expr after = holds(at(condition, round, RefreshEnd.AFTER));
        Optional<Change> own = round.settled(input).map(IncrementalRefresh.Settled::change);
        List<Change> changes = new ArrayList<>();
        own.ifPresent(change ->
                changes.add(change.map(rows -> new Plan.Filter(rows, Logic.CASE.of(change.came(), after, before)))));
        if (!then.equals(now)) {
            Restriction passed = Clocks.passed(round.steps(), condition, then, now);
            Plan crossing =
                    new Plan.Filter(input.rows(round, RefreshEnd.AFTER, passed), Logic.NOT_EQUAL.of(before, after));
            Plan steady = own.map(change -> KeyJoins.anti(crossing, change.added(), key()))
                    .orElse(crossing);
            Assignment weight =
                    Assignment.fresh("weight", Logic.CASE.of(after, Expr.Literal.count(1), Expr.Literal.count(-1)));
            round.settle(new Change(
                            Plans.extend(Plans.select(steady, columns()), List.of(weight)), weight.column(), false))
                    .ifPresent(settled -> changes.add(settled.change()));
        }
        return Change.union(columns(), changes);
    }

    @Override
    public Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction) {
        return new Plan.Filter(input.rows(round, moment, restriction), at(condition, round, moment));
    }

    private static Expr at(Expr expr, IncrementalRefresh round, RefreshEnd moment) {
        return Exprs.rewrite(
                expr, node -> node instanceof Expr.Now ? new Expr.Literal(round.clock(moment), node.type()) : node);
    }

    private static Expr holds(Expr condition) {
        return Logic.COALESCE.of(condition, Expr.FALSE);
    }

    @Override
    public Description describe() {
        return Clocks.compared(condition).isPresent()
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
