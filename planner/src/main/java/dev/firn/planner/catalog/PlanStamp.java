package dev.firn.planner.catalog;

import java.util.Optional;

/**
 * Shows whether a dynamic table's rows match its definition. DDL that changes what the table computes stamps the
 * definition, and the table's actor records the stamp under which it built the rows.
 *
 * @param at when the DDL ran, which is later for each stamp of a table; 0 for rows from before any
 * @param fingerprint of the plan; empty if the query did not bind
 */
public record PlanStamp(long at, String fingerprint) {
    /** None if the table has never been redefined. */
    public static Optional<PlanStamp> of(DynamicTableDefinition table) {
        return table.options().get(OptionKey.REDEFINED);
    }

    public DynamicTableDefinition applyTo(DynamicTableDefinition table) {
        return table.withOptions(table.options().with(OptionKey.REDEFINED, this));
    }

    /** Whether rows with the other stamp are those of an earlier definition. */
    public boolean outdates(PlanStamp rows) {
        return at > rows.at && !fingerprint.equals(rows.fingerprint);
    }
}
