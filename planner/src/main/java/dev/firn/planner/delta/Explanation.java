package dev.firn.planner.delta;

import dev.firn.planner.change.Rule;
import dev.firn.planner.inline.JavaForms;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.rule.RecursionRule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** What EXPLAIN shows of a dynamic table: a line for each operator, parents first. */
public final class Explanation {
    /**
     * One operator.
     *
     * @param operator indented by its depth
     * @param part its hidden table, if it has one
     * @param needDuckDb its functions and constructs that have no Java form
     */
    public record Line(
            String operator, String strategy, OptionalInt part, String costlyWhen, List<String> needDuckDb) {}

    private final List<Line> lines = new ArrayList<>();
    private final Set<Rule> shown = Collections.newSetFromMap(new IdentityHashMap<>());

    private Explanation() {}

    public static List<Line> of(MaintainedQuery query) {
        if (query.obstacle().isPresent()) {
            Obstacle obstacle = query.obstacle().get();
            return List.of(new Line(
                    "Whole query",
                    "Recomputed on every refresh. " + obstacle.reason(),
                    OptionalInt.empty(),
                    "Always. " + obstacle.wayOut() + ".",
                    JavaForms.missing(query.recompute().rows())));
        }
        Explanation explanation = new Explanation();
        query.clocked().explained().ifPresent(explanation.lines::add);
        explanation.add(query.root(), 0);
        query.clockRecomputeReason(Instant.EPOCH, Instant.EPOCH.plus(Duration.ofDays(2)))
                .ifPresent(reason -> explanation.lines.add(
                        new Line("Clock", "Forces a recompute", OptionalInt.empty(), reason, List.of())));
        return explanation.lines;
    }

    private void add(Rule rule, int depth) {
        Rule.Description description = rule.describe();
        OptionalInt part =
                rule.state().map(table -> OptionalInt.of(table.part())).orElse(OptionalInt.empty());
        Plan alone = rule.over(Lists.map(rule.inputs(), input -> new Plan.Values(input.columns(), List.of())));
        lines.add(new Line(
                "  ".repeat(depth) + description.operator(),
                description.strategy(),
                part,
                description.costlyWhen(),
                // A refresh runs the rounds of a recursion one by one, as plain steps.
                rule instanceof RecursionRule ? List.of() : JavaForms.missing(alone)));
        if (shown.add(rule)) {
            rule.inputs().forEach(input -> add(input, depth + 1));
        }
    }
}
