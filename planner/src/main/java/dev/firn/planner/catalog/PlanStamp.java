package dev.firn.planner.catalog;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Tells a dynamic table's rows from its definition. DDL that changes what the table computes stamps the definition, and
 * the table's actor knows the stamp that its rows were built under.
 *
 * @param at when the DDL ran, which is later for each stamp of a table; 0 for rows from before any
 * @param fingerprint of the plan; empty if the query did not bind
 */
public record PlanStamp(long at, String fingerprint) {
    /** The option of a dynamic table that holds its last stamp. */
    private static final String OPTION = "REDEFINED";

    /** None if the table has never been redefined. */
    public static Optional<PlanStamp> of(DynamicTableDefinition table) {
        return Optional.ofNullable(table.options().get(OPTION))
                .map(text -> text.split(" ", 2))
                .map(parts -> new PlanStamp(Long.parseLong(parts[0]), parts[1]));
    }

    public DynamicTableDefinition applyTo(DynamicTableDefinition table) {
        Map<String, String> options = new TreeMap<>(table.options());
        options.put(OPTION, at + " " + fingerprint);
        return table.withOptions(options);
    }

    /** Whether rows with the other stamp are those of an earlier definition. */
    public boolean outdates(PlanStamp rows) {
        return at > rows.at && !fingerprint.equals(rows.fingerprint);
    }
}
