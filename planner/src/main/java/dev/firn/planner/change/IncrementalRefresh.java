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
    /** A netted change in a temporary table, and not empty. */
    public record Settled(Change change, TemporaryTable table) {}

    private final Steps steps;
    private final Instant before;
    private final Instant after;
    private final IdentityHashMap<Rule, Optional<Change>> changes = new IdentityHashMap<>();
    private final IdentityHashMap<Rule, Optional<Settled>> settled = new IdentityHashMap<>();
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

    public Instant clock(RefreshEnd moment) {
        return moment == RefreshEnd.BEFORE ? before : after;
    }

    public Optional<Change> change(Rule rule) {
        Optional<Change> change = changes.get(rule);
        if (change == null) {
            // Hidden tables below must move on even if this rule has no use for their change.
            rule.inputs().forEach(this::change);
            change = rule.change(this);
            changes.put(rule, change);
        }
        return change;
    }

    /** The rule's change, for a reader that needs it more than once or wants to know that it is real. */
    public Optional<Settled> settled(Rule rule) {
        Optional<Settled> result = settled.get(rule);
        if (result == null) {
            result = change(rule).flatMap(change -> {
                TemporaryTable known = netted.get(change.rows());
                return known != null
                        ? Optional.of(new Settled(change, known))
                        : settle(change.map(rows -> Plans.select(rows, Lists.plus(rule.columns(), change.weight())))
                                .net(rule.columns(), List.of()));
            });
            settled.put(rule, result);
            changes.put(rule, result.map(Settled::change));
        }
        return result;
    }

    /** Fills a table with a change that is already net; nothing if it turns out empty. */
    public Optional<Settled> settle(Change change) {
        TemporaryTable table = steps.fill(change.rows());
        netted.put(table.scan(), table);
        return table.rows() == 0 ? Optional.empty() : Optional.of(new Settled(change.map(rows -> table.scan()), table));
    }

    /** A table that is filled for the first who asks under a name, and kept for the rest. */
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
