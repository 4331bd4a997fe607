package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.Equality;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Window calls that share a partition. The stored output holds the input's old rows, so the input is never read: the
 * change is merged into the stored rows within each call's {@link Reach}, and the calls are computed again over those.
 */
public final class WindowRule extends StatefulRule {
    private final List<Assignment> calls;
    private final List<Reach> reaches;

    /** Every call has the given partition. */
    public WindowRule(int part, Rule input, List<Column> partition, List<Assignment> calls) {
        this(
                input,
                new HiddenTable(part, Lists.concat(input.columns(), Lists.map(calls, Assignment::column)), partition),
                calls);
    }

    private WindowRule(Rule input, HiddenTable table, List<Assignment> written) {
        super(input, table.columns(), input.key(), table);
        calls = Lists.map(
                written,
                call -> new Assignment(call.column(), TieBreakers.add((Expr.Windowed) call.value(), input.key())));
        reaches = Lists.map(calls, call -> Reaches.of((Expr.Windowed) call.value(), input.key()));
    }

    @Override
    Plan over(Plan rows) {
        return new Plan.Window(rows, calls);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.materializedChange(input).flatMap(materialized -> {
            Plan.Scan stored = table.located(refresh);
            Reading reading = read(refresh, stored, materialized.table());
            MergedRows merged = MergedRows.of(
                    groupsOf(refresh, materialized.table()).apply(reading.rows()),
                    stored.column(Plan.Scan.POSITION),
                    materialized.change(),
                    input);
            List<Assignment> values = Lists.zip(
                    calls,
                    reading.reaches(),
                    (call, reach) -> Assignment.fresh(
                            call.column().name(), reach.value((Expr.Windowed) call.value(), call.column(), merged)));
            return write(refresh, merged, values);
        });
    }

    /** Stored rows, and the reaches for which they suffice. */
    private record Reading(Plan rows, List<Reach> reaches) {}

    private Reading read(IncrementalRefresh refresh, Plan.Scan stored, TemporaryTable changed) {
        List<Reach> whole = Collections.nCopies(calls.size(), new Reach.WholePartition());
        if (!refresh.steps().isLarge(table.part())) {
            return new Reading(stored, whole);
        }
        KeyLookup partitions = KeyLookup.of(changed.scan(), changed.rows(), Equality.on(table.groups()));
        if (reaches.contains(new Reach.WholePartition())) {
            return new Reading(partitions.in(refresh, stored), whole);
        }
        List<Plan> found = new ArrayList<>();
        Set<KeyLookup> asked = new HashSet<>();
        for (Reach reach : Lists.distinct(reaches)) {
            List<KeyLookup> lookups = reach.lookups(refresh, partitions);
            for (KeyLookup lookup : Lists.filter(lookups, asked::add)) {
                Plan rows = lookup.in(refresh, stored);
                if (!refresh.isIndexed(rows)) {
                    // A scan gives whole partitions, and to compute those costs less than to find the neighbours in
                    // them.
                    return new Reading(lookup.equals(lookups.get(0)) ? rows : partitions.in(refresh, stored), whole);
                }
                found.add(rows);
            }
        }
        Plan all = KeyJoins.union(stored.columns(), found);
        return new Reading(found.size() == 1 ? all : new Plan.Aggregate(all, stored.columns(), List.of()), reaches);
    }

    /** Replaces the rows that changed, and those for which a call now has another value. */
    private Optional<Change> write(IncrementalRefresh refresh, MergedRows merged, List<Assignment> values) {
        List<Expr> differences =
                Lists.zip(calls, values, (call, value) -> Logic.NOT.of(Logic.SAME.of(call.column(), value.column())));
        Plan revised = refresh.steps()
                .fill(new Plan.Filter(merged.with(values), Logic.any(Lists.plus(differences, merged.changed()))))
                .scan();
        Plan fresh = Plans.select(
                new Plan.Filter(revised, merged.remains()),
                Lists.concat(input.columns(), Lists.map(values, Assignment::column)));
        Plan old = Plans.select(
                new Plan.Filter(revised, Logic.notNull(merged.position())), Lists.plus(columns(), merged.position()));
        return table.exchange(refresh, refresh.steps().fill(old), Plans.rename(fresh, columns()));
    }

    @Override
    public Description describe() {
        String operator = "Window " + names(calls) + groupNames();
        List<Assignment> unbounded =
                Lists.filter(calls, call -> reaches.get(calls.indexOf(call)).equals(new Reach.WholePartition()));
        if (!unbounded.isEmpty()) {
            return new Description(
                    operator,
                    "Recomputes each touched partition, because of " + names(unbounded),
                    table.groups().isEmpty()
                            ? "There is one partition, so every change reads all rows"
                            : "A touched partition is large");
        }
        return new Description(
                operator,
                "Recomputes " + String.join(", and ", Lists.distinct(Lists.map(reaches, Reach::rows))),
                String.join(". ", Lists.distinct(Lists.map(reaches, Reach::costlyWhen))));
    }

    private static String names(List<Assignment> calls) {
        return String.join(
                ", ",
                Lists.distinct(Lists.map(
                        calls,
                        call -> ((Expr.Windowed) call.value()).call().function().name())));
    }
}
