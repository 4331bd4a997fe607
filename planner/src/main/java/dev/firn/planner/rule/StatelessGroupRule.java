package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;
import java.util.Optional;

/**
 * An aggregate or a window that stores nothing: each touched group is computed before and after. It serves a subquery that
 * takes its outer values from a recursion's previous round, whose rows are other ones at each round of a refresh.
 */
public final class StatelessGroupRule extends UnaryRule {
    private final Plan.Unary operator;
    private final List<Column> groups;

    private StatelessGroupRule(Rule input, Plan operator, List<Column> key, List<Column> groups) {
        super(input, operator.columns(), key);
        this.operator = (Plan.Unary) operator;
        this.groups = groups;
    }

    /** The operator is an aggregate or a window. */
    public static Rule of(Rule input, Plan.Unary operator) {
        Plan ordered = Plans.map(
                operator,
                old -> new Plan.Values(input.columns(), List.of()),
                call -> call instanceof Expr.Windowed window
                        ? TieBreakers.add(window, input.key())
                        : TieBreakers.add((Expr.Aggregate) call, input.key()));
        if (operator instanceof Plan.Aggregate aggregate) {
            return new StatelessGroupRule(input, ordered, aggregate.keys(), aggregate.keys());
        }
        List<Expr.Windowed> calls = Lists.ofType(Plans.expressions(operator), Expr.Windowed.class);
        List<Column> shared = Lists.filter(
                input.columns(),
                column -> calls.stream().allMatch(call -> call.partition().contains(column)));
        return new StatelessGroupRule(input, ordered, input.key(), shared);
    }

    @Override
    Plan over(Plan rows) {
        return Plans.mapInputs(operator, old -> rows);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.materializedChange(input).flatMap(materialized -> {
            Restriction touched = Restriction.matching(refresh, materialized.table(), Equality.on(groups));
            return Change.union(
                    columns(),
                    List.of(
                            Change.of(rows(refresh, RefreshEnd.BEFORE, touched), -1),
                            Change.of(rows(refresh, RefreshEnd.AFTER, touched), 1)));
        });
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return over(restriction.within(groups).rowsOf(input, refresh, end));
    }

    @Override
    public Description describe() {
        return new Description(
                (operator instanceof Plan.Window ? "Window" : "Aggregate") + " for each outer value",
                "Computes each touched group before and after",
                "The subquery has no equality with its outer query, so a change reads all of the recursion");
    }
}
