package dev.firn.planner.error;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A failure as a value, fit for replies and history. The message says what to do about it. */
public record Problem(
        ErrorCode code,
        String message,
        @Nullable Position position,
        @Nullable InputRow row) {

    public Problem(ErrorCode code, String message, @Nullable Position position) {
        this(code, message, position, null);
    }

    /** The message with its place in the SQL. */
    public String text() {
        return position == null ? message : "At " + position + ": " + message;
    }

    /** For someone who may read the tables whose ids pass the test. The row joins the message, or is left out. */
    public Problem shownTo(Predicate<String> mayRead) {
        return row != null && row.tables().stream().allMatch(mayRead)
                ? new Problem(code, message + " " + row.text(), position)
                : new Problem(code, message, position);
    }
}
