package dev.firn.actors.api;

import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import akka.pattern.StatusReply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Firn's actor takes. Each command runs with the role, schema and warehouse of the connection that gave out the
 * actor, and needs the privileges of the SQL statement that it stands for.
 *
 * <p>Commands run side by side, so wait for the reply to one before sending another that depends on it. Appends to one
 * table commit in the order sent. A failure is an error reply that holds a {@code FirnException}, which
 * {@code AskPattern.askWithStatus} turns into a failed stage.
 *
 * <p>A table is named as in SQL: {@code orders}, {@code sales.orders} or {@code "Mixed Case"}.
 */
public sealed interface Command extends NoSerializationVerificationNeeded {

    /**
     * Creates a dynamic table and loads it, or gives it this definition: CREATE OR ALTER DYNAMIC TABLE. It does nothing
     * if the definition is the same, so a program can send it at every start. Unlike the statement, it changes only the
     * lag and the query: an existing table keeps its warehouse, retention, refresh mode and all other options.
     *
     * @param query one SELECT
     */
    record Define(String table, Lag lag, String query, ActorRef<StatusReply<TableInfo>> replyTo) implements Command {}

    /**
     * Changes how a dynamic table is scheduled.
     *
     * @param lag null to leave it
     * @param warehouse null to leave it
     */
    record Alter(String table, @Nullable Lag lag, @Nullable String warehouse, ActorRef<StatusReply<TableInfo>> replyTo)
            implements Command {}

    /**
     * Adds rows to a base table, all or none, and replies once they are durable. Appends that wait together share a
     * commit. With 64 MB waiting for one table, more are refused with code 900002.
     *
     * @param rows each with a value for every column, in the table's order. They must not change until the reply
     * @param key null if the rows will never be sent twice
     */
    record Append(
            String table,
            List<? extends List<? extends @Nullable Object>> rows,
            @Nullable IdempotencyKey key,
            ActorRef<StatusReply<Appended>> replyTo)
            implements Command {}

    /** Refreshes a dynamic table and all upstream of it, and replies once it reflects every write made so far. */
    record Refresh(String table, ActorRef<StatusReply<TableInfo>> replyTo) implements Command {}

    /** Stops the scheduled refreshes of a dynamic table, and of all downstream of it. */
    record Suspend(String table, ActorRef<StatusReply<TableInfo>> replyTo) implements Command {}

    /** Undoes a {@link Suspend}. */
    record Resume(String table, ActorRef<StatusReply<TableInfo>> replyTo) implements Command {}

    /** Reads the state of a base table or a dynamic table. */
    record GetInfo(String table, ActorRef<StatusReply<TableInfo>> replyTo) implements Command {}

    /**
     * Replies once a table reflects a write, without causing a refresh. A base table does at once. It fails with code
     * 002753 once a refresh that would have included the write has failed, or if the table has failed and is suspended.
     *
     * @param committedAt of the write: {@link Appended#committedAt}, or {@code Result.timestamp()}
     * @param timeout after which it fails with code 000630
     */
    record AwaitWrite(String table, Instant committedAt, Duration timeout, ActorRef<StatusReply<TableInfo>> replyTo)
            implements Command {}

    /**
     * Sends the changes of a base table or a dynamic table to a subscriber, until that cancels or terminates. The first
     * event is {@link Subscription.Started} or {@link Subscription.Failed}.
     */
    record Subscribe(String table, Subscription.Start start, ActorRef<Subscription.Event> subscriber)
            implements Command {}

    /**
     * Runs any one statement in a session of its own, so that USE, SET and temporary tables do not outlast it.
     *
     * @param parameters as for {@code Connection.execute}
     */
    record Execute(String sql, List<? extends @Nullable Object> parameters, ActorRef<StatusReply<Executed>> replyTo)
            implements Command {}
}
