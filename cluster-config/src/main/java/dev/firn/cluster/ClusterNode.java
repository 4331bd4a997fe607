package dev.firn.cluster;

import akka.actor.Address;
import akka.actor.BootstrapSetup;
import akka.actor.CoordinatedShutdown;
import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.Cluster;
import akka.cluster.ClusterEvent;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import akka.cluster.typed.Subscribe;
import akka.http.javadsl.ConnectionContext;
import akka.http.javadsl.Http;
import akka.http.javadsl.HttpsConnectionContext;
import akka.management.cluster.bootstrap.ClusterBootstrap;
import akka.management.javadsl.AkkaManagement;
import akka.remote.artery.tcp.ConfigSSLEngineProvider;
import akka.remote.artery.tcp.SSLEngineProvider;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An actor system that is a member of a cluster, with the split-brain resolver on. */
public final class ClusterNode implements Membership, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);
    private static final long TIMEOUT_SECONDS = 60;

    private final ActorSystem<Void> system;
    private final Cluster cluster;
    private final boolean clustered;
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<String> lost = new CompletableFuture<>();
    private volatile boolean closing;

    private ClusterNode(ActorSystem<Void> system, boolean clustered) {
        this.system = system;
        this.cluster = Cluster.get(system);
        this.clustered = clustered;
    }

    /**
     * Starts a node and waits until it is up. System properties override the configuration; an application.conf
     * belongs to the host program and is not read.
     *
     * @param arbiter none for the embedded profile
     * @throws CompletionException if it has not joined within a minute
     */
    public static ClusterNode join(Config actors, ClusterSettings settings, @Nullable Arbiter arbiter) {
        ClassLoader loader = ClusterNode.class.getClassLoader();
        Config named = ConfigFactory.parseMap(Map.of("akka.cluster.roles", List.of(Peer.NAME_ROLE + settings.name())));
        ActorSystemSetup setup = ActorSystemSetup.create(BootstrapSetup.create(
                ConfigFactory.load(loader, named.withFallback(actors).withFallback(settings.akka()))));
        ActorSystem<Void> system = arbiter == null
                ? ActorSystem.create(Behaviors.empty(), "firn", setup)
                : ActorSystem.create(
                        Behaviors.empty(),
                        "firn-" + arbiter.deployment(),
                        setup.and(new ArbiterLease.ArbiterSetup(arbiter)));
        ClusterNode node = new ClusterNode(system, arbiter != null);
        system.systemActorOf(node.watcher(), "members", Props.empty());
        try {
            node.awaitUp(settings, arbiter);
        } catch (RuntimeException e) {
            system.terminate();
            throw e;
        }
        return node;
    }

    private void awaitUp(ClusterSettings settings, @Nullable Arbiter arbiter) {
        CompletableFuture<Boolean> up = new CompletableFuture<>();
        cluster.registerOnMemberUp(() -> {
            up.complete(true);
        });
        var unused = up.orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        if (settings.discovery() != null) {
            bootstrap(settings.tls() != null);
        } else if (arbiter != null) {
            joinOrForm(settings, arbiter, up);

        } else {
            cluster.join(cluster.selfAddress());
        }
        up.join();
        CoordinatedShutdown.get(system).addTask(CoordinatedShutdown.PhaseBeforeServiceUnbind(), "notice", () -> {
            giveUp("The cluster has gone on without this node.");
            return CompletableFuture.completedFuture(akka.Done.done());
        });
        system.getWhenTerminated().whenComplete((done, failure) -> giveUp("The node's actor system has stopped."));
    }

    /**
     * Bootstrap probes use the same TLS as the cluster's own port, because a forged answer could make a second cluster
     * form.
     */
    private void bootstrap(boolean secure) {
        AkkaManagement management = AkkaManagement.get(system);
        if (secure) {
            SSLEngineProvider engines = new ConfigSSLEngineProvider(system.classicSystem());
            Http.get(system)
                    .setDefaultClientHttpsContext(ConnectionContext.httpsClient(engines::createClientSSLEngine));
            HttpsConnectionContext server = ConnectionContext.httpsServer(() ->
                    engines.createServerSSLEngine(address().host(), address().port()));
            management
                    .start(routes -> routes.withHttpsConnectionContext(server))
                    .toCompletableFuture()
                    .join();
        } else {
            management.start().toCompletableFuture().join();
        }
        ClusterBootstrap.get(system).start();
    }

    /**
     * Asks the arbiter whether to form a cluster. Akka's own rule would let a first seed form a second cluster if the
     * running one is slow to answer.
     */
    private void joinOrForm(ClusterSettings settings, Arbiter arbiter, CompletableFuture<?> up) {
        Set<ClusterSettings.Endpoint> known = new LinkedHashSet<>(settings.seeds());
        for (boolean first = true; !up.isDone(); first = false) {
            Optional<ClusterSettings.Endpoint> contact = arbiter.contact(address());
            if (contact.isEmpty()) {
                cluster.join(cluster.selfAddress());
                return;
            }
            if (known.add(contact.get()) || first) {
                cluster.joinSeedNodes(known.stream()
                        .filter(other -> !other.equals(address()))
                        .map(node -> new Address("akka", system.name(), node.host(), node.port()))
                        .toList());
            }
            up.handle((done, failure) -> true)
                    .completeOnTimeout(false, 1, TimeUnit.SECONDS)
                    .join();
        }
    }

    private Behavior<ClusterEvent.MemberEvent> watcher() {
        return Behaviors.setup(context -> {
            akka.cluster.typed.Cluster.get(system)
                    .subscriptions()
                    .tell(Subscribe.create(context.getSelf(), ClusterEvent.MemberEvent.class));
            return Behaviors.receiveMessage(event -> {
                if (!Peer.run(event.member()).equals(self())) {
                    seen.add(Peer.run(event.member()));
                    LOG.info(
                            "The node at {} is {}",
                            event.member().address().hostPort(),
                            event.member().status());
                }
                return Behaviors.same();
            });
        });
    }

    public ActorSystem<?> system() {
        return system;
    }

    /** What other nodes give as a seed. */
    public ClusterSettings.Endpoint address() {
        Address address = cluster.selfAddress();
        return new ClusterSettings.Endpoint(
                address.getHost().orElseThrow(), address.getPort().orElseThrow());
    }

    @Override
    public String self() {
        return Long.toHexString(cluster.selfUniqueAddress().longUid());
    }

    @Override
    public boolean isMember(String node) {
        return node.equals(self())
                || peers().stream().anyMatch(peer -> peer.run().equals(node));
    }

    /** Whether that incarnation of a node has been a member at any time since this node joined. */
    public boolean hasSeen(String node) {
        return seen.contains(node) || isMember(node);
    }

    @Override
    public boolean leads() {
        return !clustered || cluster.selfAddress().equals(cluster.state().getLeader());
    }

    @Override
    public boolean everShared() {
        return clustered;
    }

    /** All members, this one too. */
    public List<Peer> peers() {
        ClusterEvent.CurrentClusterState state = cluster.state();
        List<Member> members =
                StreamSupport.stream(state.getMembers().spliterator(), false).toList();
        return members.stream()
                .map(member -> Peer.of(
                        member,
                        !state.getUnreachable().contains(member),
                        members.stream().noneMatch(other -> !other.equals(member) && other.isOlderThan(member))))
                .toList();
    }

    /** Completes, with the reason, if the node stops being a member other than by {@link #close}. It never rejoins. */
    public CompletionStage<String> lost() {
        return lost.minimalCompletionStage();
    }

    /** Declares the node lost. */
    public void giveUp(String reason) {
        if (!closing && lost.complete(reason)) {
            LOG.warn("{}", reason);
        }
    }

    private boolean othersStay() {
        return peers().stream()
                .anyMatch(peer -> !peer.run().equals(self()) && peer.status().equals("UP"));
    }

    /** Hands this node's actors over to the others, if there are any, and stops. */
    @Override
    public void close() {
        closing = true;

        if (!lost.isDone() && othersStay() && cluster.selfMember().status().equals(MemberStatus.up())) {
            await(CoordinatedShutdown.get(system).runAll(CoordinatedShutdown.clusterLeavingReason()));
        }
        system.terminate();
        await(system.getWhenTerminated());
    }

    private static void await(CompletionStage<?> stage) {
        try {
            stage.toCompletableFuture()
                    .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            LOG.warn("The node did not stop cleanly", e);
        }
    }
}
