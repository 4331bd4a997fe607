package dev.firn.planner.change;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One incremental refresh in progress. Each rule's change is computed once, however many rules ask for it. */
public final class IncrementalRefresh {
    /** A change in a temporary table. It has at least one row, and no rows that cancel. */
    public record MaterializedChange(Change change, TemporaryTable table) {}

    private final Steps steps;
    private final Instant before;
    private final Instant after;
    private final IdentityHashMap<Rule, Optional<Change>> changes;
    private final IdentityHashMap<Rule, Optional<MaterializedChange>> materialized;
    private final IdentityHashMap<Plan, TemporaryTable> netted;
    private final IdentityHashMap<Object, TemporaryTable> named;
    private final Map<Rule, TemporaryTable> given;

    public IncrementalRefresh(Steps steps, Instant before, Instant after) {
        this.steps = steps;
        this.before = before;
        this.after = after;
        changes = new IdentityHashMap<>();
        materialized = new IdentityHashMap<>();
        netted = new IdentityHashMap<>();
        named = new IdentityHashMap<>();
        given = Map.of();
    }

    private IncrementalRefresh(IncrementalRefresh shared, Map<Rule, TemporaryTable> given) {
        steps = shared.steps;
        before = shared.before;
        after = shared.after;
        changes = shared.changes;
        materialized = shared.materialized;
        netted = shared.netted;
        named = shared.named;
        this.given = given;
    }

    /** The same refresh for reading one round of a recursion, in which the rule of the previous round has these rows. */
    public IncrementalRefresh giving(Rule previousRound, TemporaryTable rows) {
        return new IncrementalRefresh(this, Map.of(previousRound, rows));
    }

    public Optional<TemporaryTable> given(Rule previousRound) {
        return Optional.ofNullable(given.get(previousRound));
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
                if (known != null) {
                    return Optional.of(new MaterializedChange(change, known));
                }
                Change own = change.map(rows -> Plans.select(rows, Lists.plus(rule.columns(), change.weight())));
                return materialize(own.disjoint() ? own : own.net(rule.columns(), List.of()));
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

    /** Whether an index answers the lookup that gave these rows, so that they are few. */
    public boolean isIndexed(Plan found) {
        if (found instanceof Plan.Filter filter && filter.input() instanceof Plan.Scan scan) {
            return steps.isIndexed(scan, filter.condition());
        }
        return found instanceof Plan.Scan scan
                ? steps.isIndexed(scan, Expr.TRUE)
                : found.inputs().stream().anyMatch(this::isIndexed);
    }

    /** Whether reading all of a rule's rows would read a large table. */
    public boolean isLarge(Rule rule) {
        if (rule.state().isPresent()) {
            return steps.isLarge(rule.state().get().part());
        }
        if (rule.inputs().isEmpty()) {
            return !given.containsKey(rule)
                    && Plans.scans(rule.over(List.of())).stream().anyMatch(this::isLarge);
        }
        return rule.inputs().stream().anyMatch(this::isLarge);
    }

    /** In the plans of rules, a recursion has the number of its hidden table. */
    private boolean isLarge(Plan.Scan scan) {
        return scan.source() instanceof Source.PreviousRound round
                ? steps.isLarge(Math.toIntExact(round.recursion()))
                : scan.source() instanceof Source.Table table && steps.isLarge(table);
    }
}
