package dev.firn.actors.messaging;

import dev.firn.actors.protocol.HistoryLog;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Failures as values that fit into messages and events. */
public final class Problems {
    public static final Problem CANCELLED = new Problem(ErrorCode.CANCELLED, "The statement was cancelled.", null);

    public static final Problem DROPPED = new Problem(
            ErrorCode.NOT_FOUND,
            "An object that the statement uses has just been dropped or replaced. Run the statement again.",
            null);

    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
    private static final int MAX_LENGTH = 2000;

    private Problems() {}

    /** What to tell a user of a failure. One that was not meant for users is logged. */
    public static Problem of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (failure instanceof SqlException sql) {
            return new Problem(
                    sql.code(),
                    shorten(sql.problem().text()),
                    null,
                    sql.problem().row());
        }
        if (failure instanceof CancellationException) {
            return CANCELLED;
        }
        if (failure instanceof RejectedExecutionException) {
            return new Problem(ErrorCode.UNAVAILABLE, "Firn is shutting down.", null);
        }
        LOG.error("Unexpected failure", failure);
        return failure instanceof OutOfMemoryError
                ? new Problem(ErrorCode.OUT_OF_RESOURCES, "The Java heap is full. Give Firn more with -Xmx.", null)
                : new Problem(ErrorCode.INTERNAL, "Firn failed unexpectedly. Its log has the details.", null);
    }

    public static String shorten(String text) {
        return HistoryLog.clip(text, MAX_LENGTH);
    }
}
