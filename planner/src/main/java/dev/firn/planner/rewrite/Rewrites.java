package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Plan;

/** The passes, in order. Ad-hoc queries skip them, since DuckDB has its own. */
public final class Rewrites {
    private Rewrites() {}

    /** The same rows with joins in place of subqueries, filters low, and only the columns that are needed. */
    public static Plan normalize(Plan query) {
        Plan joined = FilterPushdown.apply(Decorrelation.apply(query));
        return ColumnPruning.keep(GroupReduction.apply(joined, query), query.columns());
    }
}
