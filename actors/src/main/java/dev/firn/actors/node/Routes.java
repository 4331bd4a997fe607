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
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.TableMessage;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Takes messages to their actors through Cluster Sharding. A write to a table that runs on this node goes straight there,
 * which spares it two threads on the way. Writes need no order, and one that meets a stopping actor is resent.
 */
final class Routes implements BiConsumer<Address<?>, Message> {
    private final CompletableFuture<ActorRef<ShardingEnvelope<Message>>> region = new CompletableFuture<>();
    private final Map<String, ActorRef<Message>> localTables = new ConcurrentHashMap<>();

    /** Messages wait until this has been called. */
    void through(ActorRef<ShardingEnvelope<Message>> started) {
        region.complete(started);
    }

    @Override
    public void accept(Address<?> to, Message message) {
        ActorRef<Message> local = message instanceof TableMessage.Write ? localTables.get(to.id()) : null;
        if (local == null) {
            region.join().tell(new ShardingEnvelope<>(to.toString(), message));
        } else {
            local.tell(message);
        }
    }

    /** The behaviour, known here for as long as it runs. */
    Behavior<Message> noted(Address<?> address, Behavior<Message> behavior) {
        if (address.kind() != Address.Kind.TABLE) {
            return behavior;
        }
        return Behaviors.setup(context -> {
            localTables.put(address.id(), context.getSelf());
            return Behaviors.intercept(() -> new Leaving(address.id()), behavior);
        });
    }

    private final class Leaving extends BehaviorSignalInterceptor<Message> {
        private final String table;

        Leaving(String table) {
            this.table = table;
        }

        @Override
        public Behavior<Message> aroundSignal(
                TypedActorContext<Message> context, Signal signal, SignalTarget<Message> target) {
            if (signal instanceof PostStop) {
                localTables.remove(table, context.asJava().getSelf());
            }
            return target.apply(context, signal);
        }
    }
}
