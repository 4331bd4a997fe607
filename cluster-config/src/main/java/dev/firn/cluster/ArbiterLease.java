package dev.firn.cluster;

import akka.actor.ExtendedActorSystem;
import akka.actor.setup.Setup;
import akka.cluster.Cluster;
import akka.coordination.lease.LeaseSettings;
import akka.coordination.lease.javadsl.Lease;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lease that one side of a network split must win to keep running. The winner expels the unreachable nodes by name.
 * So the lease needs no release and no timeout, and a winner that dies blocks no later decision.
 */
public final class ArbiterLease extends Lease {
    private static final Logger LOG = LoggerFactory.getLogger(ArbiterLease.class);

    /** Carries the arbiter to the lease, which Akka makes from the configuration. */
    static final class ArbiterSetup extends Setup {
        private final Arbiter arbiter;

        ArbiterSetup(Arbiter arbiter) {
            this.arbiter = arbiter;
        }
    }

    private final LeaseSettings settings;
    private final ExtendedActorSystem system;

    public ArbiterLease(LeaseSettings settings, ExtendedActorSystem system) {
        this.settings = settings;
        this.system = system;
    }

    @Override
    public LeaseSettings getSettings() {
        return settings;
    }

    @Override
    public CompletionStage<Boolean> acquire() {
        Cluster cluster = Cluster.get(system);
        String self = Peer.run(cluster.selfMember());
        Set<String> others = cluster.state().getUnreachable().stream()
                .map(Peer::run)
                .filter(run -> !run.equals(self))
                .collect(Collectors.toSet());
        return expel(self, others, 0);
    }

    /** Retries until the arbiter answers. No node can work without it anyway, and giving up would stop them all. */
    private CompletionStage<Boolean> expel(String self, Set<String> others, int delaySeconds) {
        Arbiter arbiter = system.settings().setup().get(ArbiterSetup.class).orElseThrow().arbiter;
        return CompletableFuture.supplyAsync(
                        () -> arbiter.expel(self, others),
                        CompletableFuture.delayedExecutor(delaySeconds, TimeUnit.SECONDS))
                .exceptionallyCompose(failure -> {
                    LOG.warn("Cannot yet decide which nodes go on: {}", failure.getMessage());
                    return system.whenTerminated().isCompleted()
                            ? CompletableFuture.completedFuture(false)
                            : expel(self, others, 1);
                });
    }

    @Override
    public CompletionStage<Boolean> acquire(Consumer<Optional<Throwable>> lost) {
        return acquire();
    }

    @Override
    public CompletionStage<Boolean> release() {
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public boolean checkLease() {
        return false;
    }
}
