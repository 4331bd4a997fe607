package dev.firn.runtime;

import akka.NotUsed;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.stream.javadsl.Source;
import dev.firn.actors.api.Command;
import dev.firn.actors.api.Subscription;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Literals;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.embedded.AppendQueue;
import dev.firn.runtime.embedded.Background;
import dev.firn.runtime.embedded.ChangeFeed;
import dev.firn.runtime.embedded.CommandActor;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.dml.Batches;
import dev.firn.runtime.statement.dml.Descriptions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session: its current schema and warehouse, variables, temporary tables and transaction. It runs one statement at a
 * time, and other callers wait. {@link #cancel} and {@link #activity} are for another thread.
 *
 * <p>An {@link #appender}, a source of {@link #changes} and an {@link #actor} keep the role, schema, warehouse and
 * parameters that the connection had when it gave them out. They work beside it, see neither its transaction nor its
 * temporary tables, and end when it closes.
 */
public final class Connection implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Session session;
    private final ActorSystem<?> system;
    private final Background background;
    private final Consumer<Connection> onClose;
    private volatile @Nullable Context running;
    private volatile CompletableFuture<Boolean> idle = CompletableFuture.completedFuture(true);
    private volatile boolean closing;
    private boolean closed;

    Connection(Session session, ActorSystem<?> system, Executor pool, Consumer<Connection> onClose) {
        this.session = session;
        this.system = system;
        this.background = new Background(pool, new Translation());
        this.onClose = onClose;
    }

    /**
     * Runs one statement, with or without its semicolon. Outside a transaction, a write is durable once this returns.
     *
     * @param parameters a value for each {@code ?} in turn, or for {@code :1}, {@code :2} and so on. Each is null, of a
     *     class that {@link Result.Row#get(int)} gives, any other {@link Number}, or a {@link Variant}
     * @throws FirnException if it fails
     */
    public Result execute(String sql, @Nullable Object... parameters) {
        return result(sql, context -> {
            context.bind(BindValues.of(ParameterValues.literals(parameters)));
            return context.parseAndRun(SqlText.of(sql));
        });
    }

    /**
     * Runs an INSERT, UPDATE, DELETE or MERGE once for each row of parameters, as one commit, and gives the total
     * counts. An INSERT of one row of values takes the whole batch in one step, and each parameter then has one type
     * throughout. Other statements take the rows in turn, so inside a transaction those before a failure stay.
     *
     * @throws FirnException if it fails
     */
    public Result executeBatch(String sql, List<? extends List<? extends @Nullable Object>> rows) {
        return result(
                sql,
                context -> context.timed(
                        () -> Batches.run(context, SqlText.of(sql), Lists.map(rows, ParameterValues::literals))));
    }

    /**
     * Finds a statement's result columns and counts its parameters, without running it. Queries and changes are checked
     * against the catalog; other statements only for their syntax.
     *
     * @param parameters any that are known, from the first on; the rest are taken to be NULL
     * @throws FirnException if the statement could not run
     */
    public Description describe(String sql, @Nullable Object... parameters) {
        return during(sql, context -> {
            List<Expr.Literal> known = ParameterValues.literals(parameters);
            context.bind(BindValues.of(known));
            SqlParser.Parsed parsed = context.parse(SqlText.of(sql));
            int unknown = Math.max(0, parsed.parameters() - known.size());
            context.bind(BindValues.of(Lists.concat(known, Collections.nCopies(unknown, Literals.of(null)))));
            return new Description(
                    Lists.map(Descriptions.columns(context, parsed.statement()), Result::column), parsed.parameters());
        });
    }

    /**
     * Runs statements in order, and stops at the first that fails.
     *
     * @throws FirnException with a place that is counted from the start of the script
     */
    public List<Result> executeScript(String script) {
        return Lists.map(
                StatementSplitter.split(script), text -> result(text.sql(), context -> context.parseAndRun(text)));
    }

    /**
     * Opens an appender, for which the role needs INSERT.
     *
     * @param table the name of a base table, as SQL spells it
     * @throws FirnException if there is no such table
     */
    public Appender appender(String table) {
        Session copy = copy();
        return FirnException.translating(() -> {
            AppendQueue ingest = new AppendQueue(background, copy, SqlParser.name(table));
            ingest.check();
            return new Appender(ingest);
        });
    }

    /**
     * The changes of a base table or a dynamic table, for which the role needs SELECT: one batch for each version, in
     * order, each read on demand. The source never completes. It fails with a {@link FirnException} if the table is
     * dropped, the privilege is revoked or the connection closes.
     *
     * @param table its name, as SQL spells it
     * @param start which is fixed by this call, so that every run of the source begins at the same version
     * @throws FirnException if there is no such table, or the start is no longer retained
     */
    public Source<Subscription.Batch, NotUsed> changes(String table, Subscription.Start start) {
        Session copy = copy();
        return FirnException.translating(() -> ChangeFeed.source(background, copy, table, start));
    }

    /** Starts an actor that takes commands, in {@link Firn#system}. Each call starts another. */
    public ActorRef<Command> actor() {
        return CommandActor.spawn(system, background, copy());
    }

    private synchronized Session copy() {
        checkOpen();
        return session.copy();
    }

    private void checkOpen() {
        if (closing) {
            throw new IllegalStateException("The connection is closed.");
        }
    }

    private Result result(String sql, Function<Context, Rows> statement) {
        return during(sql, context -> {
            long start = System.nanoTime();
            Rows rows;
            try {
                rows = statement.apply(context);
            } catch (SqlException e) {
                // Only here is it certain who reads the error: not the history, nor the caller of a procedure.
                throw e.problem().row() == null
                        ? e
                        : new SqlException(context.view().shown(e.problem()), e);
            }
            return new Result(
                    context.queryId(),
                    rows,
                    context.notices(),
                    context.settings(),
                    Micros.toInstant(context.stamp()),
                    Duration.ofNanos(System.nanoTime() - start));
        });
    }

    private synchronized <T> T during(String sql, Function<Context, T> work) {
        // Before the check, so that closing either refuses the statement or waits for it.
        idle = new CompletableFuture<>();
        try {
            checkOpen();
            Context context = new Context(session, sql);
            running = context;
            try {
                return FirnException.translating(() -> work.apply(context));
            } finally {
                running = null;
                context.end();
            }
        } finally {
            idle.complete(true);
        }
    }

    /** Asks the running statement, if there is one, to stop. It then fails with code 000604, unless it was done. */
    public void cancel() {
        Context context = running;
        if (context != null) {
            context.cancel();
        }
    }

    /** What the running statement is doing, in a few words for a progress line. */
    public String activity() {
        Context context = running;
        return context == null ? "Idle" : context.activity();
    }

    /** The current schema with its database, such as {@code FIRN.PUBLIC}. */
    public synchronized Optional<String> currentSchema() {
        return session.database()
                .flatMap(database -> session.schema().map(schema -> Name.spell(List.of(database, schema))));
    }

    // Internals calls this by name.
    Session session() {
        return session;
    }

    /** Whether BEGIN has run, and neither COMMIT nor ROLLBACK since. */
    public synchronized boolean inTransaction() {
        return session.transaction().isPresent();
    }

    void refuseStatements() {
        closing = true;
    }

    /** Waits for the running statement and the work in the background, until {@link System#nanoTime} is the deadline. */
    void drain(long deadline) {
        background.drain(deadline);
        idle.copy()
                .completeOnTimeout(false, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
    }

    /**
     * Cancels any running statement, rolls back any transaction, and drops the temporary tables. Batches and commands
     * that its appenders and actors have been given get 30 seconds to finish.
     */
    @Override
    public void close() {
        refuseStatements();
        cancel();
        background.drain(System.nanoTime() + PATIENCE.toNanos());
        end();
    }

    void end() {
        cancel();
        background.end();
        synchronized (this) {
            if (!closed) {
                closed = true;
                try {
                    session.close();
                } finally {
                    onClose.accept(this);
                }
            }
        }
    }
}
