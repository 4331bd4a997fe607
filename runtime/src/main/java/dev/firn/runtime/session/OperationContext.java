package dev.firn.runtime.session;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.Secrets;
import dev.firn.planner.type.Settings;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What one operation of a session works with. An operation is a SQL statement, a command of the actor API, or one commit
 * of an appender. The services that carry it out are not here: each handler is given those when it is made.
 *
 * @param sql the text that the query history shows, without any password
 * @param startedAt the operation's clock
 * @param takesEffect false while a statement is only described or explained
 */
public record OperationContext(
        Session session,
        Submission submission,
        String sql,
        long startedAt,
        BindValues values,
        boolean takesEffect,
        CatalogView view,
        Progress progress,
        OperationResources resources)
        implements AutoCloseable {

    /** The caller must close it. */
    public static OperationContext start(Session session, String sql, Submission submission) {
        return start(session, sql, submission, 0);
    }

    private static OperationContext start(Session session, String sql, Submission submission, int depth) {
        String shown = Secrets.masked(sql);
        long now = session.node().now();
        Progress progress = new Progress(now, depth, new StatementMetrics(session, submission.queryId(), shown, now));
        submission.onStart().accept(progress);
        return new OperationContext(
                session,
                submission,
                shown,
                now,
                BindValues.NONE,
                depth > 0,
                new CatalogView(session, progress),
                progress,
                new OperationResources());
    }

    public OperationContext with(BindValues bound) {
        return new OperationContext(session, submission, sql, startedAt, bound, takesEffect, view, progress, resources);
    }

    public OperationContext takingEffect(boolean effect) {
        return new OperationContext(session, submission, sql, startedAt, values, effect, view, progress, resources);
    }

    /** Runs an operation within this one, as a block does. It has its own clock and catalog, and is cancelled with this one. */
    public <T> T nested(String text, Function<OperationContext, T> work) {
        try (OperationContext inner = start(session, text, Submission.local(), progress.depth() + 1)) {
            return progress.around(inner.progress, () -> work.apply(inner));
        } finally {
            view.forget();
        }
    }

    /** Does the work within the session's time limit, and enters it in the query history and the session's past results. */
    public Rows recorded(Supplier<Rows> work) {
        Rows result = null;
        Problem problem = null;
        try {
            progress.metrics().begin(view.user(), role());
            result = progress.within(
                    session.parameters().statementTimeoutSeconds(),
                    "Raise STATEMENT_TIMEOUT_IN_SECONDS to let it run.",
                    () -> progress.cancellation().scope().run(work));
            return result;
        } catch (SqlException e) {
            problem = e.problem();
            throw e;
        } finally {
            progress.metrics().end(result, problem);
            session.past().add(queryId(), result, progress.stamp());
        }
    }

    /** Commits the session's transaction if one is open, as COMMIT and every DDL statement do. */
    public void commit() {
        session.commit(progress::commit);
    }

    public String queryId() {
        return submission.queryId();
    }

    public Catalog catalog() {
        return view.catalog();
    }

    public Names names() {
        return new Names(view);
    }

    /** The name of the role in use. */
    public String role() {
        return view.role();
    }

    public Settings settings() {
        return view.settings();
    }

    public void notice(String notice) {
        progress.notice(notice);
    }

    @Override
    public void close() {
        resources.close();
    }
}
