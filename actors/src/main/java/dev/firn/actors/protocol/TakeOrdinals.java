package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;

/** Takes consecutive ordinals of a sequence, and is answered with the first. A duplicate after a restart only leaves a gap. */
public record TakeOrdinals(String id, long count, ActorRef<Reply<LongReply>> replyTo) implements Request<LongReply> {}
