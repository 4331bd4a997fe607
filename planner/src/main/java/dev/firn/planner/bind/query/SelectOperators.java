package dev.firn.planner.bind.query;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The operators of one SELECT, stacked as they are needed.
 *
 * <p>Select items, aggregates, window calls and volatile calls are each <em>defined</em> as a column when they are bound,
 * and expressions name that column. So each is computed once however often it is used, and no earlier than it is needed.
 */
final class SelectOperators {
    /** What a definition is, or reads through other definitions. */
    record Traits(boolean aggregated, boolean windowed, int depth) {}

    private final ExpansionLimit limits;
    private final Map<Column, Expr> definitions = new LinkedHashMap<>();
    private final Map<Column, Traits> traits = new HashMap<>();
    private final Map<Expr, Column> shared = new HashMap<>();
    private final Set<Column> computed = new HashSet<>();
    private Plan plan;

    SelectOperators(Plan input, ExpansionLimit limits) {
        this.plan = input;
        this.limits = limits;
    }

    static boolean isLiftable(Expr node) {
        return node instanceof Expr.Aggregate
                || node instanceof Expr.Windowed
                || (node instanceof Expr.Call call && call.operation().isVolatile());
    }

    Plan plan() {
        return plan;
    }

    void continueWith(Plan next) {
        plan = limits.check(next);
    }

    /** A column for the value, or the value itself if it is a column or a constant. Equal calls share a column. */
    Expr define(String name, Expr value) {
        if (value instanceof Column || value instanceof Expr.Literal) {
            return value;
        }
        boolean shareable = value instanceof Expr.Aggregate || value instanceof Expr.Windowed;
        Column known = shareable ? shared.get(value) : null;
        if (known != null) {
            return known;
        }
        Traits below = traits(value);
        if (below.depth >= ExpansionLimit.MAX_NESTING) {
            throw ExpansionLimit.tooLarge(ExpansionLimit.MAX_NESTING + " aliases in a chain");
        }
        Column column = Column.fresh(name, value.type());
        definitions.put(column, value);
        traits.put(
                column,
                new Traits(
                        below.aggregated || value instanceof Expr.Aggregate,
                        below.windowed || value instanceof Expr.Windowed,
                        below.depth + 1));
        if (shareable) {
            shared.put(value, column);
        }
        return column;
    }

    Optional<Expr> definition(Expr expr) {
        return Optional.ofNullable(expr instanceof Column column ? definitions.get(column) : null);
    }

    Traits traits(Expr expr) {
        List<Traits> used = Lists.mapNonNull(Exprs.columns(expr), traits::get);
        return new Traits(
                used.stream().anyMatch(Traits::aggregated),
                used.stream().anyMatch(Traits::windowed),
                used.stream().mapToInt(Traits::depth).max().orElse(0));
    }

    /** Every aggregate call, in the order of binding. */
    List<Assignment> aggregates() {
        return definitions.entrySet().stream()
                .filter(definition -> definition.getValue() instanceof Expr.Aggregate)
                .map(definition -> new Assignment(definition.getKey(), definition.getValue()))
                .toList();
    }

    /** Stacks operators until the expressions can be evaluated. */
    void prepare(Collection<? extends Expr> exprs) {
        Map<Column, List<Column>> waiting = pending(exprs);
        while (!waiting.isEmpty()) {
            List<Assignment> ready = waiting.entrySet().stream()
                    .filter(entry -> computed.containsAll(entry.getValue()))
                    .map(entry -> new Assignment(
                            entry.getKey(), definition(entry.getKey()).orElseThrow()))
                    .toList();
            List<Assignment> windows = Lists.filter(ready, assignment -> assignment.value() instanceof Expr.Windowed);
            List<Assignment> scalars =
                    Lists.filter(ready, assignment -> !(assignment.value() instanceof Expr.Windowed));
            // Scalars go first, so that as many window calls as can share one operator.
            continueWith(scalars.isEmpty() ? new Plan.Window(plan, windows) : Plans.extend(plan, scalars));
            for (Assignment done : scalars.isEmpty() ? windows : scalars) {
                computed.add(done.column());
                waiting.remove(done.column());
            }
        }
    }

    /** Computes the window calls beneath the expressions, which must see the rows before QUALIFY drops any. */
    void prepareWindows(Collection<? extends Expr> exprs) {
        prepare(Lists.filter(pending(exprs).keySet(), column -> definitions.get(column) instanceof Expr.Windowed));
    }

    /** The definitions still to compute for the expressions, each with those of them that it reads. */
    private Map<Column, List<Column>> pending(Collection<? extends Expr> exprs) {
        Map<Column, List<Column>> pending = new LinkedHashMap<>();
        Deque<Column> wanted = new ArrayDeque<>(Lists.filter(Exprs.columns(exprs), this::isPending));
        while (!wanted.isEmpty()) {
            Column column = wanted.poll();
            if (!pending.containsKey(column)) {
                List<Column> reads =
                        Lists.filter(Exprs.columns(definition(column).orElseThrow()), this::isPending);
                pending.put(column, reads);
                wanted.addAll(reads);
            }
        }
        return pending;
    }

    private boolean isPending(Expr expr) {
        return expr instanceof Column column && definitions.containsKey(column) && !computed.contains(column);
    }

    /** Terms that need nothing computed are applied first, since they may guard the others. */
    void filter(Expr condition) {
        Map<Boolean, List<Expr>> terms = Logic.conjuncts(condition).stream()
                .collect(
                        Collectors.partitioningBy(term -> pending(List.of(term)).isEmpty()));
        for (boolean ready : List.of(true, false)) {
            Expr part = Logic.all(terms.getOrDefault(ready, List.of()));
            prepare(List.of(part));
            continueWith(Plans.filter(plan, part));
        }
    }

    /** Ends with a column for each value. A definition that nothing else reads is computed right there. */
    List<Column> project(List<String> names, List<Expr> values) {
        Set<Expr> seen = new HashSet<>();
        List<Expr> needed = new ArrayList<>();
        for (Expr value : values) {
            Expr inlined = inlined(value);
            needed.add(inlined instanceof Expr.Windowed || (isPending(value) && !seen.add(value)) ? value : inlined);
        }
        prepare(needed);
        continueWith(new Plan.Project(plan, Lists.zip(names, Lists.map(values, this::inlined), Assignment::fresh)));
        return plan.columns();
    }

    private Expr inlined(Expr value) {
        return isPending(value) ? definition(value).orElseThrow() : value;
    }
}
