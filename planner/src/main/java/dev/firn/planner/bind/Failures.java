package dev.firn.planner.bind;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Snippet;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes and places the binder's errors. */
final class Failures {
    private static final String WITHIN = "In ";

    private Failures() {}

    static SqlException invalid(String message, @Nullable Position position) {
        return new SqlException(ErrorCode.INVALID_STATEMENT, message, position);
    }

    static SqlException unsupported(String message, Position position) {
        return new SqlException(ErrorCode.UNSUPPORTED, message, position);
    }

    /** Gives a failure this place, unless it has a more exact one. */
    static <T> T at(Position position, Supplier<T> binding) {
        try {
            return binding.get();
        } catch (SqlException e) {
            throw e.at(position);
        }
    }

    /** Tells of a failure in an object's stored text, whose positions mean nothing in the statement. */
    static <T> T within(String object, Supplier<T> binding) {
        try {
            return binding.get();
        } catch (SqlException e) {
            Problem problem = e.problem();
            String place = problem.position() == null ? "" : ", at " + problem.position();
            String message = problem.message().startsWith(WITHIN)
                    ? problem.message()
                    : WITHIN + object + place + ": " + problem.message();
            throw SqlException.causedBy(e, e.code(), message);
        }
    }

    /** An expression that fails the statement when it is evaluated. */
    static Expr raising(ErrorCode code, String message, SqlType type) {
        return new Snippet("ERROR", Sql.raise(code, "%1$s")).of(type, Expr.Literal.text(message));
    }
}
