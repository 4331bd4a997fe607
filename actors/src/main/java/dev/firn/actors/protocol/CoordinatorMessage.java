package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every message that a transaction coordinator takes. The first decision that it persists for a transaction is final.
 * One of the coordinators also finds deadlocks.
 */
public sealed interface CoordinatorMessage extends Message {
    /** The most tables that one transaction may change. */
    int MAX_TABLES = 1000;

    /** A commit stamp, or none for an abort. */
    record Verdict(@Nullable Long stamp) implements Message {}

    /** Commits a transaction that all its tables have prepared, unless it has been aborted. */
    record Decide(String transaction, List<String> tables, long stamp, ActorRef<Reply<Verdict>> replyTo)
            implements CoordinatorMessage, Request<Verdict> {}

    /** From a table that was left prepared. It aborts the transaction if nothing has been decided. */
    record Inquire(String transaction, ActorRef<Reply<Verdict>> replyTo)
            implements CoordinatorMessage, Request<Verdict> {}

    /** The same from a standby. It records nothing because of the answer, so the abort need not be durable yet. */
    record Peek(String transaction, ActorRef<Reply<Verdict>> replyTo) implements CoordinatorMessage, Request<Verdict> {}

    /**
     * Says that a transaction waits for a table's lease while it holds others. It is resent for as long as that is so,
     * and answered only if the wait closes a cycle.
     *
     * @param holder names this one wait
     */
    record Waiting(String holder, String wanted, List<String> held, ActorRef<Reply<Deadlock>> replyTo)
            implements CoordinatorMessage, Request<Deadlock> {}

    record WaitEnded(String holder) implements CoordinatorMessage {}

    /** The transaction that is waited for waits, itself or through others, for this table of the waiter's. */
    record Deadlock(String table) implements Message {}

    /** The writer has received the verdict, and will not ask again. */
    record Acknowledge(String transaction) implements CoordinatorMessage {}
}
