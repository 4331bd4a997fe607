package dev.firn.planner.delta;

import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.rewrite.Partitions;
import dev.firn.planner.rule.ClockFilterRule;
import dev.firn.planner.rule.ConstantRule;
import dev.firn.planner.rule.FilterRule;
import dev.firn.planner.rule.InnerJoinRule;
import dev.firn.planner.rule.OuterJoinRule;
import dev.firn.planner.rule.ProjectRule;
import dev.firn.planner.rule.RegroupRule;
import dev.firn.planner.rule.ScanRule;
import dev.firn.planner.rule.SemiJoinRule;
import dev.firn.planner.rule.TopNRule;
import dev.firn.planner.rule.UnionRule;
import dev.firn.planner.rule.UnnestRule;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Chooses a rule for each operator of a normalized plan. */
final class RuleBuilder {
    private static final Set<Aggregation> RANKS =
            Set.of(BasicAggregation.ROW_NUMBER, BasicAggregation.RANK, BasicAggregation.DENSE_RANK);

    private final boolean accumulate;
    private int parts;

    private RuleBuilder(boolean accumulate) {
        this.accumulate = accumulate;
    }

    static Rule incremental(Plan plan) {
        return new RuleBuilder(true).build(plan);
    }

    /** Rules with the same keys and tie-breakers whose aggregates are left as written, for recomputing without state. */
    static Rule plain(Plan plan) {
        return new RuleBuilder(false).build(plan);
    }

    private Rule build(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return new ScanRule(scan.with(Plan.Scan.ROW_ID, "row id"));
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

    private Rule unary(Plan.Unary plan) {
        if (plan instanceof Plan.Filter filter) {
            return filter(leaders(filter).orElseGet(() -> build(filter.input())), Logic.conjuncts(filter.condition()));
        }
        if (plan instanceof Plan.Sort sort) {
            return build(Partitions.within(sort, sort.input(), List.of()));
        }
        Rule input = build(plan.input());
        if (plan instanceof Plan.Project project) {
            return ProjectRule.of(input, project.assignments());
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(input, aggregate);
        }
        return plan instanceof Plan.Window window
                ? window(input, window.calls())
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

    private Rule aggregate(Rule input, Plan.Aggregate aggregate) {
        List<Expr.Aggregate> calls = Lists.map(aggregate.calls(), call -> (Expr.Aggregate) call.value());
        if (!accumulate
                || !calls.stream()
                        .allMatch(call -> call.function() instanceof BasicAggregation
                                && call.args().size() <= 1)) {
            return RegroupRule.aggregate(++parts, input, aggregate);
        }
        return DistinctCalls.accumulate(input, aggregate, () -> ++parts);
    }

    private Rule window(Rule input, List<Assignment> calls) {
        Map<List<Expr>, List<Assignment>> byPartition = new LinkedHashMap<>();
        calls.forEach(call -> byPartition
                .computeIfAbsent(((Expr.Windowed) call.value()).partition(), key -> new ArrayList<>())
                .add(call));
        Rule rule = input;
        for (var group : byPartition.entrySet()) {
            List<Assignment> partition = named(group.getKey());
            rule = RegroupRule.window(
                    ++parts, with(rule, partition), Lists.map(partition, Assignment::column), group.getValue());
        }
        return rule;
    }

    /** A filter that puts an upper bound on the one rank below it needs only the rows within the bound stored. */
    private Optional<Rule> leaders(Plan.Filter filter) {
        if (!(filter.input() instanceof Plan.Window window) || window.calls().size() != 1) {
            return Optional.empty();
        }
        Assignment rank = window.calls().get(0);
        Expr.Windowed call = (Expr.Windowed) rank.value();
        return Logic.conjuncts(filter.condition()).stream()
                .filter(term -> RANKS.contains(call.call().function()))
                .flatMap(term -> upperBound(term, rank.column()).stream())
                .min(Long::compare)
                .map(limit -> {
                    List<Assignment> partition = named(call.partition());
                    Rule input = with(build(window.input()), partition);
                    return new TopNRule(++parts, input, Lists.map(partition, Assignment::column), rank, limit);
                });
    }

    private static Optional<Long> upperBound(Expr term, Column rank) {
        Comparison comparison = Comparison.bothWays(term)
                .filter(each -> each.left().equals(rank))
                .findFirst()
                .orElse(null);
        if (comparison == null
                || !(comparison.right() instanceof Expr.Literal literal
                        && literal.value() instanceof BigDecimal bound)) {
            return Optional.empty();
        }
        long limit = bound.min(BigDecimal.valueOf(Long.MAX_VALUE >> 1))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
        return switch (comparison.operator()) {
            case EQUAL, LESS_OR_EQUAL -> Optional.of(Math.max(0, limit));
            case LESS -> Optional.of(Math.max(0, limit - 1));
            default -> Optional.empty();
        };
    }

    private static List<Assignment> named(List<Expr> partition) {
        return partition.stream()
                .distinct()
                .map(key ->
                        key instanceof Column column ? Assignment.keep(column) : Assignment.fresh("an expression", key))
                .toList();
    }

    private static Rule with(Rule input, List<Assignment> partition) {
        return ProjectRule.extending(
                input, Lists.filter(partition, key -> !input.columns().contains(key.column())));
    }
}
