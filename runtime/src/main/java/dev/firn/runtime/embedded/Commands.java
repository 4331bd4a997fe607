package dev.firn.runtime.embedded;

import dev.firn.actors.api.Command;
import dev.firn.actors.api.Executed;
import dev.firn.actors.api.Lag;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.TableInfo;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out the actor's commands, each as the SQL statement that it stands for. */
public final class Commands {
    private static final String LOOK = "-- Read a table's state";

    /** How often a wait looks whether its table is still there. */
    private static final Duration RECHECK = Duration.ofSeconds(2);

    private final Background background;
    private final Session session;

    public Commands(Background background, Session session) {
        this.background = background;
        this.session = session;
    }

    private <T> CompletableFuture<T> run(String sql, Function<Context, T> work) {
        return background.start(() -> background.call(session, sql, work));
    }

    public CompletableFuture<Executed> execute(String sql, List<? extends @Nullable Object> parameters) {
        return run(sql, context -> {
            context.bind(BindValues.of(ParameterValues.literals(parameters)));
            Rows rows = context.parseAndRun(SqlText.of(sql));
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
                    Micros.toInstant(context.stamp()));
        });
    }

    public CompletableFuture<TableInfo> define(Command.Define command) {
        Name table = SqlParser.name(command.table());
        String sql =
                "CREATE OR ALTER DYNAMIC TABLE " + quoted(table) + " " + lag(command.lag()) + " AS\n" + command.query();
        return run(sql, context -> {
            // On its own, so that it is one query and nothing more, and a mistake is placed in the caller's text.
            SqlParser.query(command.query());
            return changed(context, sql, table);
        });
    }

    public CompletableFuture<TableInfo> alter(Command.Alter command) {
        String settings = (command.lag() == null ? "" : " " + lag(command.lag()))
                + (command.warehouse() == null ? "" : " WAREHOUSE = " + quoted(SqlParser.name(command.warehouse())));
        return settings.isEmpty() ? info(command.table()) : alter(command.table(), "SET" + settings);
    }

    public CompletableFuture<TableInfo> alter(String name, String action) {
        Name table = SqlParser.name(name);
        String sql = "ALTER DYNAMIC TABLE " + quoted(table) + " " + action;
        return run(sql, context -> changed(context, sql, table));
    }

    private static TableInfo changed(Context context, String sql, Name table) {
        context.parseAndRun(SqlText.of(sql));
        return TableInfos.of(context, TableInfos.stored(context, table));
    }

    /** Every part, since one may be a reserved word. */
    private static String quoted(Name name) {
        return String.join(".", Lists.map(name.parts(), part -> '"' + part.replace("\"", "\"\"") + '"'));
    }

    private static String lag(Lag lag) {
        return "TARGET_LAG = "
                + lag.budget().map(time -> "'" + time.toSeconds() + " seconds'").orElse("DOWNSTREAM");
    }

    /** Checks a subscription and fixes its start. The supplier opens its feed. */
    public CompletableFuture<Supplier<ChangeFeed>> subscribe(String table, Subscription.Start start) {
        return background.start(() -> ChangeFeed.subscribe(background, session, table, start));
    }

    public CompletableFuture<TableInfo> info(String table) {
        return run(LOOK, context -> TableInfos.of(context, TableInfos.stored(context, SqlParser.name(table))));
    }

    public CompletableFuture<TableInfo> await(Command.AwaitWrite command) {
        CompletableFuture<TableInfo> reflected = background.whileOpen(new CompletableFuture<>());
        look(command, System.nanoTime(), reflected);
        return reflected;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome goes to the last argument.
    private void look(Command.AwaitWrite command, long start, CompletableFuture<TableInfo> reflected) {
        run(LOOK, context -> {
                    CatalogObject table = TableInfos.stored(context, SqlParser.name(command.table()));
                    TableInfo info = TableInfos.of(context, table);
                    Duration left = command.timeout().minusNanos(System.nanoTime() - start);
                    if (info.schedule().isEmpty()
                            || info.frontier()
                                    .filter(at -> !at.dataTimestamp().isBefore(command.committedAt()))
                                    .isPresent()) {
                        return reflected.complete(info);
                    }
                    if (left.isNegative()) {
                        throw late(info, info.schedule().get());
                    }
                    context.node()
                            .tables()
                            .watch(table, Long.MAX_VALUE, Micros.of(command.committedAt()))
                            .orTimeout(Collections.min(List.of(left, RECHECK)).toMillis() + 1, TimeUnit.MILLISECONDS)
                            .whenComplete((done, timeout) -> look(command, start, reflected));
                    return false;
                })
                .exceptionally(reflected::completeExceptionally);
    }

    private static SqlException late(TableInfo info, TableInfo.Schedule schedule) {
        String why = schedule.suspended()
                ? "It is suspended."
                : schedule.failure()
                        .orElseGet(() -> schedule.lag()
                                .budget()
                                .map(lag -> "Its target lag is " + lag.toSeconds() + " seconds.")
                                .orElse("Its lag is DOWNSTREAM, so it does not refresh by itself."));
        return new SqlException(
                ErrorCode.TIMEOUT,
                info.name() + " did not reflect the write in time. " + why + " Send Refresh not to wait.");
    }
}
