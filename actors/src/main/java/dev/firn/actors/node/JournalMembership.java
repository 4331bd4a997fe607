package dev.firn.actors.node;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.time.SteadyTime;
import dev.firn.cluster.Arbiter;
import dev.firn.cluster.ClusterNode;
import dev.firn.cluster.ClusterSettings.Endpoint;
import dev.firn.persistence.journal.DeploymentId;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Cluster membership as the journal records it. A heartbeat, which any member renews, tells a new node whom to join.
 * The list of expelled nodes decides which side of a split survives. The name of the last node to join lets a cluster
 * notice that another has formed on the same journal, and stop: the two would take actors from each other for ever.
 */
final class JournalMembership implements Arbiter, Closeable {
    private static final int REMEMBERED = 256;
    private static final long PERIOD_SECONDS = 1;
    private static final Duration RENEWAL = Duration.ofSeconds(2);

    /** How long a running cluster may need to renew its heartbeat, when the journal has just come back. */
    private static final Duration GRACE = Duration.ofSeconds(4);

    private final Register register;
    private final String deployment;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-membership"));
    private final Duration failureTimeout;
    private long watchedHeartbeat;
    private long watchedSince;
    private int checksWithUnknownNode;

    private volatile @Nullable String trouble;

    JournalMembership(Journal journal, Duration failureTimeout) {
        this.failureTimeout = failureTimeout;
        register = new Register(journal, "roster");
        deployment = DeploymentId.of(journal);
    }

    @Override
    public String deployment() {
        return deployment;
    }

    @Override
    public Optional<Endpoint> contact(Endpoint self) {
        AtomicBoolean founding = new AtomicBoolean();
        JsonNode heartbeat = register.update(value -> {
                    founding.set(isDead(value.path("sign").path("at").asLong()));
                    if (founding.get()) {
                        heartbeat(value, self);
                    }
                })
                .path("sign");
        return founding.get()
                ? Optional.empty()
                : Optional.of(new Endpoint(
                        heartbeat.path("host").asText(), heartbeat.path("port").asInt()));
    }

    /** A heartbeat that stays the same for the failure timeout is dead. Comparing clocks only shortens that wait. */
    private boolean isDead(long heartbeatAt) {
        if (heartbeatAt != watchedHeartbeat) {
            watchedHeartbeat = heartbeatAt;
            watchedSince = System.nanoTime();
        }
        Duration watched = Duration.ofNanos(System.nanoTime() - watchedSince);
        return heartbeatAt == 0
                || (watched.compareTo(GRACE) > 0
                        && Math.max(watched.toMillis(), System.currentTimeMillis() - heartbeatAt)
                                > failureTimeout.toMillis());
    }

    private static void heartbeat(ObjectNode value, Endpoint node) {
        value.putObject("sign")
                .put("host", node.host())
                .put("port", node.port())
                .put("at", System.currentTimeMillis());
    }

    @Override
    public boolean expel(String self, Set<String> others) {
        ObjectNode decided = register.update(value -> {
            if (!isExpelled(value, self)) {
                ArrayNode expelled = value.withArrayProperty("expelled");
                others.stream().filter(other -> !isExpelled(value, other)).forEach(expelled::add);
                while (expelled.size() > Math.max(REMEMBERED, others.size())) {
                    expelled.remove(0);
                }
            }
        });
        return !isExpelled(decided, self);
    }

    private static boolean isExpelled(JsonNode value, String node) {
        return value.path("expelled").valueStream().anyMatch(one -> one.asText().equals(node));
    }

    /**
     * Where the journal has no clock, a node that has just joined compares its own with the members' fresh heartbeat.
     */
    void refuseSkew(long ownMillis) {
        long heartbeatAt = register.read().path("sign").path("at").asLong();
        if (Math.abs(ownMillis - heartbeatAt) > TimeUnit.MICROSECONDS.toMillis(SteadyTime.MAX_SKEW)) {
            throw new SqlException(
                    ErrorCode.UNAVAILABLE,
                    "This node's clock says " + Instant.ofEpochMilli(ownMillis)
                            + ", but that of the running nodes says " + Instant.ofEpochMilli(heartbeatAt)
                            + ". Set the wrong one right, and start again.");
        }
    }

    /** Records that a node has joined, and from then on stops it if it is expelled or another cluster forms. */
    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
    void enter(ClusterNode node) {

        register.update(value -> value.put("latest", node.self()));
        timer.scheduleWithFixedDelay(() -> check(node), PERIOD_SECONDS, PERIOD_SECONDS, TimeUnit.SECONDS);
    }

    private void check(ClusterNode node) {
        try {
            ObjectNode value = register.read();
            trouble = null;
            // News of a node that has just joined may be on its way.
            checksWithUnknownNode = node.hasSeen(value.path("latest").asText()) ? 0 : checksWithUnknownNode + 1;
            if (isExpelled(value, node.self())) {
                node.giveUp("The cluster has gone on without this node.");
            } else if (checksWithUnknownNode > 2) {
                node.giveUp("Another cluster has formed on the same journal.");
            } else if (Math.abs(System.currentTimeMillis()
                            - value.path("sign").path("at").asLong())
                    > RENEWAL.toMillis()) {
                register.update(latest -> heartbeat(latest, node.address()));
            }
        } catch (SqlException e) {
            trouble = e.getMessage();
        }
    }

    /** Why the journal could not be read a moment ago, if it could not. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public void close() {
        timer.shutdown();
        Threads.awaitEnd(timer);
    }
}
