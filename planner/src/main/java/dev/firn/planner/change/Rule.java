package dev.firn.planner.change;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import java.util.List;
import java.util.Optional;

/**
 * How one operator is kept up to date. Rules compose like the plan that they came from, and each sees only its inputs'
 * changes and rows. A plan that a rule gives may have more columns than the rule's own.
 */
public abstract class Rule {
    /** What EXPLAIN says of it. */
    public record Description(String operator, String strategy, String costlyWhen) {}

    private final List<Rule> inputs;
    private final List<Column> columns;
    private final List<Column> key;

    protected Rule(List<Rule> inputs, List<Column> columns, List<Column> key) {
        this.inputs = inputs;
        this.columns = columns;
        this.key = key;
    }

    public final List<Rule> inputs() {
        return inputs;
    }

    /** Its output, key included. */
    public final List<Column> columns() {
        return columns;
    }

    /** Columns whose values, with NULLs equal, no two rows share. With none, there is at most one row. */
    public final List<Column> key() {
        return key;
    }

    /** Its rows computed afresh from those of its inputs. The other methods must agree with this one. */
    public abstract Plan over(List<Plan> inputs);

    /** The difference between its rows before and after; nothing if it is known that there is none. */
    public abstract Optional<Change> change(IncrementalRefresh refresh);

    /** Its rows before or after the refresh: all those within the restriction, and perhaps others. */
    public abstract Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction);

    /**
     * As {@link #rows}, for those that a lookup asks for. A rule that cannot pass the order and the limit on gives all rows
     * that have the keys.
     */
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        return rows(refresh, end, lookup.restriction(refresh));
    }

    public abstract Description describe();

    /** Where it keeps its output between refreshes, if it does. */
    public Optional<HiddenTable> state() {
        return Optional.empty();
    }
}
