package dev.firn.runtime.statement.script;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.bind.query.BoundCall;
import dev.firn.planner.catalog.Routine.Overload;
import dev.firn.planner.catalog.Routine.Trait;
import dev.firn.planner.consent.CallStack;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Types;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Procedural;
import dev.firn.planner.syntax.Script;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Anonymous blocks, CALL and EXECUTE IMMEDIATE. */
public record Scripting(QueryExecutor queries, StatementRunner statements) {
    /** How deep statements can run within statements. */
    private static final int MAX_DEPTH = 64;

    private static final String WITHIN = "In ";

    public void register() {
        statements.handle(Procedural.Anonymous.class, this::anonymous);
        statements.handle(Procedural.Call.class, this::call);
        statements.handle(Procedural.ExecuteImmediate.class, this::immediate);
        statements.handle(Procedural.Into.class, (context, into) -> {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "INTO sets the variables of a block, and this statement is in none. Use SET, or INSERT ... SELECT.",
                    into.variables().get(0).position());
        });
    }

    private Rows anonymous(OperationContext context, Procedural.Anonymous statement) {
        Interpreter.Exit exit = new Interpreter(queries, statements, context).run(statement.block(), Map.of());
        return exit instanceof Interpreter.ReturnedTable table
                ? table.rows()
                : cell("anonymous block", ((Interpreter.Returned) exit).value());
    }

    private Rows immediate(OperationContext context, Procedural.ExecuteImmediate statement) {
        checkDepth(context);
        Function<Expression, Expr.Literal> value = given ->
                Evaluator.evaluate(queries, context, queries.binder(context).expression(given, List.of()));
        String sql = Literals.textOf(value.apply(statement.text()))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_ARGUMENTS,
                        "EXECUTE IMMEDIATE needs text that is not NULL. Look for a NULL among the parts that it was joined from.",
                        statement.text().position()));
        List<Expr.Literal> arguments = Lists.map(statement.arguments(), value);
        return within(
                "the text of EXECUTE IMMEDIATE",
                () -> context.nested(
                        sql,
                        inner -> Evaluator.kept(
                                context,
                                statements.parseAndRun(inner.with(BindValues.of(arguments)), SqlText.of(sql)))));
    }

    private Rows call(OperationContext context, Procedural.Call statement) {
        Name called = statement.call().name();
        if (called.qualifier().isEmpty() && called.last().startsWith("SYSTEM$")) {
            return cell(
                    called.last(),
                    Evaluator.evaluate(
                            queries, context, queries.binder(context).expression(statement.call(), List.of())));
        }
        checkDepth(context);
        BoundCall bound = queries.binder(context).call(statement.call());
        Overload overload = bound.overload();
        CallStack calls = callsInside(context, bound, called);
        String name = bound.procedure().name();
        Map<String, Expr.Literal> arguments = Lists.pair(
                Lists.map(overload.parameters(), Field::name),
                Lists.map(bound.arguments(), argument -> Evaluator.evaluate(queries, context, argument)));
        if (overload.has(Trait.STRICT) && arguments.values().stream().anyMatch(Literals::isNull)) {
            return overload.result() == null
                    ? new Rows(overload.columns(), List.of())
                    : cell(name, Expr.Literal.nullOf(overload.result()));
        }
        return within("procedure " + context.names().qualified(bound.procedure()), () -> {
            Script.Block block = SqlParser.block(SqlText.of(overload.body().sql()));
            Supplier<Interpreter.Exit> body = () -> context.session()
                    .inOwnScope(calls, () -> new Interpreter(queries, statements, context).run(block, arguments));
            Interpreter.Exit exit = overload.has(Trait.CALLERS_RIGHTS)
                    ? body.get()
                    : context.view().asOwnerOf(bound.procedure(), body);
            return overload.result() == null
                    ? table(exit, overload.columns())
                    : cell(name, result(context, exit, overload));
        });
    }

    /** A temporary procedure is part of what made it. */
    private static CallStack callsInside(OperationContext context, BoundCall call, Name name) {
        CallStack outside = context.session().calls();
        if (context.session().temporaries().holds(call.procedure().id())) {
            return outside;
        }
        return call.overload().has(Trait.CALLERS_RIGHTS)
                ? outside.calling(context.view().lasting(), call.procedure(), name)
                : CallStack.of(call.procedure());
    }

    private Expr.Literal result(OperationContext context, Interpreter.Exit exit, Overload overload) {
        SqlType type = requireNonNull(overload.result());
        if (!(exit instanceof Interpreter.Returned returned)) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    "It returned a table, and is declared to return " + type + ". Declare RETURNS TABLE ().");
        }
        if (overload.has(Trait.NOT_NULL) && Literals.isNull(returned.value())) {
            throw new SqlException(ErrorCode.NULL_NOT_ALLOWED, "It returned NULL, and is declared NOT NULL.");
        }
        return Evaluator.evaluate(queries, context, Casts.explicit(context.settings(), returned.value(), type));
    }

    /** Declared columns give their names to the result's, which must be of their kinds. */
    private static Rows table(Interpreter.Exit exit, List<Field> declared) {
        if (!(exit instanceof Interpreter.ReturnedTable returned)) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH, "It is declared to return a table. End it with RETURN TABLE(...).");
        }
        Rows rows = returned.rows();
        if (declared.isEmpty()) {
            return rows;
        }
        boolean fits = declared.size() == rows.columns().size()
                && !Lists.zip(
                                declared,
                                rows.columns(),
                                (wanted, found) -> found.type().is(wanted.type().kind())
                                        || found.type().is(SqlType.Kind.NULL))
                        .contains(false);
        if (!fits) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    "It returned columns of the types " + Lists.map(rows.columns(), Field::type)
                            + ", and is declared with " + Lists.map(declared, Field::type)
                            + ". Cast them, or declare RETURNS TABLE ().");
        }
        return new Rows(
                Lists.zip(rows.columns(), declared, (found, wanted) -> found.named(wanted.name())), rows.values());
    }

    private static Rows cell(String name, Expr.Literal value) {
        return new Rows(
                List.of(Field.of(1, name, Types.storable(value.type()))),
                List.of(Collections.singletonList(value.value())));
    }

    private static void checkDepth(OperationContext context) {
        if (context.progress().depth() >= MAX_DEPTH) {
            throw ScriptError.runaway("CALL and EXECUTE IMMEDIATE are nested more than " + MAX_DEPTH
                    + " deep. Check that the recursion ends, or use a loop.");
        }
    }

    /** Makes an error name the nested text in which it arose. The innermost such text is the one named. */
    private static Rows within(String text, Supplier<Rows> running) {
        try {
            return running.get();
        } catch (SqlException e) {
            Problem problem = e.problem();
            String place = problem.position() == null ? "" : ", at " + problem.position();
            String message = problem.message().startsWith(WITHIN) || e.code() == ErrorCode.CANCELLED
                    ? problem.message()
                    : WITHIN + text + place + ": " + problem.message();
            throw new SqlException(new Problem(problem.code(), message, null), e.getCause());
        }
    }
}
