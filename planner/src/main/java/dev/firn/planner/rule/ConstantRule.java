package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;

/** VALUES or a generator: rows that never change, keyed by their place. */
public final class ConstantRule extends Rule {
    private final Plan rows;

    public ConstantRule(Plan rows, List<Column> key) {
        super(List.of(), rows.columns(), key);
        this.rows = rows;
    }

    public static Rule of(Plan.Values values) {
        if (values.rows().size() <= 1) {
            return new ConstantRule(values, List.of());
        }
        Column place = Column.fresh("place", SqlType.COUNT);
        List<List<Expr>> numbered = Lists.generate(
                values.rows().size(), i -> Lists.plus(values.rows().get(i), Expr.Literal.count(i)));
        return new ConstantRule(new Plan.Values(Lists.plus(values.columns(), place), numbered), List.of(place));
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return rows;
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return Optional.empty();
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return rows;
    }

    @Override
    public Description describe() {
        return new Description("Constant rows", "Never changes", "");
    }
}
