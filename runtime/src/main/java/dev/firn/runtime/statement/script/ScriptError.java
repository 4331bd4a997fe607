package dev.firn.runtime.statement.script;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Script;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An error on its way to a handler, or out of the outermost block. */
final class ScriptError extends RuntimeException {
    static final String OF_STATEMENT = "STATEMENT_ERROR";
    static final String OF_EXPRESSION = "EXPRESSION_ERROR";

    private static final long serialVersionUID = 1L;

    /** The cause of an error that RAISE made, which keeps its number and words for the handlers of a caller. */
    private static final class Raised extends RuntimeException {
        private static final long serialVersionUID = 1L;
        private final int number;

        Raised(Script.DeclareException exception) {
            super(exception.message(), null, false, false);
            number = exception.code();
        }
    }

    /** The cause of an error that no handler may catch, since a runaway block could otherwise go on forever. */
    private static final class Runaway extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final SqlException error;
    /** The built-in exception that it is, unless it is a declared one. */
    private final String kind;

    private final transient BlockVariable.@Nullable Declared declared;
    private boolean routed;
    private transient BlockScope.@Nullable Catcher catcher;

    private ScriptError(SqlException error, String kind, BlockVariable.@Nullable Declared declared) {
        super(null, null, false, false);
        this.error = error;
        this.kind = kind;
        this.declared = declared;
    }

    static ScriptError of(SqlException error, String kind) {
        return new ScriptError(error, kind, null);
    }

    static ScriptError raised(BlockVariable.Declared declared, Position position) {
        Script.DeclareException exception = declared.exception();
        Problem problem = new Problem(
                ErrorCode.RAISED,
                "Uncaught exception of type '" + exception.name() + "' (" + exception.code() + "): "
                        + exception.message(),
                position);
        return new ScriptError(new SqlException(problem, new Raised(exception)), "", declared);
    }

    static SqlException runaway(String message) {
        return SqlException.causedBy(new Runaway(), ErrorCode.LIMIT_EXCEEDED, message);
    }

    /** The same error, to be routed anew. */
    ScriptError again() {
        return new ScriptError(error, kind, declared);
    }

    /** The handler that takes it, as seen from where it first arose. */
    Optional<BlockScope.Catcher> route(BlockScope scope) {
        if (!routed) {
            routed = true;
            catcher = error.getCause() instanceof Runaway
                    ? null
                    : scope.catcher(this).orElse(null);
        }
        return Optional.ofNullable(catcher);
    }

    @SuppressWarnings("ReferenceEquality") // Two declarations are two exceptions, however alike.
    boolean isNamed(String name, Optional<BlockVariable> meaning) {
        return name.equals("OTHER") || name.equals(kind) || (meaning.isPresent() && meaning.get() == declared);
    }

    SqlException error() {
        return error;
    }

    int number() {
        return error.getCause() instanceof Raised raised
                ? raised.number
                : Integer.parseInt(error.code().number());
    }

    String text() {
        return error.getCause() instanceof Raised raised
                ? String.valueOf(raised.getMessage())
                : error.problem().message();
    }
}
