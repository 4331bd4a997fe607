package dev.firn.actors.node;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.BehaviorSignalInterceptor;
import akka.actor.typed.PostStop;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.sharding.typed.ShardingEnvelope;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Takes messages to their actors through Cluster Sharding. One for an actor that runs on this node goes straight there,
 * which spares it two other actors on the way. If it meets a stopping actor it is lost, as it would be in the shard.
 */
final class Routes implements BiConsumer<Address<?>, Message> {
    private final CompletableFuture<ActorRef<ShardingEnvelope<Message>>> region = new CompletableFuture<>();
    private final Map<Address<Lifecycle>, ActorRef<Message>> running = new ConcurrentHashMap<>();

    /** Messages wait until this has been called. */
    void through(ActorRef<ShardingEnvelope<Message>> started) {
        region.complete(started);
    }

    @Override
    public void accept(Address<?> to, Message message) {
        ActorRef<Message> local = running.get(to.lifecycle());
        if (local == null) {
            region.join().tell(new ShardingEnvelope<>(to.toString(), message));
        } else {
            local.tell(message);
        }
    }

    /** The behaviour, known here for as long as it runs. */
    Behavior<Message> noted(Address<?> address, Behavior<Message> behavior) {
        return Behaviors.setup(context -> {
            running.put(address.lifecycle(), context.getSelf());
            return Behaviors.intercept(() -> new Leaving(address.lifecycle()), behavior);
        });
    }

    private final class Leaving extends BehaviorSignalInterceptor<Message> {
        private final Address<Lifecycle> address;

        Leaving(Address<Lifecycle> address) {
            this.address = address;
        }

        @Override
        public Behavior<Message> aroundSignal(
                TypedActorContext<Message> context, Signal signal, SignalTarget<Message> target) {
            if (signal instanceof PostStop) {
                running.remove(address, context.asJava().getSelf());
            }
            return target.apply(context, signal);
        }
    }
}
