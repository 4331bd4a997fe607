package dev.firn.planner.delta;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.rewrite.Partitions;
import dev.firn.planner.rewrite.Recursions;
import dev.firn.planner.rule.ClockFilterRule;
import dev.firn.planner.rule.ConstantRule;
import dev.firn.planner.rule.FilterRule;
import dev.firn.planner.rule.InnerJoinRule;
import dev.firn.planner.rule.OuterJoinRule;
import dev.firn.planner.rule.PreviousRoundRule;
import dev.firn.planner.rule.ProjectRule;
import dev.firn.planner.rule.RecursionRule;
import dev.firn.planner.rule.Rounds;
import dev.firn.planner.rule.ScanRule;
import dev.firn.planner.rule.SemiJoinRule;
import dev.firn.planner.rule.StatelessGroupRule;
import dev.firn.planner.rule.UnionRule;
import dev.firn.planner.rule.UnnestRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses a rule for each operator of a normalized plan. */
final class RuleBuilder {

    private final boolean accumulate;
    private final WindowRules windows;
    /** The recursions whose steps are being built, by their ids. */
    private final Map<Long, PreviousRoundRule> recursions = new HashMap<>();

    private int parts;

    private RuleBuilder(boolean accumulate) {
        this.accumulate = accumulate;
        windows = new WindowRules(this::build, accumulate, () -> ++parts);
    }

    static Rule incremental(Plan plan) {
        return new RuleBuilder(true).build(plan);
    }

    /** Rules with the same keys, tie-breakers and rounding but no accumulators, for recomputing without state. */
    static Rule plain(Plan plan) {
        return new RuleBuilder(false).build(plan);
    }

    private Rule build(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan.source() instanceof Source.PreviousRound round
                    ? requireNonNull(recursions.get(round.recursion())).read(scan)
                    : new ScanRule(scan.with(Plan.Scan.ROW_ID, "row id"));
        }
        if (plan instanceof Plan.Recursive loop) {
            return recursion(loop);
        }
        if (plan instanceof Plan.Values values) {
            return ConstantRule.of(values);
        }
        if (plan instanceof Plan.Series series) {
            return new ConstantRule(series, series.columns());
        }
        if (plan instanceof Plan.UnionAll union) {
            return UnionRule.of(
                    Lists.map(union.inputs(), this::build), Lists.map(union.inputs(), Plan::columns), union.columns());
        }
        return plan instanceof Plan.Join join ? join(join) : unary((Plan.Unary) plan);
    }

    private Rule recursion(Plan.Recursive loop) {
        Rule anchor = build(Plans.rename(loop.anchor(), loop.columns()));
        Rounds rounds = Rounds.of(loop.columns(), Recursions.steering(loop));
        PreviousRoundRule previous = new PreviousRoundRule(++parts, rounds, Recursions.joinKeys(loop));
        recursions.put(loop.id(), previous);
        Rule step = build(new Plan.Project(
                Recursions.carrying(loop, rounds.carried()),
                Lists.concat(
                        Lists.zip(loop.columns(), loop.step().columns(), Assignment::new),
                        Lists.map(rounds.carried(), Assignment::keep))));
        recursions.remove(loop.id());
        return new RecursionRule(anchor, step, previous);
    }

    /** An operator above a previous round runs for each round of a refresh, so it can keep no state. */
    private boolean readsRound(Plan plan) {
        return recursions.keySet().stream().anyMatch(id -> Recursions.readsRound(plan, id));
    }

    private Rule unary(Plan.Unary plan) {
        if (plan instanceof Plan.Filter filter) {
            Optional<Rule> leaders = readsRound(filter) ? Optional.empty() : windows.leaders(filter);
            return filter(leaders.orElseGet(() -> build(filter.input())), Logic.conjuncts(filter.condition()));
        }
        if (plan instanceof Plan.Sort sort) {
            return build(Partitions.within(sort, sort.input(), List.of()));
        }
        Rule input = build(plan.input());
        if (plan instanceof Plan.Project project) {
            return ProjectRule.of(input, project.assignments());
        }
        if (!(plan instanceof Plan.Unnest) && readsRound(plan)) {
            return StatelessGroupRule.of(input, plan);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return AggregateRules.of(input, aggregate, accumulate, () -> ++parts);
        }
        return plan instanceof Plan.Window window
                ? windows.window(input, window.calls())
                : new UnnestRule(input, (Plan.Unnest) plan);
    }

    private static Rule filter(Rule input, List<Expr> terms) {
        List<Expr> timed = Lists.filter(terms, Exprs::readsClock);
        Rule filtered =
                timed.size() == terms.size() ? input : new FilterRule(input, Logic.all(Lists.minus(terms, timed)));
        return timed.isEmpty() ? filtered : new ClockFilterRule(filtered, Logic.all(timed));
    }

    private Rule join(Plan.Join join) {
        if (join.kind() == Plan.Join.Kind.INNER) {
            List<Rule> inputs = new ArrayList<>();
            List<Expr> terms = new ArrayList<>();
            gather(join, inputs, terms);
            List<Expr> timed = Lists.filter(terms, Exprs::readsClock);
            return filter(new InnerJoinRule(inputs, Lists.minus(terms, timed)), timed);
        }
        Rule left = build(join.left());
        Rule right = build(join.right());
        return join.kind() == Plan.Join.Kind.LEFT || join.kind() == Plan.Join.Kind.FULL
                ? OuterJoinRule.of(join.kind(), left, right, join.condition())
                : new SemiJoinRule(join.kind(), left, right, join.condition());
    }

    private void gather(Plan plan, List<Rule> inputs, List<Expr> terms) {
        if (plan instanceof Plan.Join join && join.kind() == Plan.Join.Kind.INNER) {
            gather(join.left(), inputs, terms);
            gather(join.right(), inputs, terms);
            terms.addAll(Logic.conjuncts(join.condition()));
        } else {
            inputs.add(build(plan));
        }
    }
}
