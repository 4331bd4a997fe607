package dev.firn.runtime.embedded;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns any failure into a {@link SqlException}, whose code and message are fit to show to a user. */
public final class SqlExceptions {
    private static final Logger LOG = LoggerFactory.getLogger(SqlExceptions.class);

    private SqlExceptions() {}

    static <T> T translating(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw of(e);
        }
    }

    /** A failure that was not meant for users is logged. */
    public static SqlException of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        } else if (failure instanceof SqlException known) {
            return known;
        } else if (failure instanceof StackOverflowError) {
            return SqlException.causedBy(
                    failure,
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement is nested too deeply. Split it into simpler ones.");
        } else if (failure instanceof OutOfMemoryError) {
            return SqlException.causedBy(
                    failure,
                    ErrorCode.OUT_OF_RESOURCES,
                    "The statement ran out of Java heap. Select fewer rows, or raise -Xmx in FIRN_OPTS.");
        } else if (failure instanceof UncheckedIOException) {
            LOG.error("Storage failed", failure);
            return SqlException.causedBy(
                    failure,
                    ErrorCode.STORAGE,
                    "Firn could not read or write its files. Check the disk; the log has details.");
        }
        LOG.error("Unexpected failure", failure);
        return SqlException.causedBy(
                failure, ErrorCode.INTERNAL, "Internal error. This is a fault in Firn; the log has details.");
    }
}
