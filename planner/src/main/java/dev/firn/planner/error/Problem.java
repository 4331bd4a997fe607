package dev.firn.planner.error;

import org.jspecify.annotations.Nullable;

/** A failure as a value, fit for replies and history. The message says what to do about it. */
public record Problem(
        ErrorCode code, String message, @Nullable Position position) {
    /** The message with its place in the SQL. */
    public String text() {
        return position == null ? message : "At " + position + ": " + message;
    }
}
