package dev.firn.planner.change;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import java.util.List;
import java.util.Optional;

/**
 * How one operator is kept up to date. Rules compose like the plan that they came from, and each sees only its inputs'
 * changes and rows. A plan that a rule gives may have more columns than the rule's own.
 */
public interface Rule {
    /** What EXPLAIN says of it. */
    record Description(String operator, String strategy, String costlyWhen) {}

    List<Rule> inputs();

    /** Its output, key included. */
    List<Column> columns();

    /** Columns whose values, with NULLs equal, no two rows share. With none, there is at most one row. */
    List<Column> key();

    /** Its rows computed afresh from those of its inputs: the oracle for everything below. */
    Plan over(List<Plan> inputs);

    /** The difference between its rows before and after; nothing if it is known that there is none. */
    Optional<Change> change(IncrementalRefresh round);

    /** Some of its rows at a moment: all those within the restriction, and perhaps others. */
    Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction);

    Description describe();

    /** Where it keeps its output between refreshes, if it does. */
    default Optional<HiddenTable> state() {
        return Optional.empty();
    }
}
