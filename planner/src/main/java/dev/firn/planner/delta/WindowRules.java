package dev.firn.planner.delta;

import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.rule.ProjectRule;
import dev.firn.planner.rule.TopNRule;
import dev.firn.planner.rule.WindowRule;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntSupplier;

/**
 * Chooses the rules of window functions.
 *
 * @param rules gives the rule of any plan
 * @param parts numbers the hidden tables
 */
record WindowRules(Function<Plan, Rule> rules, boolean incremental, IntSupplier parts) {
    private static final Set<Aggregation> RANKS =
            Set.of(BasicAggregation.ROW_NUMBER, BasicAggregation.RANK, BasicAggregation.DENSE_RANK);

    Rule window(Rule input, List<Assignment> calls) {
        Map<List<Expr>, List<Assignment>> byPartition = new LinkedHashMap<>();
        calls.forEach(call -> byPartition
                .computeIfAbsent(((Expr.Windowed) call.value()).partition(), key -> new ArrayList<>())
                .add(call));
        Rule rule = input;
        for (var group : byPartition.entrySet()) {
            List<Assignment> partition = named(group.getKey());
            rule = new WindowRule(
                    parts.getAsInt(),
                    with(rule, partition),
                    Lists.map(partition, Assignment::column),
                    group.getValue());
        }
        return rule;
    }

    /** A filter that puts an upper bound on the one rank below it needs only the rows within the bound stored. */
    Optional<Rule> leaders(Plan.Filter filter) {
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
                    Rule input = with(rules.apply(window.input()), partition);
                    return new TopNRule(parts.getAsInt(), input, Lists.map(partition, Assignment::column), rank, limit);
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
