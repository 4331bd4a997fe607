package dev.firn.runtime.embedded;

import dev.firn.actors.api.Subscription;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Literals;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Progress;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.session.Submission;
import dev.firn.runtime.statement.dml.Batches;
import dev.firn.runtime.statement.dml.Descriptions;
import dev.firn.runtime.statement.dml.ParameterTargets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a session's statements, one at a time. A statement fails with a {@link SqlException}, whatever went wrong.
 * {@link #cancel} and {@link #activity} are for another thread.
 */
public final class LocalConnection implements AutoCloseable {
    static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

    /** A statement's result columns, and how many parameters it takes. */
    public record Signature(List<Field> columns, int parameters) {}

    private final SessionServices services;
    private final Session session;
    private final Background background;
    private final Consumer<LocalConnection> onClose;
    private volatile @Nullable Progress running;
    private volatile CompletableFuture<Boolean> idle = CompletableFuture.completedFuture(true);
    private volatile boolean closing;
    private boolean closed;

    LocalConnection(SessionServices services, Session session, Executor pool, Consumer<LocalConnection> onClose) {
        this.services = services;
        this.session = session;
        this.background = new Background(services, pool);
        this.onClose = onClose;
    }

    public StatementResult execute(String sql, Object... parameters) {
        return execute(SqlText.of(sql), Arrays.asList(parameters), Submission.local());
    }

    /**
     * Runs one statement.
     *
     * @param parameters as {@link ParameterValues} takes them
     * @param submission what a server knows of the statement
     */
    public StatementResult execute(SqlText text, List<? extends @Nullable Object> parameters, Submission submission) {
        return result(
                text.sql(),
                submission,
                context -> services.statements()
                        .parseAndRun(context.with(BindValues.of(ParameterValues.literals(parameters))), text));
    }

    /** Runs a change once for each row of parameters, as one commit. */
    public StatementResult executeBatch(
            String sql, List<? extends List<? extends @Nullable Object>> rows, Submission submission) {
        return result(
                sql,
                submission,
                context -> context.recorded(() -> new Batches(services.queries(), services.statements())
                        .run(context, SqlText.of(sql), ParameterValues.batch(rows, "parameter"))));
    }

    /** Checks a statement without running it. Parameters that are not given are taken to be NULL. */
    public Signature describe(String sql, List<? extends @Nullable Object> parameters, Submission submission) {
        return call(sql, submission, context -> {
            List<Expr.Literal> known = ParameterValues.literals(parameters);
            SqlParser.Parsed parsed = services.statements().parse(context.with(BindValues.of(known)), SqlText.of(sql));
            int unknown = Math.max(0, parsed.parameters() - known.size());
            OperationContext bound =
                    context.with(BindValues.of(Lists.concat(known, Collections.nCopies(unknown, Literals.of(null)))));
            return new Signature(
                    StatementResult.shown(new Descriptions(services.queries(), services.statements())
                            .columns(bound, parsed.statement())),
                    parsed.parameters());
        });
    }

    /** The parameters, by index from 0, that a change would read as dates or times if they were given as text. */
    public Map<Integer, SqlType> timeParameters(String sql) {
        return call(
                sql,
                Submission.local(),
                context -> new ParameterTargets(services.queries(), services.statements()).times(context, sql));
    }

    private StatementResult result(String sql, Submission submission, Function<OperationContext, Rows> statement) {
        return call(sql, submission, context -> {
            long start = System.nanoTime();
            Rows rows;
            try {
                rows = statement.apply(context);
            } catch (SqlException e) {
                // The failing row is added to the message only here, where the reader is known to be this session's
                // role. The query history and the caller of a procedure may have other rights.
                throw e.problem().row() == null
                        ? e
                        : new SqlException(context.view().shown(e.problem()), e);
            }
            rows.spool().ifPresent(Spool::hold);
            return new StatementResult(
                    context.queryId(),
                    rows,
                    context.progress().notices(),
                    context.progress().metrics().wasCut(),
                    context.settings(),
                    Micros.toInstant(context.progress().stamp()),
                    Duration.ofNanos(System.nanoTime() - start));
        });
    }

    /** Runs work as one statement of the session. */
    synchronized <T> T call(String sql, Submission submission, Function<OperationContext, T> work) {
        // Before the check, so that closing either refuses the statement or waits for it.
        idle = new CompletableFuture<>();
        try {
            checkOpen();
            try (OperationContext context = OperationContext.start(session, sql, submission)) {
                running = context.progress();
                return SqlExceptions.translating(() -> work.apply(context));
            } finally {
                running = null;
            }
        } finally {
            idle.complete(true);
        }
    }

    /** Opens a queue of batches for a table, once it is known that the role may insert. */
    public AppendQueue appender(String table) {
        Session copy = copySession();
        return SqlExceptions.translating(() -> {
            AppendQueue queue = new AppendQueue(background, copy, SqlParser.name(table));
            queue.check();
            return queue;
        });
    }

    /** Checks a subscription and fixes its start. Each feed that the supplier opens begins at that version. */
    public Supplier<ChangeFeed> subscribe(String table, Subscription.Start start) {
        return ChangeFeed.subscribe(background, copySession(), table, start);
    }

    /** The work that runs beside the connection's statements, and ends with it. */
    public Background background() {
        return background;
    }

    /** The role, schema, warehouse and parameters of this moment, for work in the {@link #background}. */
    public synchronized Session copySession() {
        checkOpen();
        return session.copy();
    }

    private void checkOpen() {
        if (closing) {
            throw new IllegalStateException("The connection is closed.");
        }
    }

    /** To be used only between statements. */
    public Session session() {
        return session;
    }

    /** Asks the running statement, if there is one, to stop. */
    public void cancel() {
        Optional.ofNullable(running).ifPresent(Progress::cancel);
    }

    /** What the running statement is doing, in a few words for a progress line. */
    public String activity() {
        return Optional.ofNullable(running).map(Progress::activity).orElse("Idle");
    }

    /** The current schema with its database, such as {@code FIRN.PUBLIC}. */
    public synchronized Optional<String> currentSchema() {
        return session.scope()
                .database()
                .flatMap(database -> session.scope().schema().map(schema -> Name.spell(List.of(database, schema))));
    }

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

    /** Cancels the running statement, gives the work in the background time to finish, and closes the session. */
    @Override
    public void close() {
        refuseStatements();
        cancel();
        background.drain(System.nanoTime() + CLOSE_TIMEOUT.toNanos());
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
