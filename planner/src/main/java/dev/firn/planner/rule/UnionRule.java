package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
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

/**
 * The change of a UNION ALL is the union of its branches' changes. A row's key is its branch's number and its key in
 * that branch. Branches share key columns of the same type.
 */
public final class UnionRule extends Rule {
    /** For each branch, the value of each column. */
    private final List<List<Expr>> branches;

    private UnionRule(List<Rule> inputs, List<Column> columns, List<Column> key, List<List<Expr>> branches) {
        super(inputs, columns, key);
        this.branches = branches;
    }

    /** Each branch's values match the outputs by place. */
    public static Rule of(List<Rule> inputs, List<? extends List<? extends Expr>> values, List<Column> outputs) {
        List<Column> slots = new ArrayList<>();
        List<Map<Column, Expr>> placed = Lists.map(inputs, input -> place(input.key(), slots));
        List<Column> key = Lists.concat(List.of(Column.fresh("branch", SqlType.COUNT)), slots);
        List<List<Expr>> branches = Lists.generate(
                inputs.size(),
                i -> Lists.concat(
                        Lists.<Expr>plus(values.get(i), Expr.Literal.count(i)),
                        Lists.map(slots, slot -> placed.get(i).getOrDefault(slot, Expr.Literal.nullOf(slot.type())))));
        return new UnionRule(inputs, Lists.concat(outputs, key), key, branches);
    }

    private static Map<Column, Expr> place(List<Column> key, List<Column> slots) {
        Map<Column, Expr> placed = new HashMap<>();
        for (Column column : key) {
            Column slot = Lists.find(slots, free -> free.type().equals(column.type()) && !placed.containsKey(free))
                    .orElseGet(column::copy);
            if (!slots.contains(slot)) {
                slots.add(slot);
            }
            placed.put(slot, column);
        }
        return placed;
    }

    @Override
    public Plan over(List<Plan> plans) {
        return new Plan.UnionAll(
                Lists.zip(plans, branches, (plan, values) -> new Plan.Project(plan, outputs(values))), columns());
    }

    private List<Assignment> outputs(List<Expr> values) {
        return Lists.zip(columns(), values, Assignment::new);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        List<Optional<Change>> changes = Lists.zip(
                inputs(),
                branches,
                (input, values) -> refresh.change(input)
                        .map(change -> change.map(rows -> new Plan.Project(
                                rows, Lists.plus(outputs(values), Assignment.keep(change.weight()))))));
        return Change.union(
                columns(), changes.stream().flatMap(Optional::stream).toList());
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return over(Lists.zip(
                inputs(),
                branches,
                (input, values) -> input.rows(
                        refresh,
                        end,
                        restriction.through(Lists.pair(columns(), values)).within(input.columns()))));
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        return over(Lists.zip(
                inputs(),
                branches,
                (input, values) -> input.seek(refresh, end, lookup.through(Lists.pair(columns(), values)))));
    }

    @Override
    public Description describe() {
        return new Description("Union all", "Joins the branches' changes end to end", "");
    }
}
