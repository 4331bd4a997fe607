package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import com.google.common.hash.Hashing;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Edit;
import org.jspecify.annotations.Nullable;

/** Every message that a dynamic table takes, apart from those of the {@link Lifecycle}. Its definition is in the catalog. */
public sealed interface DynamicTableMessage extends Message {
    /** The messages that base tables take too, or that they send. */
    sealed interface Shared extends DynamicTableMessage permits ReadMessage, Adopt, InputAnswer {}

    /**
     * How a {@link Refresh} ended, if it did not fail.
     *
     * @param refresh none if the table or an input had passed the timestamp: ask again for one after {@code reached}
     */
    record Refreshed(@Nullable RefreshRecord refresh, long reached) implements Message {}

    /**
     * Refreshes the table and all upstream of it.
     *
     * @param orLater whether a later timestamp will do, so that requests can share a refresh
     * @param revision the catalog revision that the asker knows
     * @param payer the id of a warehouse to run on, in place of each table's own
     */
    record Refresh(
            String id,
            long timestamp,
            boolean orLater,
            Trigger trigger,
            long revision,
            @Nullable String payer,
            ActorRef<Reply<Refreshed>> replyTo)
            implements DynamicTableMessage, Request<Refreshed> {}

    /** Takes back a {@link Refresh}. Work that nobody else waits for stops, upstream too. */
    record Cancel(String id) implements DynamicTableMessage {}

    /** Takes back a consumer's {@link ReadMessage.ReadAt}, likewise. */
    record Withdraw(String consumer, long timestamp) implements DynamicTableMessage {}

    /**
     * Suspends or resumes.
     *
     * @param issuedAt orders such requests, so that a late duplicate does not undo a newer one
     */
    record SetSuspended(boolean suspended, long issuedAt, ActorRef<Reply<LongReply>> replyTo)
            implements DynamicTableMessage, Request<LongReply> {}

    /** A table upstream has been resumed. Of several notices with the same {@code at}, only the first is passed on. */
    record Resumed(long at) implements DynamicTableMessage {}

    /** Answers with the table's own status, and puts all its history so far into the journal. */
    record Describe(ActorRef<Reply<DynamicTableStatus>> replyTo)
            implements DynamicTableMessage, Request<DynamicTableStatus> {}

    /** Reads the latest version together with its frontier. */
    record ReadFrontier(String hold, ActorRef<Reply<ReadMessage.Held>> replyTo)
            implements DynamicTableMessage, Request<ReadMessage.Held> {}

    /**
     * Commits a user's change of frozen rows, between two refreshes. It is refused with CONFLICT if they may have been
     * rewritten since they were read.
     *
     * @param readAt the sequence number of a commit no later than the version that was read
     * @param condition the {@link #digest} of the FROZEN WHERE under which they were read
     * @param revision the catalog revision that the asker knows
     */
    record Amend(Edit change, long readAt, String condition, long revision, ActorRef<Reply<LongReply>> replyTo)
            implements DynamicTableMessage, Request<LongReply>, RowsMessage {
        public static String digest(String frozenWhere) {
            return Hashing.sha256().hashUnencodedChars(frozenWhere).toString();
        }
    }

    /** Something has met damage in the table's files or commits. Its next refresh reads them all, and rebuilds it if need be. */
    record Suspect() implements DynamicTableMessage {}

    /** An input has no batch to push, but is no longer known to be unchanged from this instant on. It is sent once. */
    record Stale(String input, long since) implements DynamicTableMessage {}

    /** An input's change and the instant from which it holds, sent at most once. */
    record Pushed(ChangeBatch batch, long since) implements DynamicTableMessage, RowsMessage {}
}
