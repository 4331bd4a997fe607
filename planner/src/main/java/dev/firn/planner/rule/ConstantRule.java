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
import java.util.stream.IntStream;

/** VALUES or a generator: rows that never change, keyed by their place. */
public final class ConstantRule implements Rule {
    private final Plan rows;
    private final List<Column> key;

    public ConstantRule(Plan.Series series) {
        rows = series;
        key = series.columns();
    }

    public ConstantRule(Plan.Values values) {
        Column place = Column.fresh("place", SqlType.COUNT);
        List<List<Expr>> numbered = IntStream.range(0, values.rows().size())
                .mapToObj(i -> Lists.<Expr>plus(values.rows().get(i), Expr.Literal.count(i)))
                .toList();
        rows = numbered.size() <= 1 ? values : new Plan.Values(Lists.plus(values.columns(), place), numbered);
        key = numbered.size() <= 1 ? List.of() : List.of(place);
    }

    @Override
    public List<Rule> inputs() {
        return List.of();
    }

    @Override
    public List<Column> columns() {
        return rows.columns();
    }

    @Override
    public List<Column> key() {
        return key;
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return rows;
    }

    @Override
    public Optional<Change> change(IncrementalRefresh round) {
        return Optional.empty();
    }

    @Override
    public Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction) {
        return rows;
    }

    @Override
    public Description describe() {
        return new Description("Constant rows", "Never changes", "");
    }
}
