package dev.firn.actors.protocol;

import dev.firn.planner.error.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Why a dynamic table does not refresh by itself.
 *
 * @param upstream the id of the table that it waits for, if it is not suspended in its own right
 * @param problem the last of the failures that suspended it; none if a user did, or it is a new clone
 */
public record Suspension(
        long since,
        @Nullable Problem problem,
        boolean cloned,
        @Nullable String upstream) {
    /** Snowflake's reason code. */
    public String code() {
        return (upstream == null ? "" : "UPSTREAM_")
                + (cloned ? "CLONED_AUTO_SUSPENDED" : problem == null ? "USER_SUSPENDED" : "SUSPENDED_DUE_TO_ERRORS");
    }

    /** The suspension as the consumers of that table inherit it. */
    public Suspension inheritedFrom(String table) {
        return upstream == null ? new Suspension(since, problem, cloned, table) : this;
    }
}
