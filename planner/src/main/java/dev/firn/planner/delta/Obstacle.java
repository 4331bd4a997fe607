package dev.firn.planner.delta;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Why a query cannot be maintained incrementally.
 *
 * @param names the ways in which SQL names the construct
 */
public record Obstacle(String construct, List<String> names, String why, String wayOut) {
    static final Obstacle RECURSION = new Obstacle(
            "A recursive CTE",
            List.of("RECURSIVE"),
            "can change any number of rows in ways that no rule follows",
            "Unroll it to a fixed depth with joins");
    static final Obstacle STAMP = new Obstacle(
            "CURRENT_TIMESTAMP or the like outside a filter",
            List.of(
                    "CURRENT_TIMESTAMP",
                    "CURRENT_TIME",
                    "LOCALTIMESTAMP",
                    "LOCALTIME",
                    "SYSDATE",
                    "SYSTIMESTAMP",
                    "GETDATE",
                    "NOW"),
            "gives every row a new value on every refresh",
            "Store the time in the source table");

    static Obstacle volatileFunction(String name) {
        return new Obstacle(
                name + "()",
                List.of(name),
                "gives a new value on every refresh",
                "Store the value in the source table");
    }

    /** What SHOW and the refresh history say. */
    public String reason() {
        return construct + " " + why + ".";
    }

    /** The refusal of REFRESH_MODE = INCREMENTAL, given where the query calls each function. */
    public SqlException refusal(String table, Map<String, Position> calls) {
        String message = "Dynamic table " + table + " cannot be refreshed incrementally. " + reason() + " " + wayOut
                + ", or set REFRESH_MODE = FULL.";
        return new SqlException(
                ErrorCode.NOT_INCREMENTAL,
                message,
                names.stream()
                        .map(calls::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }
}
