package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;

/** The messages that every actor takes, beside those of its own kind. */
public sealed interface Lifecycle extends Message {
    /** Starts the actor if it is not running, and tells it that the catalog has reached this revision. */
    record Wake(long revision) implements Lifecycle {}

    /** The object was dropped at this revision, and may come back: stop, and leave everything in place. */
    record StopIfDropped(long revision) implements Lifecycle {}

    /** The node is about to stop: write down what is held in memory alone. */
    record Flush(ActorRef<Reply<Done>> replyTo) implements Lifecycle, Request<Done> {}

    /** Answered, with how many other messages the actor has had, once it waits for nothing but the clock. */
    record AwaitIdle(ActorRef<Reply<LongReply>> replyTo) implements Lifecycle, Request<LongReply> {}

    /** The object has left the catalog. The answer comes once nothing runs for it and nobody reads it. */
    record Retire(ActorRef<Reply<Done>> replyTo) implements Lifecycle, Request<Done> {}
}
