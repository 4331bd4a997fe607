package dev.firn.cluster;

import akka.actor.Address;
import akka.actor.AddressFromURIString;
import akka.actor.CoordinatedShutdown;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.Cluster;
import akka.cluster.ClusterEvent;
import akka.cluster.Member;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An actor system that is a member of a cluster, with the split-brain resolver on. */
public final class ClusterNode implements Membership, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);
    private static final long PATIENCE_SECONDS = 60;

    private final ActorSystem<Void> system;
    private final Cluster cluster;
    private final AtomicBoolean shared;

    private ClusterNode(ActorSystem<Void> system, AtomicBoolean shared) {
        this.system = system;
        this.cluster = Cluster.get(system);
        this.shared = shared;
    }

    /**
     * Starts a node on loopback and waits until it is up. System properties override the configuration; an
     * application.conf belongs to the host program and is not read.
     *
     * @param seeds the addresses of nodes to join; none to form a cluster of one
     * @throws CompletionException if no seed answers within a minute
     */
    public static ClusterNode join(Config settings, List<String> seeds) {
        List<Address> addresses =
                seeds.stream().map(AddressFromURIString::parse).toList();
        ClassLoader loader = ClusterNode.class.getClassLoader();
        Config config = ConfigFactory.load(
                loader, settings.withFallback(ConfigFactory.parseResources(loader, "firn-loopback.conf")));
        ActorSystem<Void> system = ActorSystem.create(Behaviors.empty(), "firn", config);
        AtomicBoolean shared = new AtomicBoolean(!seeds.isEmpty());
        ClusterNode node = new ClusterNode(system, shared);
        system.systemActorOf(node.newcomers(), "newcomers", akka.actor.typed.Props.empty());
        try {
            node.awaitUp(addresses);
        } catch (RuntimeException e) {
            node.close();
            throw e;
        }
        return node;
    }

    private void awaitUp(List<Address> seeds) {
        CompletableFuture<Boolean> up = new CompletableFuture<>();
        cluster.registerOnMemberUp(() -> {
            up.complete(true);
        });
        if (seeds.isEmpty()) {
            cluster.join(cluster.selfAddress());
        } else {
            cluster.joinSeedNodes(seeds);
        }
        up.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    private Behavior<ClusterEvent.MemberEvent> newcomers() {
        return Behaviors.setup(context -> {
            akka.cluster.typed.Cluster.get(system)
                    .subscriptions()
                    .tell(akka.cluster.typed.Subscribe.create(context.getSelf(), ClusterEvent.MemberEvent.class));
            return Behaviors.receiveMessage(event -> {
                if (!name(event.member()).equals(self())) {
                    shared.set(true);
                }
                return Behaviors.same();
            });
        });
    }

    public ActorSystem<Void> system() {
        return system;
    }

    /** What other nodes give as a seed. */
    public String address() {
        return cluster.selfAddress().toString();
    }

    @Override
    public String self() {
        return Long.toHexString(cluster.selfUniqueAddress().longUid());
    }

    @Override
    public boolean isMember(String node) {
        return node.equals(self()) || members().anyMatch(node::equals);
    }

    @Override
    public boolean leads() {
        return !everShared() || cluster.selfAddress().equals(cluster.state().getLeader());
    }

    @Override
    public boolean everShared() {
        return shared.get();
    }

    private Stream<String> members() {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false)
                .map(ClusterNode::name);
    }

    private static String name(Member member) {
        return Long.toHexString(member.uniqueAddress().longUid());
    }

    /** Hands this node's actors over to the others, if there are any, and stops. */
    @Override
    public void close() {
        if (members().anyMatch(member -> !member.equals(self()))) {
            await(CoordinatedShutdown.get(system).runAll(CoordinatedShutdown.clusterLeavingReason()));
        }
        system.terminate();
        await(system.getWhenTerminated());
    }

    private static void await(CompletionStage<?> stage) {
        try {
            stage.toCompletableFuture()
                    .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            LOG.warn("The node did not stop cleanly", e);
        }
    }
}
