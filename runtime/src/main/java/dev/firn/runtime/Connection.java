package dev.firn.runtime;

import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session: its current schema and warehouse, variables, temporary tables and transaction. It runs one statement at a
 * time, and other callers wait. {@link #cancel} and {@link #activity} are for another thread.
 */
public final class Connection implements AutoCloseable {
    private final Session session;
    private final Consumer<Connection> onClose;
    private volatile @Nullable Context running;
    private boolean closed;

    Connection(Session session, Consumer<Connection> onClose) {
        this.session = session;
        this.onClose = onClose;
    }

    /**
     * Runs one statement, with or without its semicolon. Outside a transaction, a write is durable once this returns.
     *
     * @throws FirnException if it fails
     */
    public Result execute(String sql) {
        return execute(SqlText.of(sql));
    }

    /**
     * Runs statements in order, and stops at the first that fails.
     *
     * @throws FirnException with a place that is counted from the start of the script
     */
    public List<Result> executeScript(String script) {
        return Lists.map(StatementSplitter.split(script), this::execute);
    }

    private synchronized Result execute(SqlText text) {
        if (closed) {
            throw new IllegalStateException("The connection is closed.");
        }
        long start = System.nanoTime();
        Context context = new Context(session, text.sql());
        running = context;
        try {
            Rows rows = FirnException.translating(() -> context.parseAndRun(text));
            return new Result(
                    context.queryId(),
                    rows,
                    context.notices(),
                    context.settings(),
                    Duration.ofNanos(System.nanoTime() - start));
        } finally {
            running = null;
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

    /** Whether BEGIN has run, and neither COMMIT nor ROLLBACK since. */
    public synchronized boolean inTransaction() {
        return session.transaction().isPresent();
    }

    /** Cancels any running statement, rolls back any transaction, and drops the temporary tables. */
    @Override
    public void close() {
        cancel();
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
