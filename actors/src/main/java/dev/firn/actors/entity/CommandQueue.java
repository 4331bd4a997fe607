package dev.firn.actors.entity;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.BehaviorInterceptor;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.firn.actors.protocol.Message;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Hands an actor's messages to Akka Persistence one at a time. Akka 2.6 would stash those that arrive while it recovers or
 * persists, and unstash by recursion those that persist nothing: a few hundred reads overflow the stack, which ends the
 * whole actor system (akka/akka#29933).
 */
final class CommandQueue extends BehaviorInterceptor<Message, Message> {
    private static final int MAX_WAITING = 100_000;
    private static final DeferredAction NEXT = new DeferredAction(() -> {});

    private final ActorRef<Message> self;
    private final Queue<Message> waiting = new ArrayDeque<>();
    private boolean occupied;

    CommandQueue(ActorRef<Message> self) {
        super(Message.class);
        this.self = self;
    }

    @Override
    public Behavior<Message> aroundReceive(
            TypedActorContext<Message> context, Message message, ReceiveTarget<Message> target) {
        if (NEXT.equals(message)) {
            return target.apply(context, waiting.remove());
        }
        if (!occupied) {
            occupied = true;
            return target.apply(context, message);
        }
        // The network may lose any other message, so its sender copes. A deferred action is never sent again.
        if (waiting.size() < MAX_WAITING || message instanceof DeferredAction) {
            waiting.add(message);
        }
        return Behaviors.same();
    }

    /** The last message has been dealt with, and its events are persisted. */
    void turnEnded() {
        occupied = !waiting.isEmpty();
        if (occupied) {
            self.tell(NEXT);
        }
    }
}
