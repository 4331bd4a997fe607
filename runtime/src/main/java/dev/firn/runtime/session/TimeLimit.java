package dev.firn.runtime.session;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** STATEMENT_TIMEOUT_IN_SECONDS, of a session or of a warehouse. */
final class TimeLimit {
    private TimeLimit() {}

    /**
     * Cancels the statement if the work takes longer, and then reports a timeout.
     *
     * @param seconds 0 for no limit
     * @param advice a sentence that says which limit to raise
     */
    static <T> T within(Context context, long seconds, String advice, Supplier<T> work) {
        if (seconds == 0) {
            return work.get();
        }
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, seconds, TimeUnit.SECONDS);
        var unused = late.thenAccept(passed -> {
            if (passed) {
                context.cancel();
            }
        });
        try {
            return work.get();
        } catch (SqlException e) {
            throw e.code() == ErrorCode.CANCELLED && late.isDone()
                    ? new SqlException(
                            ErrorCode.TIMEOUT, "The statement was cancelled after " + seconds + " s. " + advice)
                    : e;
        } finally {
            // Cancelling it would build an exception for every statement.
            late.complete(false);
        }
    }
}
