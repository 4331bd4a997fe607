package dev.firn.runtime;

import dev.firn.planner.error.SqlException;
import dev.firn.runtime.embedded.SqlExceptions;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A failure, with Snowflake's error number where it has one. The message says what went wrong and what to do. */
public final class FirnException extends RuntimeException {
    private static final long serialVersionUID = 1L;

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

    /** Calls an internal class, and gives its failure the public type. */
    static <T> T translating(Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlException e) {
            throw new FirnException(e);
        }
    }

    static <T> CompletableFuture<T> translating(CompletableFuture<T> outcome) {
        return outcome.exceptionally(failure -> {
            throw of(failure);
        });
    }

    static void running(Runnable work) {
        translating(() -> {
            work.run();
            return true;
        });
    }

    static FirnException of(Throwable failure) {
        return new FirnException(SqlExceptions.of(failure));
    }
}
