package dev.firn.planner.syntax;

import java.util.List;

/** A scripting block, a CALL, an EXECUTE IMMEDIATE, or a statement with INTO. */
public sealed interface Procedural extends Statement {
    record Anonymous(Script.Block block) implements Procedural {}

    record Call(Expression.Call call) implements Procedural {}

    /** The arguments are the values of the text's bind parameters. */
    record ExecuteImmediate(Expression text, List<Expression> arguments) implements Procedural {}

    /** SELECT or CALL with INTO: the one row of the statement goes into a block's variables. */
    record Into(Statement statement, List<Name> variables) implements Procedural {}
}
