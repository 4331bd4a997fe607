package dev.firn.actors.node;

import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Stands in for sharding: it starts an actor for the first message to its address, and can lose track of one. */
final class LocalRouter {
    record Order(Consumer<LocalRouter> action) implements NoSerializationVerificationNeeded {}

    private final ActorContext<Order> context;
    private final Function<Address<?>, Behavior<Message>> behaviors;
    private final Map<Address<?>, ActorRef<Message>> running = new HashMap<>();

    private LocalRouter(ActorContext<Order> context, Function<Address<?>, Behavior<Message>> behaviors) {
        this.context = context;
        this.behaviors = behaviors;
    }

    static Behavior<Order> create(Function<Address<?>, Behavior<Message>> behaviors) {
        return Behaviors.setup(context -> {
            LocalRouter router = new LocalRouter(context, behaviors);
            return Behaviors.receiveMessage(order -> {
                order.action().accept(router);
                return Behaviors.same();
            });
        });
    }

    ActorRef<Message> actor(Address<?> address) {
        return running.computeIfAbsent(address, key -> {
            ActorRef<Message> actor = context.spawnAnonymous(behaviors.apply(address));
            context.watchWith(actor, new Order(router -> running.remove(address, actor)));
            return actor;
        });
    }

    /** Forgets the actor and leaves it running, as a node that the cluster has given up does. */
    ActorRef<Message> abandon(Address<?> address) {
        ActorRef<Message> actor = actor(address);
        running.remove(address);
        return actor;
    }

    ActorRef<Message> crash(Address<?> address) {
        ActorRef<Message> actor = abandon(address);
        context.stop(actor);
        return actor;
    }
}
