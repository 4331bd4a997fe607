package dev.firn.runtime.embedded;

import dev.firn.actors.api.Command;
import dev.firn.actors.api.Executed;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.TableInfo;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.dynamic.DynamicTableOperation;
import dev.firn.runtime.statement.dynamic.TargetLag;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out the public actor's commands in the background, each in its own copy of a session. */
public final class Commands {
    private static final String READ_STATE = "-- Read a table's state";

    /** How often a wait checks that its table has not failed or been dropped. */
    private static final Duration RECHECK = Duration.ofSeconds(2);

    private final Background background;
    private final Session session;
    private final StatementRunner statements;
    private final Node node;

    public Commands(Background background, Session session) {
        this.background = background;
        this.session = session;
        statements = background.services().statements();
        node = background.services().engine().node();
    }

    private <T> CompletableFuture<T> run(String sql, Function<OperationContext, T> work) {
        return background.start(() -> background.call(session, sql, work));
    }

    public CompletableFuture<Executed> execute(String sql, List<? extends @Nullable Object> parameters) {
        return run(sql, context -> {
            Rows rows = statements.parseAndRun(
                    context.with(BindValues.of(ParameterValues.literals(parameters))), SqlText.of(sql));
            if (context.session().transaction().isPresent()) {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        "A transaction cannot outlast its command, and was rolled back. Use a Connection, or a block that commits.");
            }
            // The receiver may keep the rows for any time, so a spool on disk is left to the garbage collector.
            rows.spool().ifPresent(Spool::hold);
            return new Executed(
                    Lists.map(rows.columns(), Field::name),
                    Collections.unmodifiableList(Rows.shown(rows.columns(), rows.values(), context.settings())),
                    Micros.toInstant(context.progress().stamp()));
        });
    }

    /** Replies with the table's state afterwards. The operation is made on the pool, since that parses a query. */
    public CompletableFuture<TableInfo> perform(Supplier<DynamicTableOperation> request) {
        return background.start(() -> {
            DynamicTableOperation operation = request.get();
            return background.call(session, operation.sql(), context -> {
                context.recorded(() -> statements.run(context, operation.statement()));
                return TableInfos.of(node, context, TableInfos.stored(context, operation.table()));
            });
        });
    }

    /** Checks a subscription and fixes its start. The supplier opens its feed. */
    public CompletableFuture<Supplier<ChangeFeed>> subscribe(String table, Subscription.Start start) {
        return background.start(() -> ChangeFeed.subscribe(background, session, table, start));
    }

    public CompletableFuture<TableInfo> info(String table) {
        return run(
                READ_STATE, context -> TableInfos.of(node, context, TableInfos.stored(context, SqlParser.name(table))));
    }

    public CompletableFuture<TableInfo> await(Command.AwaitWrite command) {
        CompletableFuture<TableInfo> reflected = background.whileOpen(new CompletableFuture<>());
        poll(command, System.nanoTime(), reflected);
        return reflected;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome goes to the last argument.
    private void poll(Command.AwaitWrite command, long start, CompletableFuture<TableInfo> reflected) {
        run(READ_STATE, context -> {
                    CatalogObject table = TableInfos.stored(context, SqlParser.name(command.table()));
                    TableInfo info = TableInfos.of(node, context, table);
                    Duration left = command.timeout().minusNanos(System.nanoTime() - start);
                    if (info.schedule().isEmpty()
                            || info.frontier()
                                    .filter(at -> !at.dataTimestamp().isBefore(command.committedAt()))
                                    .isPresent()) {
                        return reflected.complete(info);
                    }
                    TableInfo.Schedule schedule = info.schedule().get();
                    if (schedule.failure().isPresent()
                            && (schedule.suspended() || hasFailedSince(table, command.committedAt()))) {
                        throw new SqlException(
                                ErrorCode.UPSTREAM_FAILED,
                                info.name() + " does not reflect the write, because its refresh failed"
                                        + (schedule.suspended() ? " and it is suspended. " : ". ")
                                        + schedule.failure().get());
                    }
                    if (left.isNegative()) {
                        throw timedOut(info, schedule);
                    }
                    node.tables()
                            .watch(table, Long.MAX_VALUE, Micros.of(command.committedAt()))
                            .orTimeout(Collections.min(List.of(left, RECHECK)).toMillis() + 1, TimeUnit.MILLISECONDS)
                            .whenComplete((done, timeout) -> poll(command, start, reflected));
                    return false;
                })
                .exceptionally(reflected::completeExceptionally);
    }

    /** A failure from before a write does not count, because the write may have removed its cause. */
    private boolean hasFailedSince(CatalogObject table, Instant write) {
        RefreshRecord last = TableInfos.status(node, table).last();
        return last != null
                && (last.state() == RefreshRecord.State.FAILED || last.state() == RefreshRecord.State.UPSTREAM_FAILED)
                && last.dataTimestamp() >= Micros.of(write);
    }

    private static SqlException timedOut(TableInfo info, TableInfo.Schedule schedule) {
        String why = schedule.suspended()
                ? "It is suspended."
                : schedule.failure()
                        .orElseGet(() -> schedule.lag()
                                .budget()
                                .map(lag -> "Its target lag is " + TargetLag.text(lag) + ".")
                                .orElse("Its lag is DOWNSTREAM, so it does not refresh by itself."));
        return new SqlException(
                ErrorCode.TIMEOUT,
                info.name() + " did not reflect the write in time. " + why + " Send Refresh not to wait.");
    }
}
