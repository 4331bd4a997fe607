package dev.firn.cluster;

import akka.actor.ExtendedActorSystem;
import akka.discovery.Lookup;
import akka.discovery.ServiceDiscovery;
import akka.dispatch.Futures;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.stream.Stream;
import scala.Option;
import scala.concurrent.ExecutionContext;
import scala.concurrent.Future;
import scala.concurrent.duration.FiniteDuration;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Finds a name's addresses through the operating system. Akka's own resolver numbers its queries 1, 2, 3, so that its
 * answers are easy to forge (CVE-2023-31442).
 */
public final class SystemDnsDiscovery extends ServiceDiscovery {
    private final ExecutionContext blocking;

    /** Akka makes it, from the configuration. */
    public SystemDnsDiscovery(ExtendedActorSystem system) {
        blocking = system.dispatchers().lookup("akka.actor.default-blocking-io-dispatcher");
    }

    @Override
    public Future<Resolved> lookup(Lookup query, FiniteDuration timeout) {
        return Futures.future(() -> resolve(query.serviceName()), blocking);
    }

    private static Resolved resolve(String name) throws UnknownHostException {
        List<ResolvedTarget> targets = Stream.of(InetAddress.getAllByName(name))
                .map(address -> new ResolvedTarget(address.getHostAddress(), Option.empty(), Option.apply(address)))
                .toList();
        return new Resolved(name, CollectionConverters.asScala(targets).toList());
    }
}
