package dev.firn.runtime;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A failure, with Snowflake's error number where it has one. The message says what went wrong and what to do. */
public final class FirnException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(FirnException.class);

    private final String code;
    private final String sqlState;

    private FirnException(SqlException failure) {
        super(failure.getMessage(), failure);
        this.code = failure.code().number();
        this.sqlState = failure.code().sqlState();
    }

    /** Six digits, such as {@code 002003} for an object that does not exist. */
    public String code() {
        return code;
    }

    /** The five characters of the SQL standard, such as {@code 42S02}. */
    public String sqlState() {
        return sqlState;
    }

    /** Runs the work, so that whatever goes wrong comes out as this one type and in Firn's own words. */
    static <T> T translating(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw of(e);
        }
    }

    static void running(Runnable work) {
        translating(() -> {
            work.run();
            return true;
        });
    }

    static FirnException of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        } else if (failure instanceof FirnException translated) {
            return translated;
        } else if (failure instanceof SqlException refusal) {
            return new FirnException(refusal);
        } else if (failure instanceof StackOverflowError) {
            return of(
                    failure,
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement is nested too deeply. Split it into simpler ones.");
        } else if (failure instanceof OutOfMemoryError) {
            return of(
                    failure,
                    ErrorCode.OUT_OF_RESOURCES,
                    "The statement ran out of Java heap. Select fewer rows, or raise -Xmx in FIRN_OPTS.");
        } else if (failure instanceof UncheckedIOException) {
            LOG.error("Storage failed", failure);
            return of(
                    failure,
                    ErrorCode.STORAGE,
                    "Firn could not read or write its files. Check the disk; the log has details.");
        }
        LOG.error("Unexpected failure", failure);
        return of(failure, ErrorCode.INTERNAL, "Internal error. This is a fault in Firn; the log has details.");
    }

    private static FirnException of(Throwable cause, ErrorCode code, String message) {
        return new FirnException(SqlException.causedBy(cause, code, message));
    }
}
