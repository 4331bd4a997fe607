package dev.firn.runtime.statement;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.Secrets;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/** Takes a statement from its text to its result: parses it, checks its privileges, and calls the handler of its type. */
public final class StatementRunner {
    /** Runs one type of statement. */
    @FunctionalInterface
    public interface Handler<S extends Statement> {
        Rows run(OperationContext context, S statement);
    }

    private final Map<Class<?>, Handler<Statement>> handlers = new HashMap<>();
    private final BiConsumer<OperationContext, Statement> authorizer;

    /** @param authorizer refuses a statement that the session's role may not run */
    public StatementRunner(BiConsumer<OperationContext, Statement> authorizer) {
        this.authorizer = authorizer;
    }

    /** All handlers are added before any session starts. */
    public <S extends Statement> void handle(Class<S> type, Handler<S> handler) {
        handlers.put(type, (context, statement) -> handler.run(context, type.cast(statement)));
    }

    public Rows parseAndRun(OperationContext context, SqlText text) {
        return context.recorded(() -> {
            SqlParser.Parsed parsed = parse(context, text);
            BindValues.checkCount(parsed.parameters(), context.values().values().size());
            return run(context, parsed.statement());
        });
    }

    public SqlParser.Parsed parse(OperationContext context, SqlText text) {
        Session session = context.session();
        try {
            SqlParser.Parsed parsed =
                    session.repeated().parse(text, context.values().texts(session.scope()));
            context.progress().parsed(parsed.statement());
            return parsed;
        } catch (SqlException e) {
            if (e.code() == ErrorCode.SYNTAX && !Secrets.masked(text.sql()).equals(text.sql())) {
                throw new SqlException(
                        ErrorCode.SYNTAX,
                        "Syntax error. The text is not repeated here, as it may hold a password.",
                        e.problem().position());
            }
            throw e;
        }
    }

    public Rows run(OperationContext context, Statement statement) {
        context.progress().cancellation().check();
        context.progress().metrics().runs(QueryTypes.of(statement));
        authorize(context, statement);
        if (!context.session().parameters().autocommit() && Claims.changesRows(statement)) {
            context.session().begin();
        }
        Claims.beforeRunning(context, statement);
        return Objects.requireNonNull(
                        handlers.get(statement.getClass()), statement.getClass().getName())
                .run(context.takingEffect(!(statement instanceof Statement.Explain)), statement);
    }

    /** Refuses a statement that the role may not run. */
    public void authorize(OperationContext context, Statement statement) {
        context.view().authorize(() -> authorizer.accept(context, statement));
    }
}
