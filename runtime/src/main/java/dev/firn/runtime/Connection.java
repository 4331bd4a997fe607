package dev.firn.runtime;

import akka.Done;
import akka.NotUsed;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.stream.KillSwitches;
import akka.stream.javadsl.Keep;
import akka.stream.javadsl.Source;
import dev.firn.actors.api.Command;
import dev.firn.actors.api.Subscription;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.embedded.ChangeFeed;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.embedded.StatementResult;
import dev.firn.runtime.session.Submission;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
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
    private final LocalConnection connection;
    private final ActorSystem<?> system;

    Connection(LocalConnection connection, ActorSystem<?> system) {
        this.connection = connection;
        this.system = system;
    }

    /**
     * Runs one statement, with or without its semicolon. Outside a transaction, a write is durable once this returns.
     *
     * @param parameters a value for each {@code ?} in turn, or for {@code :1}, {@code :2} and so on. Each is null, of a
     *     class that {@link Result.Row#get(int)} gives, any other {@link Number}, or a {@link Variant}
     * @throws FirnException if it fails
     */
    public Result execute(String sql, @Nullable Object... parameters) {
        return result(() -> connection.execute(SqlText.of(sql), values(parameters), Submission.local()));
    }

    /**
     * Runs an INSERT, UPDATE, DELETE or MERGE once for each row of parameters, as one commit, and gives the total
     * counts. An INSERT of one row of values takes the whole batch in one step, and each parameter then has one type
     * throughout. Other statements take the rows in turn, so inside a transaction those before a failure stay.
     *
     * @throws FirnException if it fails
     */
    public Result executeBatch(String sql, List<? extends List<? extends @Nullable Object>> rows) {
        return result(() -> connection.executeBatch(sql, Variant.unwrapRows(rows), Submission.local()));
    }

    /**
     * Finds a statement's result columns and counts its parameters, without running it. Queries and changes are checked
     * against the catalog; other statements only for their syntax.
     *
     * @param parameters any that are known, from the first on; the rest are taken to be NULL
     * @throws FirnException if the statement could not run
     */
    public Description describe(String sql, @Nullable Object... parameters) {
        LocalConnection.Signature signature =
                FirnException.translating(() -> connection.describe(sql, values(parameters), Submission.local()));
        return new Description(Lists.map(signature.columns(), Result::column), signature.parameters());
    }

    /**
     * Runs statements in order, and stops at the first that fails.
     *
     * @throws FirnException with a place that is counted from the start of the script
     */
    public List<Result> executeScript(String script) {
        return Lists.map(
                StatementSplitter.split(script),
                text -> result(() -> connection.execute(text, List.of(), Submission.local())));
    }

    /**
     * Opens an appender, for which the role needs INSERT.
     *
     * @param table the name of a base table, as SQL spells it
     * @throws FirnException if there is no such table
     */
    public Appender appender(String table) {
        return new Appender(FirnException.translating(() -> connection.appender(table)));
    }

    /**
     * The changes of a base table or a dynamic table, for which the role needs SELECT: one batch for each version, in
     * order, each read on demand. The source completes when the connection closes, even if later versions are still
     * unread. It fails with a {@link FirnException} if the table is dropped or the privilege is revoked.
     *
     * @param table its name, as SQL spells it
     * @param start which is fixed by this call, so that every run of the source begins at the same version
     * @throws FirnException if there is no such table, or the start is no longer retained
     */
    public Source<Subscription.Batch, NotUsed> changes(String table, Subscription.Start start) {
        Supplier<ChangeFeed> feeds = FirnException.translating(() -> connection.subscribe(table, start));
        return Source.unfoldResourceAsync(
                        () -> CompletableFuture.completedFuture(feeds.get()),
                        feed -> feed.next().handle(Connection::batchOrEnd),
                        feed -> {
                            feed.close();
                            return CompletableFuture.completedFuture(Done.done());
                        })
                .viaMat(KillSwitches.single(), Keep.right())
                .watchTermination((killSwitch, ended) -> {
                    connection.background().stream(ended, killSwitch::shutdown);
                    return NotUsed.getInstance();
                });
    }

    private static Optional<Subscription.Batch> batchOrEnd(
            Subscription.@Nullable Batch batch, @Nullable Throwable failure) {
        if (failure instanceof SqlException refusal && refusal.code() == ErrorCode.CLOSED) {
            return Optional.empty();
        } else if (failure != null) {
            throw FirnException.of(failure);
        }
        return Optional.ofNullable(batch);
    }

    /** Starts an actor that takes commands, in {@link Firn#system}. Each call starts another. */
    public ActorRef<Command> actor() {
        return CommandActor.spawn(system, connection.background(), connection.copySession());
    }

    private static Result result(Supplier<StatementResult> statement) {
        return new Result(FirnException.translating(statement));
    }

    /** Java passes a lone null in place of the array. */
    private static List<@Nullable Object> values(@Nullable Object @Nullable [] parameters) {
        return Variant.unwrap(parameters == null ? Collections.singletonList(null) : Arrays.asList(parameters));
    }

    /** Asks the running statement, if there is one, to stop. It then fails with code 000604, unless it was done. */
    public void cancel() {
        connection.cancel();
    }

    /** What the running statement is doing, in a few words for a progress line. */
    public String activity() {
        return connection.activity();
    }

    /** The current schema with its database, such as {@code FIRN.PUBLIC}. */
    public Optional<String> currentSchema() {
        return connection.currentSchema();
    }

    /** Whether BEGIN has run, and neither COMMIT nor ROLLBACK since. */
    public boolean inTransaction() {
        return connection.inTransaction();
    }

    /**
     * Cancels any running statement, rolls back any transaction, and drops the temporary tables. Batches and commands
     * that its appenders and actors have been given get 30 seconds to finish.
     */
    @Override
    public void close() {
        connection.close();
    }
}
