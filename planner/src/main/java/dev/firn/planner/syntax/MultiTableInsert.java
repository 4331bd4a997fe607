package dev.firn.planner.syntax;

import dev.firn.planner.plan.Lists;
import java.util.List;

/**
 * INSERT ALL or INSERT FIRST.
 *
 * @param first whether a row goes only to the first branch whose condition holds
 * @param otherwise where a row goes if no condition holds, which without branches is every row
 */
public record MultiTableInsert(
        boolean overwrite, boolean first, List<Branch> branches, List<Into> otherwise, Query rows)
        implements Statement {
    public record Branch(Expression condition, List<Into> targets) {}

    /** No columns means all of the table's, and no values all of the query's. */
    public record Into(Name table, List<Name> columns, List<Expression> values) {}

    /** Every INTO, as written. */
    public List<Into> targets() {
        return Lists.concat(Lists.flatMap(branches, Branch::targets), otherwise);
    }
}
