package dev.firn.planner.error;

import org.jspecify.annotations.Nullable;

/** A {@link Problem} being thrown. */
public final class SqlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Problem problem;

    public SqlException(Problem problem, @Nullable Throwable cause) {
        super(problem.text(), cause);
        this.problem = problem;
    }

    public SqlException(Problem problem) {
        this(problem, null);
    }

    public SqlException(ErrorCode code, String message) {
        this(new Problem(code, message, null));
    }

    public SqlException(ErrorCode code, String message, @Nullable Position position) {
        this(new Problem(code, message, position));
    }

    public static SqlException causedBy(Throwable cause, ErrorCode code, String message) {
        return new SqlException(new Problem(code, message, null), cause);
    }

    public Problem problem() {
        return problem;
    }

    public ErrorCode code() {
        return problem.code();
    }

    /** The same failure at a place in the SQL, unless it already has a more exact one. */
    public SqlException at(Position position) {
        return problem.position() != null
                ? this
                : new SqlException(new Problem(problem.code(), problem.message(), position, problem.row()), getCause());
    }
}
