package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The change of a UNION ALL is that of each branch. The key is the branch and its own key, in slots that branches share. */
public final class UnionRule implements Rule {
    private final List<Rule> inputs;
    private final List<Column> columns;
    private final List<Column> key;
    /** For each branch, the value of each column. */
    private final List<List<Expr>> branches = new ArrayList<>();

    /** Each branch's values match the outputs by place. */
    public UnionRule(List<Rule> inputs, List<? extends List<? extends Expr>> values, List<Column> outputs) {
        this.inputs = inputs;
        List<Column> slots = new ArrayList<>();
        List<Map<Column, Expr>> placed = Lists.map(inputs, input -> place(input.key(), slots));
        key = Lists.concat(List.of(Column.fresh("branch", SqlType.COUNT)), slots);
        columns = Lists.concat(outputs, key);
        for (int i = 0; i < inputs.size(); i++) {
            Map<Column, Expr> own = placed.get(i);
            branches.add(Lists.concat(
                    Lists.<Expr>plus(values.get(i), Expr.Literal.count(i)),
                    Lists.map(slots, slot -> own.getOrDefault(slot, Expr.Literal.nullOf(slot.type())))));
        }
    }

    private static Map<Column, Expr> place(List<Column> key, List<Column> slots) {
        Map<Column, Expr> placed = new HashMap<>();
        for (Column column : key) {
            Column slot = slots.stream()
                    .filter(free -> free.type().equals(column.type()) && !placed.containsKey(free))
                    .findFirst()
                    .orElseGet(column::copy);
            if (!slots.contains(slot)) {
                slots.add(slot);
            }
            placed.put(slot, column);
        }
        return placed;
    }

    @Override
    public List<Rule> inputs() {
        return inputs;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public List<Column> key() {
        return key;
    }

    @Override
    public Plan over(List<Plan> plans) {
        return new Plan.UnionAll(
                Lists.zip(plans, branches, (plan, values) -> new Plan.Project(plan, outputs(values))), columns);
    }

    private List<Assignment> outputs(List<Expr> values) {
        return Lists.zip(columns, values, Assignment::new);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh round) {
        List<Optional<Change>> changes = Lists.zip(
                inputs,
                branches,
                (input, values) -> round.change(input)
                        .map(change -> change.map(rows -> new Plan.Project(
                                rows, Lists.plus(outputs(values), Assignment.keep(change.weight()))))));
        return Change.union(columns, changes.stream().flatMap(Optional::stream).toList());
    }

    @Override
    public Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction) {
        return over(Lists.zip(
                inputs,
                branches,
                (input, values) -> input.rows(
                        round,
                        moment,
                        restriction.through(Lists.pair(columns, values)).within(input.columns()))));
    }

    @Override
    public Description describe() {
        return new Description("Union all", "Joins the branches' changes end to end", "");
    }
}
