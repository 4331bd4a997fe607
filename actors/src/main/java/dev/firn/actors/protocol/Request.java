package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;

/** A message that is answered with a {@code T} or refused with a problem. */
public interface Request<T extends Message> extends Message {
    ActorRef<Reply<T>> replyTo();
}
