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
    static final Obstacle CORRELATED_RECURSION = new Obstacle(
            "A recursive CTE that reads columns of an outer query",
            List.of("RECURSIVE"),
            "runs once for each outer row",
            "Start the recursion from all the outer values, and join its rows");

    static final Obstacle ENDLESS_RECURSION = new Obstacle(
            "A recursive CTE whose step has no condition",
            List.of("RECURSIVE"),
            "has more rows than can be stored",
            "End it with a WHERE in the step");
    static final Obstacle STAMP = new Obstacle(
            "CURRENT_TIMESTAMP or the like beneath an aggregate, a window, a LIMIT, a lambda or a recursion",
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
            "Read the clock in the outermost select list, or store the time in the source table");

    static Obstacle volatileFunction(String name) {
        return new Obstacle(
                name + "()",
                List.of(name),
                "gives a new value on every refresh",
                "Store the value in the source table");
    }

    /** The form says what the step does, as in "has a LIMIT". */
    static Obstacle recursiveStep(String form) {
        return new Obstacle(
                "A recursive CTE whose step " + form,
                List.of("RECURSIVE"),
                "computes each round from the whole of the one before",
                "Have the step only join, filter and project the CTE's rows");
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
