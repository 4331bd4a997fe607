package dev.firn.planner.syntax;

import dev.firn.planner.error.Position;
import dev.firn.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a scripting block. Its statements and expressions are kept as text and parsed when they run, because a
 * variable can supply a name in them.
 */
public sealed interface Script {
    Position position();

    /** A statement or an expression, and where it starts. */
    record Text(String sql, Position start) {}

    /** What a variable is given. A query in parentheses is both: a scalar subquery, and the rows of a RESULTSET. */
    record Value(@Nullable Text expression, @Nullable Text statement) {}

    record Block(List<Script> declarations, List<Script> body, List<Handler> handlers, Position position)
            implements Script {}

    /** One WHEN of EXCEPTION. A handler that resumes continues after the step that failed. */
    record Handler(List<Name> exceptions, boolean resumes, List<Script> body) {}

    /** Without a type, the variable takes that of its first value. */
    record DeclareVariable(
            Name name, @Nullable SqlType type, @Nullable Value value, Position position) implements Script {}

    record DeclareResultSet(Name name, @Nullable Value value, Position position) implements Script {}

    /** Over a query, or else over a RESULTSET. */
    record DeclareCursor(
            Name name, @Nullable Text query, @Nullable Name resultSet, Position position) implements Script {}

    record DeclareException(Name name, int code, String message, Position position) implements Script {}

    record Assign(Name name, Value value, Position position) implements Script {}

    record Sql(Text statement, Position position) implements Script {}

    /** IF or CASE. With a subject, each branch's test is a value to compare it with. */
    record Choice(@Nullable Text subject, List<Branch> branches, List<Script> otherwise, Position position)
            implements Script {}

    record Branch(Text test, List<Script> body) {}

    /** A loop's steps, and the label after its END. */
    record Body(List<Script> steps, @Nullable String label) {}

    /** LOOP, WHILE or REPEAT. */
    record Loop(@Nullable Text entry, Body body, @Nullable Text until, Position position) implements Script {}

    record Count(Name counter, boolean reverse, Text first, Text last, Body body, Position position)
            implements Script {}

    /** FOR over a cursor or a RESULTSET, or else over a query. */
    record Each(Name row, @Nullable Name source, @Nullable Text query, Body body, Position position)
            implements Script {}

    /** BREAK, which leaves the loop, or CONTINUE. Without a label it means the innermost. */
    record Jump(boolean leaves, @Nullable String label, Position position) implements Script {}

    record Return(@Nullable Value value, Position position) implements Script {}

    /** Of a RESULTSET or a cursor. */
    record ReturnTable(Name source, Position position) implements Script {}

    /** Without a name, the exception that is being handled. */
    record Raise(@Nullable Name exception, Position position) implements Script {}

    record Open(Name cursor, List<Text> arguments, Position position) implements Script {}

    record Fetch(Name cursor, List<Name> into, Position position) implements Script {}

    record Close(Name cursor, Position position) implements Script {}
}
