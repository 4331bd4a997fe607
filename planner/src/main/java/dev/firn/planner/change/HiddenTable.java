package dev.firn.planner.change;

import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An operator's output, stored with the table that it serves, so that its old rows are read and never recomputed.
 *
 * @param part its number among the parts of that table
 * @param columns the operator's own, then any accumulators
 * @param groups the columns by which rows are looked up, and so sorted
 */
public record HiddenTable(int part, List<Column> columns, List<Column> groups) {
    private static final InternalOperation PLUS =
            new InternalOperation("+", "%s + %s", UnitForms.binary(Math::addExact));

    public Plan.Scan scan(Source source) {
        return new Plan.Scan(source, columns, Lists.oneTo(columns.size()));
    }

    /** Writes the rows as the table's whole contents, and reads them back. */
    public Plan rebuild(Steps steps, Plan rows) {
        Plan stored = Plans.select(rows, columns);
        return scan(steps.rebuild(part, groups.isEmpty() ? stored : new Plan.Sort(stored, order(), 0, null)));
    }

    /**
     * Skips text keys other than the first and last. They mostly depend on the first key, and sorting by them takes 50%
     * longer.
     */
    private List<SortKey> order() {
        return IntStream.range(0, groups.size())
                .filter(i ->
                        i == 0 || i == groups.size() - 1 || groups.get(i).type().kind() != SqlType.Kind.TEXT)
                .mapToObj(i -> SortKey.ascending(groups.get(i)))
                .toList();
    }

    /** The stored rows, with their places in storage. */
    public Plan.Scan located(IncrementalRefresh refresh) {
        return scan(refresh.steps().state(part)).with(Plan.Scan.POSITION, "position");
    }

    /** The stored rows of the groups that a restriction names, with their places in storage. */
    public TemporaryTable touched(IncrementalRefresh refresh, Restriction groupsWanted) {
        return refresh.steps().fill(groupsWanted.apply(pruned(refresh, located(refresh), groupsWanted)));
    }

    /** Replaces the touched rows without comparing them with the new ones. Use it when nearly all differ. */
    public void overwrite(IncrementalRefresh refresh, TemporaryTable old, TemporaryTable fresh) {
        if (old.rows() + fresh.rows() > 0) {
            Plan places = Plans.select(old.scan(), Lists.minus(old.scan().columns(), columns));
            refresh.steps()
                    .update(
                            part,
                            old.rows() == 0 ? Optional.empty() : Optional.of(places),
                            Plans.select(fresh.scan(), columns),
                            old.rows() + fresh.rows());
        }
    }

    /** Replaces the touched rows, writing only those that differ, and returns that difference. */
    public Optional<Change> replace(IncrementalRefresh refresh, TemporaryTable old, Plan fresh) {
        List<Column> places = Lists.minus(old.scan().columns(), columns);
        return write(refresh, difference(old, fresh, places).net(columns, places), places);
    }

    /** As {@link #replace}, where no fresh row equals an old one. */
    public Optional<Change> exchange(IncrementalRefresh refresh, TemporaryTable old, Plan fresh) {
        List<Column> places = Lists.minus(old.scan().columns(), columns);
        return write(refresh, difference(old, fresh, places), places);
    }

    private Change difference(TemporaryTable old, Plan fresh, List<Column> places) {
        Change added = Change.of(Plans.select(fresh, columns), 1);
        return old.rows() == 0
                ? added
                : Change.union(
                                old.scan().columns(),
                                List.of(Change.of(old.scan(), -1), added.map(rows -> Plans.padded(rows, places))))
                        .orElseThrow();
    }

    private Optional<Change> write(IncrementalRefresh refresh, Change difference, List<Column> places) {
        return refresh.materialize(difference).map(materialized -> {
            Change change = materialized.change();
            Optional<Plan> removed =
                    change.insertOnly() ? Optional.empty() : Optional.of(Plans.select(change.removed(), places));
            refresh.steps()
                    .update(
                            part,
                            removed,
                            Plans.select(change.added(), columns),
                            materialized.table().rows());
            return change;
        });
    }

    /** The rows of the rule that this table belongs to. */
    public Plan rows(IncrementalRefresh refresh, Rule rule, RefreshEnd end, Restriction restriction) {
        return changed(
                rule, pruned(refresh, scan(refresh.steps().state(part)), restriction), change(refresh, rule, end));
    }

    /** As {@link #rows}, for those that a lookup asks for. */
    public Plan seek(IncrementalRefresh refresh, Rule rule, RefreshEnd end, KeyLookup lookup) {
        Plan.Scan scan = scan(refresh.steps().state(part));
        Change change = change(refresh, rule, end);
        return changed(
                rule,
                refresh.steps().isLarge(part) ? beyondRemoved(lookup, change).in(refresh, scan) : scan,
                change);
    }

    /** Raises each probe's limit by the rows of its key that are still stored, but no longer count. */
    private static KeyLookup beyondRemoved(KeyLookup lookup, @Nullable Change change) {
        KeyLookup.Limit limit = lookup.limit();
        if (limit == null || change == null || change.insertOnly()) {
            return lookup;
        }
        List<Assignment> key = Lists.map(lookup.key(), each -> Assignment.fresh("key", each.target()));
        Assignment removed = Assignment.count("removed");
        Plan counts = new Plan.Aggregate(
                Plans.extend(Plans.filter(change.removed(), limit.counted()), key),
                Lists.map(key, Assignment::column),
                List.of(removed));
        Expr same = Logic.all(Lists.zip(lookup.key(), key, (each, copy) -> Logic.SAME.of(each.known(), copy.column())));
        Expr count = PLUS.of(SqlType.COUNT, limit.count(), Logic.COALESCE.of(removed.column(), Expr.Literal.count(0)));
        return KeyLookup.of(
                        new Plan.Join(Plan.Join.Kind.LEFT, lookup.probes(), counts, same),
                        lookup.atMost(),
                        lookup.key())
                .inOrder(lookup.order())
                .from(lookup.from(), lookup.fromIncluded())
                .until(lookup.until())
                .first(count, limit.unit())
                .where(limit.counted());
    }

    private static @Nullable Change change(IncrementalRefresh refresh, Rule rule, RefreshEnd end) {
        return end == RefreshEnd.BEFORE ? null : refresh.change(rule).orElse(null);
    }

    private static Plan changed(Rule rule, Plan found, @Nullable Change change) {
        Plan stored = Plans.select(found, rule.columns());
        if (change == null) {
            return stored;
        }
        return KeyJoins.union(
                rule.columns(),
                List.of(
                        change.insertOnly() ? stored : KeyJoins.anti(stored, change.removed(), rule.key()),
                        change.added()));
    }

    private Plan pruned(IncrementalRefresh refresh, Plan.Scan scan, Restriction restriction) {
        return refresh.steps().isLarge(part) ? restriction.prune(scan) : scan;
    }
}
