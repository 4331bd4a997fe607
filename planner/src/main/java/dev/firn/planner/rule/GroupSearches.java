package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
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
import dev.firn.planner.plan.TemporaryTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The searches that one refresh of an aggregate needs to complete its merged rows. */
final class GroupSearches {
    /** Reading so many more rows of each group costs less than another lookup, and its index. */
    private static final int ROWS_FOR_A_LOOKUP = 4;

    /** A search, and how many groups need it. */
    private record Wanted(SearchingAccumulator accumulator, SearchingAccumulator.Search search, long groups) {}

    private final IncrementalRefresh refresh;
    private final List<Column> groups;
    private final TemporaryTable merged;
    private final List<Wanted> wanted = new ArrayList<>();
    private final boolean groupsAreSmall;

    /** {@code size} is the merged column that counts a group's rows. */
    GroupSearches(
            IncrementalRefresh refresh,
            List<Column> groups,
            TemporaryTable merged,
            Column size,
            List<SearchingAccumulator> accumulators,
            Change change) {
        this.refresh = refresh;
        this.groups = groups;
        this.merged = merged;
        List<Wanted> possible = Lists.flatMap(
                accumulators,
                accumulator -> Lists.map(accumulator.searches(change), search -> new Wanted(accumulator, search, 0)));
        if (possible.isEmpty()) {
            groupsAreSmall = false;
            return;
        }
        List<Assignment> tallies = Lists.concat(
                List.of(
                        Assignment.count("groups"),
                        Assignment.fresh("rows", BasicAggregation.SUM.of(size.type(), size))),
                Lists.map(possible, each -> Assignment.count("groups", Accumulator.only(each.search.needed(), size))));
        List<Long> counts = Lists.map(
                refresh.steps()
                        .read(new Plan.Aggregate(new Plan.Filter(merged.scan(), anyOf(possible)), List.of(), tallies))
                        .get(0),
                count -> count == null ? 0L : ((BigDecimal) count).longValueExact());
        for (int i = 0; i < possible.size(); i++) {
            if (counts.get(i + 2) > 0) {
                wanted.add(new Wanted(possible.get(i).accumulator, possible.get(i).search, counts.get(i + 2)));
            }
        }
        groupsAreSmall = counts.get(1) < ROWS_FOR_A_LOOKUP * counts.get(0) * (wanted.size() - 1);
    }

    boolean isEmpty() {
        return wanted.isEmpty();
    }

    /** Whether to read the groups that need a search again, whole. */
    boolean groupsAreSmall() {
        return groupsAreSmall;
    }

    /** The merged rows that need a search. */
    Plan incomplete() {
        return new Plan.Filter(merged.scan(), anyOf(wanted));
    }

    /** All the merged rows, with what the searches find among the rows of a rule. */
    Plan completed(Rule searched) {
        Plan rows = merged.scan();
        for (SearchingAccumulator accumulator : Lists.distinct(Lists.map(wanted, Wanted::accumulator))) {
            List<Wanted> own = Lists.filter(wanted, each -> each.accumulator.equals(accumulator));
            List<Plan> stretches = Lists.map(own, each -> stretch(searched, each));
            Plan found = accumulator.found(KeyJoins.union(stretches.get(0).columns(), stretches), groups);
            List<Assignment> copies = Lists.map(accumulator.columns(), column -> Assignment.fresh("found", column));
            Map<Column, Expr> results = Lists.pair(
                    accumulator.columns(),
                    Lists.map(copies, copy -> Logic.CASE.of(anyOf(own), copy.column(), copy.value())));
            rows = new Plan.Project(
                    KeyJoins.join(Plan.Join.Kind.LEFT, rows, found, groups, copies),
                    Lists.map(rows.columns(), column -> new Assignment(column, results.getOrDefault(column, column))));
        }
        return rows;
    }

    /** The rows that a search finds, each beside its group's merged row. */
    private Plan stretch(Rule searched, Wanted each) {
        SearchingAccumulator.Search search = each.search;
        Plan probes = new Plan.Filter(merged.scan(), search.needed());
        KeyLookup lookup = KeyLookup.of(probes, each.groups, Equality.on(groups))
                .inOrder(search.order())
                .from(search.from(), search.fromIncluded())
                .first(search.limit(), search.unit());
        Plan rows = Plans.select(searched.seek(refresh, RefreshEnd.AFTER, lookup), searched.columns());
        List<Column> beside = Lists.minus(probes.columns(), groups);
        Plan joined = KeyJoins.join(Plan.Join.Kind.INNER, rows, probes, groups, Lists.map(beside, Assignment::keep));
        return Plans.select(Plans.filter(joined, search.within()), Lists.concat(rows.columns(), beside));
    }

    private static Expr anyOf(List<Wanted> searches) {
        return Logic.any(Lists.map(searches, each -> each.search.needed()));
    }
}
