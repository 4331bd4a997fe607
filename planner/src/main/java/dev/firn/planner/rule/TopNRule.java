package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.KeyLookup;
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
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.TemporaryTable;
import java.util.List;
import java.util.Optional;

/**
 * The rows ranked up to a limit in each partition, such as the latest row for each key. Only those rows are stored. An
 * inserted row need only be ranked against them, so inserts read no history. When a stored row is deleted or falls back,
 * and no new row takes its place, the first rows of its partition are looked up in the input.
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
        return withinLimit(topN ? new Plan.Sort(rows, window.order(), 0, limit) : rows, rank);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.materializedChange(input).flatMap(materialized -> {
            Change change = materialized.change();
            TemporaryTable old = table.touched(refresh, groupsOf(refresh, materialized.table()));
            Plan candidates = KeyJoins.union(input.columns(), List.of(old.scan(), change.added()));
            if (!change.insertOnly() && old.rows() > 0) {
                TemporaryTable gone = refresh.steps()
                        .fill(Plans.select(KeyJoins.semi(old.scan(), change.removed(), key()), input.columns()));
                if (gone.rows() > 0) {
                    Plan kept = KeyJoins.anti(old.scan(), gone.scan(), key());
                    candidates =
                            refill(refresh, KeyJoins.union(input.columns(), List.of(kept, change.added())), old, gone);
                }
            }
            return table.replace(refresh, old, over(candidates));
        });
    }

    /**
     * The candidates, with those partitions looked up again in which a leader that is gone would still be within the limit.
     * In the others, enough candidates rank above every row that was not stored, or all rows were stored.
     */
    private Plan refill(IncrementalRefresh refresh, Plan candidates, TemporaryTable old, TemporaryTable gone) {
        Change contest = Change.union(input.columns(), List.of(Change.of(candidates, 1), Change.of(gone.scan(), -1)))
                .orElseThrow();
        Expr.Windowed window = (Expr.Windowed) rank.value();
        Ranking ranking = new Ranking(
                Lists.map(table.groups(), Assignment::keep),
                window.order(),
                window.call().function());
        if (window.call().function() == BasicAggregation.ROW_NUMBER) {
            // A row whose update left its order alone ties with its old values, and takes their place.
            SortKey newFirst = new SortKey(contest.weight(), true, false);
            window = Expr.Windowed.rowNumber(window.partition(), Lists.plus(window.order(), newFirst));
        }
        Assignment place = Assignment.fresh("place", window);
        Plan missed = contest.map(rows -> withinLimit(rows, place)).removed();
        TemporaryTable lost =
                refresh.steps().fill(KeyJoins.semi(ranking.filled(old.scan(), limit), missed, table.groups()));
        if (lost.rows() == 0) {
            return candidates;
        }
        KeyLookup leaders = ranking.ask(KeyLookup.of(lost.scan(), lost.rows(), Equality.on(table.groups())), limit);
        Plan reread = groupsOf(refresh, lost).apply(input.seek(refresh, RefreshEnd.AFTER, leaders));
        return KeyJoins.union(input.columns(), List.of(KeyJoins.anti(candidates, lost.scan(), table.groups()), reread));
    }

    private Plan withinLimit(Plan rows, Assignment place) {
        Plan ranked = new Plan.Window(rows, List.of(place));
        return new Plan.Filter(ranked, Logic.LESS_OR_EQUAL.of(place.column(), Expr.Literal.count(limit)));
    }

    @Override
    public Description describe() {
        return new Description(
                "First " + limit + groupNames(),
                "Ranks new rows among the stored leaders, and looks up the next when one leaves",
                "A leader leaves, and the order draws on several inputs of a join");
    }
}
