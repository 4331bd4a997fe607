package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;

/** The messages that every actor takes, beside those of its own kind. */
public sealed interface Lifecycle extends Message {
    /** Starts the actor if it is not running, and tells it that the catalog has reached this revision. */
    record Wake(long revision) implements Lifecycle {}

    /** The object was dropped at this revision, and UNDROP may bring it back: stop, and delete nothing. */
    record StopIfDropped(long revision) implements Lifecycle {}

    /** The node is about to stop: record what is held only in memory. */
    record Flush(ActorRef<Reply<Done>> replyTo) implements Lifecycle, Request<Done> {}

    /**
     * Answered once the actor waits for nothing but the clock. The answer counts the other messages that it has had.
     */
    record AwaitIdle(ActorRef<Reply<LongReply>> replyTo) implements Lifecycle, Request<LongReply> {}

    /** The object has left the catalog. The answer comes once nothing runs for it and nobody reads it. */
    record Retire(ActorRef<Reply<Done>> replyTo) implements Lifecycle, Request<Done> {}
}
