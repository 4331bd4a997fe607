package dev.firn.planner.print;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** DuckDB refuses, as volatile, an ordering value that can raise an error if a RANGE frame measures from it. */
final class RangeKeys {
    private RangeKeys() {}

    /** The same window with such values computed beneath it, or nothing if they are all columns. */
    static Optional<Plan> lift(Plan.Window window) {
        Map<Expr, Assignment> keys = new LinkedHashMap<>();
        List<Assignment> calls = Lists.map(window.calls(), assignment -> {
            if (!(assignment.value() instanceof Expr.Windowed call)
                    || call.frame() == null
                    || !call.frame().measures()) {
                return assignment;
            }
            List<SortKey> order = Lists.map(
                    call.order(),
                    key -> key.value() instanceof Expr.Call
                            ? key.over(keys.computeIfAbsent(key.value(), value -> Assignment.fresh("", value))
                                    .column())
                            : key);
            return new Assignment(
                    assignment.column(), new Expr.Windowed(call.call(), call.partition(), order, call.frame()));
        });
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(Plans.select(
                        new Plan.Window(Plans.extend(window.input(), List.copyOf(keys.values())), calls),
                        window.columns()));
    }
}
