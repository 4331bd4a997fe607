package dev.firn.planner.change;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One incremental refresh in progress. Each rule's change is computed once, however many rules ask for it. */
public final class IncrementalRefresh {
    /** A change in a temporary table. It has at least one row, and no rows that cancel. */
    public record MaterializedChange(Change change, TemporaryTable table) {}

    private final Steps steps;
    private final Instant before;
    private final Instant after;
    private final IdentityHashMap<Rule, Optional<Change>> changes = new IdentityHashMap<>();
    private final IdentityHashMap<Rule, Optional<MaterializedChange>> materialized = new IdentityHashMap<>();
    private final IdentityHashMap<Plan, TemporaryTable> netted = new IdentityHashMap<>();

    private final IdentityHashMap<Object, TemporaryTable> named = new IdentityHashMap<>();

    public IncrementalRefresh(Steps steps, Instant before, Instant after) {
        this.steps = steps;
        this.before = before;
        this.after = after;
    }

    public Steps steps() {
        return steps;
    }

    public Instant clock(RefreshEnd end) {
        return end == RefreshEnd.BEFORE ? before : after;
    }

    public Optional<Change> change(Rule rule) {
        Optional<Change> change = changes.get(rule);
        if (change == null) {
            // The inputs' hidden tables must be updated even if this rule does not use their change.
            rule.inputs().forEach(this::change);
            change = rule.change(this);
            changes.put(rule, change);
        }
        return change;
    }

    /** The rule's change in a temporary table, for a caller that reads it twice or must know whether it is empty. */
    public Optional<MaterializedChange> materializedChange(Rule rule) {
        Optional<MaterializedChange> result = materialized.get(rule);
        if (result == null) {
            result = change(rule).flatMap(change -> {
                TemporaryTable known = netted.get(change.rows());
                return known != null
                        ? Optional.of(new MaterializedChange(change, known))
                        : materialize(change.map(
                                        rows -> Plans.select(rows, Lists.plus(rule.columns(), change.weight())))
                                .net(rule.columns(), List.of()));
            });
            materialized.put(rule, result);
            changes.put(rule, result.map(MaterializedChange::change));
        }
        return result;
    }

    /** Stores a change that has no cancelling rows in a temporary table. Empty if it has no rows. */
    public Optional<MaterializedChange> materialize(Change change) {
        TemporaryTable table = steps.fill(change.rows());
        netted.put(table.scan(), table);
        return table.rows() == 0
                ? Optional.empty()
                : Optional.of(new MaterializedChange(change.map(rows -> table.scan()), table));
    }

    /** Computes a temporary table on the first call with a name, and returns the same table on later calls. */
    public TemporaryTable once(Object name, Supplier<TemporaryTable> filling) {
        TemporaryTable table = named.get(name);
        if (table == null) {
            table = filling.get();
            named.put(name, table);
        }
        return table;
    }

    /** Whether reading all of a rule's rows would read a large table. */
    public boolean isLarge(Rule rule) {
        if (rule.state().isPresent()) {
            return steps.isLarge(rule.state().get().part());
        }
        if (rule.inputs().isEmpty()) {
            return Plans.tables(rule.over(List.of())).stream().anyMatch(steps::isLarge);
        }
        return rule.inputs().stream().anyMatch(this::isLarge);
    }
}
