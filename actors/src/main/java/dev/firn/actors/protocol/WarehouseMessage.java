package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import java.time.Duration;

/** How a warehouse leases its slots. Leases are not journaled: their holders renew them. */
public sealed interface WarehouseMessage extends Message {
    /** A slot, and a place in the queue for one, lapse when they have not been renewed for so long. */
    Duration LEASE_TIME = Duration.ofSeconds(12);

    /**
     * Answered when a slot is the holder's. The earliest deadline goes first; sending again can bring it forward.
     *
     * @param lengthy whether the work is expected to take long; such work never holds every slot
     */
    record Acquire(String holder, long deadline, boolean lengthy, ActorRef<Reply<Done>> replyTo)
            implements WarehouseMessage, Request<Done> {}

    /** Renews a slot, or claims it again after the warehouse's actor has moved. */
    record Renew(String holder, boolean lengthy) implements WarehouseMessage {}

    /** Gives up the slot, or the wait for it. */
    record Vacate(String holder) implements WarehouseMessage {}

    record Describe(ActorRef<Reply<WarehouseStatus>> replyTo) implements WarehouseMessage, Request<WarehouseStatus> {}
}
