package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a transaction over several tables ends. The first decision that is persisted stands. One coordinator also finds deadlocks. */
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

    /** The same from a table that will not act on the answer, which therefore need not be durable yet. */
    record Peek(String transaction, ActorRef<Reply<Verdict>> replyTo) implements CoordinatorMessage, Request<Verdict> {}

    /**
     * Says that a transaction waits for a table's lease while it holds others. It is resent for as long as that is so,
     * and answered only if the wait closes a circle.
     *
     * @param holder names this one wait
     */
    record Waiting(String holder, String wanted, List<String> held, ActorRef<Reply<Deadlock>> replyTo)
            implements CoordinatorMessage, Request<Deadlock> {}

    record WaitEnded(String holder) implements CoordinatorMessage {}

    /** The transaction that is waited for waits, itself or through others, for this table of the waiter's. */
    record Deadlock(String table) implements Message {}

    /** The writer has heard of the commit, and will not ask again. */
    record Acknowledge(String transaction) implements CoordinatorMessage {}
}
