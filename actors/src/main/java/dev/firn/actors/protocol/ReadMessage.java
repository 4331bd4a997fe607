package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import dev.firn.persistence.version.Pin;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.PlanStamp;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How base tables and dynamic tables alike are read. A read holds the files of the version that it names. */
public sealed interface ReadMessage extends TableMessage.Shared, DynamicTableMessage.Shared {
    /** A hold lapses when it has not been renewed for so long. */
    Duration HOLD_TIME = Duration.ofSeconds(60);

    /**
     * A version whose files are held for the reader.
     *
     *
     * @param lastStamp the stamp of a base table's last commit, which may be later than the version's
     * @param frontier a dynamic table's, if it was asked for
     * @param builtUnder the definition that a dynamic table's latest version was built for
     * @param provisional whether a standby answered. The seal is then not in the journal, so after a crash a commit
     *     could still be stamped before the instant
     */
    record Held(
            Version version,
            long lastStamp,
            @Nullable Frontier frontier,
            @Nullable PlanStamp builtUnder,
            boolean provisional)
            implements RowsMessage {
        public Held under(PlanStamp stamp) {
            return new Held(version, lastStamp, frontier, stamp, provisional);
        }

        public Held provisionally() {
            return new Held(version, lastStamp, frontier, builtUnder, true);
        }
    }

    /**
     * Reads for a client.
     *
     * @param at seals a base table at this instant and reads it there; none for the latest version. An instant too long
     *     ago is refused with CONFLICT
     */
    record Read(String hold, @Nullable Long at, ActorRef<Reply<Held>> replyTo) implements ReadMessage, Request<Held> {}

    /** Reads a version by its number, or is refused with HISTORY_EXPIRED. */
    record ReadVersion(String hold, long number, ActorRef<Reply<Held>> replyTo) implements ReadMessage, Request<Held> {}

    /** Renews a hold, or takes it again after the table's actor has moved. */
    record RenewHold(String hold, Pin pin) implements ReadMessage {}

    record Release(String hold) implements ReadMessage {}

    /**
     * Reads for a consumer's refresh, and subscribes it to change batches. The {@link InputAnswer} goes to the
     * consumer's address, by the same route as the batches, and so arrives after them.
     *
     * @param deadline when the asker's lag runs out
     * @param revision the catalog revision that the asker knows
     * @param consumed the version that the consumer has applied; 0 if none
     * @param latest whether a dynamic table is to answer with the version that it has, and not refresh
     * @param watching whether the consumer can go idle, and so wants to know if this input will tell it of changes
     * @param payer as in {@link DynamicTableMessage.Refresh}
     */
    record ReadAt(
            String consumer,
            long timestamp,
            long deadline,
            Trigger trigger,
            long revision,
            long consumed,
            boolean latest,
            boolean watching,
            @Nullable String payer)
            implements ReadMessage {
        /** The name of the hold that comes with a version. */
        public static String hold(String consumer, long timestamp) {
            return consumer + "@" + timestamp;
        }
    }

    /** Answered once the table has that version or, if it is dynamic, that data timestamp. It holds nothing. */
    record Watch(String watcher, long version, long dataTimestamp, ActorRef<Reply<Done>> replyTo)
            implements ReadMessage, Request<Done> {}

    /** Ends a consumer's subscription and its hold on the version that it consumed. */
    record Unsubscribe(String consumer) implements ReadMessage {}
}
