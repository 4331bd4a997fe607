package dev.firn.cluster;

import static java.util.Objects.requireNonNull;

import akka.Done;
import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.ActorSystemImpl;
import akka.actor.Address;
import akka.actor.DynamicAccess;
import akka.actor.ExtendedActorSystem;
import akka.cluster.Cluster;
import akka.cluster.ClusterActorRefProvider;
import akka.event.EventStream;
import akka.event.LoggingAdapter;
import akka.remote.RemoteActorRef;
import akka.remote.RemoteActorRefProvider;
import akka.remote.RemoteTransport;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Set;
import scala.concurrent.Future;

/**
 * Akka's cluster without a network, for a node that stays alone. Akka has no setting for that, and every transport of
 * its own listens on a port. So this replaces the transport through internal classes, which 2.6 will no longer change.
 */
public final class PortlessProvider extends ClusterActorRefProvider {
    private volatile @Nullable RemoteTransport transport;

    /** Akka makes it, from the configuration. */
    public PortlessProvider(String name, ActorSystem.Settings settings, EventStream events, DynamicAccess access) {
        super(name, settings, events, access);
    }

    /** Leaves out what only serves other nodes: the transport, and the actors that watch and deploy across it. */
    @Override
    public void init(ActorSystemImpl system) {
        transport = new NoTransport(system, this);
        local().init(system);
        Cluster.get(system);
    }

    @Override
    public String addressString() {
        return transport().defaultAddress().toString();
    }

    @Override
    public RemoteTransport transport() {
        return requireNonNull(transport);
    }

    private static final class NoTransport extends RemoteTransport {
        private final Address address;
        private final Set<Address> addresses;

        NoTransport(ExtendedActorSystem system, RemoteActorRefProvider provider) {
            super(system, provider);
            address =
                    new Address("akka", system.name(), ClusterSettings.NOWHERE.host(), ClusterSettings.NOWHERE.port());
            addresses = new Set.Set1<>(address);
        }

        @Override
        public void start() {}

        @Override
        public Future<Done> shutdown() {
            return akka.dispatch.Futures.successful(Done.done());
        }

        @Override
        public Set<Address> addresses() {
            return addresses;
        }

        @Override
        public Address defaultAddress() {
            return address;
        }

        @Override
        public Address localAddressForRemote(Address remote) {
            return address;
        }

        @Override
        public void send(Object message, ActorRef sender, RemoteActorRef recipient) {
            system().deadLetters().tell(message, sender);
        }

        @Override
        public void quarantine(Address remote, Option<Object> uid, String reason) {}

        @Override
        public LoggingAdapter log() {
            return system().log();
        }
    }
}
