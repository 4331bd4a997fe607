package dev.firn.actors.api;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The state of a table.
 *
 * @param name with its database and schema
 * @param version the latest
 * @param rows how many that version has
 * @param schedule empty for a base table
 * @param frontier empty for a base table, and for a dynamic table that has not been loaded
 */
public record TableInfo(
        String name, TableVersion version, long rows, Optional<Schedule> schedule, Optional<Frontier> frontier) {

    /**
     * How a dynamic table is being refreshed.
     *
     * @param suspended whether it, or a table upstream of it, is
     * @param failure why its last refresh failed, if it did. Without the MONITOR privilege, only that it failed
     */
    public record Schedule(Lag lag, String warehouse, boolean suspended, Optional<String> failure) {}

    /**
     * What a dynamic table's rows reflect.
     *
     * @param dataTimestamp the instant of the base tables
     * @param inputs the version consumed of each table that it reads and the role can see, by qualified name
     */
    public record Frontier(Instant dataTimestamp, Map<String, TableVersion> inputs) {}
}
