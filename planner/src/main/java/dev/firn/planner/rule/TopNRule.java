package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import java.util.List;
import java.util.Optional;

/**
 * The rows ranked up to a limit in each partition, such as the latest row for each key. Only those rows are stored. An
 * inserted row need only be ranked against them, so inserts read no history. A partition is read again only when one of
 * its stored rows is deleted or updated.
 */
public final class TopNRule extends StatefulRule {
    private final Assignment rank;
    private final long limit;

    /** The rank is ROW_NUMBER, RANK or DENSE_RANK over the given partition. */
    public TopNRule(int part, Rule input, List<Column> partition, Assignment rank, long limit) {
        super(
                input,
                Lists.plus(input.columns(), rank.column()),
                input.key(),
                new HiddenTable(part, Lists.plus(input.columns(), rank.column()), partition));
        this.rank = new Assignment(rank.column(), TieBreakers.add((Expr.Windowed) rank.value(), input.key()));
        this.limit = limit;
    }

    @Override
    Plan over(Plan rows) {
        Expr.Windowed window = (Expr.Windowed) rank.value();
        boolean topN = window.partition().isEmpty() && window.call().function() == BasicAggregation.ROW_NUMBER;
        Plan ranked = new Plan.Window(topN ? new Plan.Sort(rows, window.order(), 0, limit) : rows, List.of(rank));
        return new Plan.Filter(ranked, Logic.LESS_OR_EQUAL.of(rank.column(), Expr.Literal.count(limit)));
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.materializedChange(input).flatMap(materialized -> {
            Change change = materialized.change();
            TemporaryTable old = table.touched(refresh, groupsOf(refresh, materialized.table()));
            Plan candidates = KeyJoins.union(input.columns(), List.of(old.scan(), change.added()));
            if (!change.insertOnly() && old.rows() > 0) {
                TemporaryTable lost = refresh.steps()
                        .fill(Plans.select(KeyJoins.semi(old.scan(), change.removed(), key()), table.groups()));
                if (lost.rows() > 0) {
                    Plan reread = groupsOf(refresh, lost).rowsOf(input, refresh, RefreshEnd.AFTER);
                    candidates = KeyJoins.union(
                            input.columns(), List.of(KeyJoins.anti(candidates, lost.scan(), table.groups()), reread));
                }
            }
            return table.replace(refresh, old, over(candidates));
        });
    }

    @Override
    public Description describe() {
        return new Description(
                "First " + limit + groupNames(),
                "Ranks new rows among the stored leaders",
                "A leader is deleted or updated, which reads "
                        + (table.groups().isEmpty() ? "the whole input" : "its partition") + " again");
    }
}
