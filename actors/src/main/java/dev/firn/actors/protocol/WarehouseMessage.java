package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Every message that a warehouse takes, apart from those of the {@link Lifecycle}. Leases are not journaled: their
 * holders renew them.
 */
public sealed interface WarehouseMessage extends Message {
    /** A slot, and a place in the queue for one, lapse when they have not been renewed for so long. */
    Duration LEASE_TIME = Duration.ofSeconds(12);

    /**
     * Answered when a slot is the holder's. The earliest deadline goes first; sending again can bring it forward.
     *
     * @param lengthy whether the work is expected to take long; such work never holds every slot
     * @param table the dynamic table that it refreshes, to which its credits go; none for a query
     */
    record Acquire(
            String holder,
            long deadline,
            boolean lengthy,
            @Nullable String table,
            ActorRef<Reply<Granted>> replyTo) implements WarehouseMessage, Request<Granted> {}

    /** A slot of a cluster, counted from 1. */
    record Granted(int cluster) implements Message {}

    /** Renews a slot, or claims it again after the warehouse's actor has moved. */
    record Renew(String holder, boolean lengthy, @Nullable String table) implements WarehouseMessage {}

    /**
     * Suspends or resumes, and answers with the state before.
     *
     * @param id chosen by the asker, so that a late duplicate does not undo a newer request
     */
    record SetRunning(String id, boolean running, ActorRef<Reply<WarehouseStatus>> replyTo)
            implements WarehouseMessage, Request<WarehouseStatus> {}

    /** Gives up the slot, or the wait for it. */
    record ReleaseSlot(String holder) implements WarehouseMessage {}

    record Describe(ActorRef<Reply<WarehouseStatus>> replyTo) implements WarehouseMessage, Request<WarehouseStatus> {}
}
