package dev.firn.planner.rule;

import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import java.util.List;

/** A rule with one input. */
abstract class UnaryRule implements Rule {
    final Rule input;
    private final List<Column> columns;
    private final List<Column> key;

    UnaryRule(Rule input, List<Column> columns, List<Column> key) {
        this.input = input;
        this.columns = columns;
        this.key = key;
    }

    abstract Plan over(Plan rows);

    @Override
    public final List<Rule> inputs() {
        return List.of(input);
    }

    @Override
    public final List<Column> columns() {
        return columns;
    }

    @Override
    public final List<Column> key() {
        return key;
    }

    @Override
    public final Plan over(List<Plan> inputs) {
        return over(inputs.get(0));
    }
}
