package dev.firn.actors.entity;

import akka.actor.NoSerializationVerificationNeeded;
import dev.firn.actors.protocol.Message;

/** Something for an actor to do in a turn of its own, once an alarm has rung or a worker has ended. Never sent away. */
record DeferredAction(Runnable action) implements Message, NoSerializationVerificationNeeded {}
