package dev.firn.runtime.statement.task;

import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.protocol.TaskRun.Outcome;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Operators;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.RunningTask;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.session.SessionParameters;
import dev.firn.runtime.session.Submission;
import dev.firn.runtime.statement.StatementRunner;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs each task in a session of its own: as its owner, in its schema, on its warehouse, with its parameters. */
public record TaskSessions(Engine engine, QueryExecutor queries, StatementRunner statements) implements TaskRunner {
    @Override
    public Outcome run(Order order, CompletionStage<?> cancelled) {
        Catalog catalog = engine.node().catalogs().current();
        CatalogObject object = catalog.byId(order.task()).orElse(null);
        if (object == null || wasCalledOff(order, object)) {
            return Outcome.of(
                    false, new Problem(ErrorCode.RUN_SKIPPED, "It was suspended or dropped as it came due.", null));
        }
        TaskDefinition task = TaskDefinition.of(object);
        RunningTask running = new RunningTask(order);
        boolean acted = false;
        Problem problem = null;
        try (Session session = open(catalog, object, running)) {
            checkOwner(catalog, object);
            acted = task.condition() == null
                    || (task.alert()
                            ? findsRows(session, running, task.condition(), cancelled)
                            : holds(session, task.condition(), cancelled));
            if (acted) {
                execute(session, order.queryId(), task.body(), cancelled);
            }
            if (session.transaction().isPresent()) {
                throw new SqlException(
                        ErrorCode.TRANSACTION_SCOPE,
                        "It left its transaction open, which was rolled back. End it with COMMIT.");
            }
        } catch (RuntimeException | StackOverflowError e) {
            problem = Problems.of(e);
        }
        return new Outcome(acted, problem, running.returnValue(), running.conditionQuery());
    }

    /** The actor goes by its node's copy of the catalog, which may be a moment behind a SUSPEND. */
    private static boolean wasCalledOff(Order order, CatalogObject task) {
        TaskRun.Cause cause = order.occasion().cause();
        return (cause == TaskRun.Cause.SCHEDULE || cause == TaskRun.Cause.TRIGGER)
                && task.id().equals(order.occasion().root())
                && !TaskDefinition.of(task).state().started();
    }

    @Override
    public boolean isDue(String task) {
        Catalog catalog = engine.node().catalogs().current();
        CatalogObject object = catalog.byId(task).orElse(null);
        String condition = object == null ? null : TaskDefinition.of(object).condition();
        if (object == null || condition == null) {
            return false;
        }
        try (Session session = open(catalog, object, null)) {
            return holds(session, condition, new CompletableFuture<>());
        } catch (SqlException e) {
            return e.code() != ErrorCode.UNAVAILABLE;
        }
    }

    /** Refuses a task whose owner may not run tasks, or not without a warehouse. */
    static void checkOwner(Catalog catalog, CatalogObject task) {
        Catalog seen = catalog.seenByOwnerOf(task);
        boolean alert = task.kind() == ObjectKind.ALERT;
        Names.check(seen, alert ? Privilege.EXECUTE_ALERT : Privilege.EXECUTE_TASK, null);
        if (TaskDefinition.of(task).get(OptionKey.WAREHOUSE).isEmpty()) {
            Names.check(seen, alert ? Privilege.EXECUTE_MANAGED_ALERT : Privilege.EXECUTE_MANAGED_TASK, null);
        }
    }

    private Session open(Catalog catalog, CatalogObject task, @Nullable RunningTask running) {
        TaskDefinition settings = TaskDefinition.of(task);
        Session session = Session.ofTask(engine, catalog, task, settings.get(OptionKey.WAREHOUSE), running);
        for (SessionParameters.Parameter parameter : SessionParameters.Parameter.values()) {
            settings.get(OptionKey.sessionParameter(parameter.name()))
                    .ifPresent(value -> session.change(
                            scope -> scope.with(scope.parameters().with(parameter.name(), value))));
        }
        return session;
    }

    private boolean holds(Session session, String condition, CompletionStage<?> cancelled) {
        return within(session, condition, Submission.local(), cancelled, context -> {
            Expr bound = queries.binder(context).expression(SqlParser.expression(condition), List.of());
            if (Exprs.contains(bound, Expr.Subquery.class::isInstance)) {
                throw new SqlException(ErrorCode.UNSUPPORTED, "WHEN cannot call a function that holds a query.");
            }
            return Boolean.TRUE.equals(
                    queries.constant(context, Operators.condition(context.settings(), bound), "WHEN"));
        });
    }

    private boolean findsRows(Session session, RunningTask running, String condition, CompletionStage<?> cancelled) {
        String queryId = UUID.randomUUID().toString();
        running.conditionQuery(queryId);
        return execute(session, queryId, condition, cancelled) > 0;
    }

    /** Gives the number of rows in the statement's result. */
    private int execute(Session session, String queryId, String sql, CompletionStage<?> cancelled) {
        return within(
                session,
                sql,
                Submission.under(queryId),
                cancelled,
                context -> statements
                        .parseAndRun(context, SqlText.of(sql))
                        .values()
                        .size());
    }

    private static <T> T within(
            Session session,
            String sql,
            Submission submission,
            CompletionStage<?> cancelled,
            Function<OperationContext, T> work) {
        try (OperationContext context = OperationContext.start(session, sql, submission)) {
            var unused = cancelled.thenRun(context.progress()::cancel);
            return work.apply(context);
        }
    }
}
