package dev.firn.planner.bind.query;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes and places the binder's errors. */
public final class BindErrors {
    private static final String WITHIN = "In ";

    private BindErrors() {}

    public static SqlException invalid(String message, @Nullable Position position) {
        return new SqlException(ErrorCode.INVALID_STATEMENT, message, position);
    }

    public static SqlException unsupported(String message, Position position) {
        return new SqlException(ErrorCode.UNSUPPORTED, message, position);
    }

    /** Gives a failure this place, unless it has a more exact one. */
    public static <T> T at(Position position, Supplier<T> binding) {
        try {
            return binding.get();
        } catch (SqlException e) {
            throw e.at(position);
        }
    }

    /** Tells of a failure in an object's stored text, whose positions mean nothing in the statement. */
    public static <T> T within(String object, Supplier<T> binding) {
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
}
