package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import dev.firn.persistence.version.Version;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Every message that a base table takes, apart from those of the {@link Lifecycle}. */
public sealed interface TableMessage extends Message {
    /** The messages that dynamic tables take too. */
    sealed interface Shared extends TableMessage permits ReadMessage, Adopt {}

    /** The most edits in one message. A larger change is prepared in parts. */
    int MAX_EDITS = 64;

    /** The write lease, and a place in the queue for it, lapse when they have not been renewed for so long. */
    Duration LEASE_TIME = Duration.ofSeconds(12);

    /**
     * Commits a change, and answers with its stamp.
     *
     * @param after the latest stamp that the writer has seen anywhere
     * @param catalog the catalog's version as the writer knew it. A write from before an UNDROP is refused, since its
     *     writer may have been told that the table was gone
     */
    record Write(RequestId id, TableWrite change, long after, long catalog, ActorRef<Reply<LongReply>> replyTo)
            implements TableMessage, Request<LongReply>, RowsMessage {}

    /**
     * Promises to commit a transaction's change if told to, and answers with the lowest stamp that it may have.
     *
     * @param part counts from 0; each is sent when the one before has been answered
     */
    record Prepare(
            RequestId id,
            String transaction,
            int part,
            TableWrite change,
            long after,
            ActorRef<Reply<LongReply>> replyTo)
            implements TableMessage, Request<LongReply>, RowsMessage {}

    /** Ends a prepared transaction: commits it at the stamp, or aborts it if there is none. */
    record Resolve(String transaction, @Nullable Long stamp, ActorRef<Reply<Done>> replyTo)
            implements TableMessage, Request<Done> {}

    /** The write lease. Each grant has a new token, so no token outlives a lapse or a restart. */
    record Lease(String token) implements Message {}

    /** Answered when the write lease is the holder's. */
    record Lock(String holder, ActorRef<Reply<Lease>> replyTo) implements TableMessage, Request<Lease> {}

    record RenewLock(String holder) implements TableMessage {}

    /** Gives up the lease, or the wait for it. */
    record Unlock(String holder) implements TableMessage {}

    /** Answers with an offset as the latest commit left it. */
    record ReadOffset(String name, ActorRef<Reply<Offset>> replyTo) implements TableMessage, Request<Offset> {}

    /** Answers with the offsets whose names follow the given one, as of a sealed instant. The last page is empty. */
    record ReadOffsets(long at, String after, ActorRef<Reply<OffsetPage>> replyTo)
            implements TableMessage, Request<OffsetPage> {}

    /** Gives a clone offsets from its source, except where it already has its own. */
    record Inherit(OffsetPage page, ActorRef<Reply<Done>> replyTo) implements TableMessage, Request<Done> {}

    /** Puts an empty state in place of the damaged one that it follows. Send it under the write lease. */
    record Restart(Version version, ActorRef<Reply<Done>> replyTo) implements TableMessage, Request<Done> {}

    record ReadConsumers(ActorRef<Reply<Consumers>> replyTo) implements TableMessage, Request<Consumers> {}

    /** Gives a draft the versions and the consumers of the table that it is to replace. */
    record Succeed(Version version, long stamp, Consumers consumers, ActorRef<Reply<Done>> replyTo)
            implements TableMessage, Request<Done> {}

    record Describe(ActorRef<Reply<TableStatus>> replyTo) implements TableMessage, Request<TableStatus> {}
}
