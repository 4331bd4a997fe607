package dev.firn.planner.rule;

import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import java.util.List;

/** A rule with one input. */
abstract class UnaryRule extends Rule {
    final Rule input;

    UnaryRule(Rule input, List<Column> columns, List<Column> key) {
        super(List.of(input), columns, key);
        this.input = input;
    }

    abstract Plan over(Plan rows);

    @Override
    public final Plan over(List<Plan> inputs) {
        return over(inputs.get(0));
    }
}
