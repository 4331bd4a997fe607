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
 * The journal's word on who is in the cluster. A sign of life, renewed by any member, tells a new node whom to join. The
 * list of those expelled settles splits. The name of the last to join ends a cluster if another has formed on the same
 * journal after all, since the two would take their actors from each other for ever.
 */
final class JournalMembership implements Arbiter, Closeable {
    private static final int REMEMBERED = 256;
    private static final long PERIOD_SECONDS = 1;
    private static final Duration RENEWAL = Duration.ofSeconds(2);

    /** How long a running cluster may need to renew its sign, when the journal has just come back. */
    private static final Duration GRACE = Duration.ofSeconds(4);

    private final Register register;
    private final String deployment;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-membership"));
    private final Duration failureTimeout;
    private long watchedSign;
    private long watchedSince;
    private int strangerSeen;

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
        JsonNode sign = register.update(value -> {
                    founding.set(isDeserted(value.path("sign").path("at").asLong()));
                    if (founding.get()) {
                        sign(value, self);
                    }
                })
                .path("sign");
        return founding.get()
                ? Optional.empty()
                : Optional.of(new Endpoint(
                        sign.path("host").asText(), sign.path("port").asInt()));
    }

    /** Clocks only shorten the wait: a sign that stays the same for the failure timeout is dead whatever they say. */
    private boolean isDeserted(long signedAt) {
        if (signedAt != watchedSign) {
            watchedSign = signedAt;
            watchedSince = System.nanoTime();
        }
        Duration watched = Duration.ofNanos(System.nanoTime() - watchedSince);
        return signedAt == 0
                || (watched.compareTo(GRACE) > 0
                        && Math.max(watched.toMillis(), System.currentTimeMillis() - signedAt)
                                > failureTimeout.toMillis());
    }

    private static void sign(ObjectNode value, Endpoint node) {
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

    /** For a node that has just joined, where the journal has no clock: the sign is fresh, and has the members' time. */
    void refuseSkew(long ownMillis) {
        long signed = register.read().path("sign").path("at").asLong();
        if (Math.abs(ownMillis - signed) > TimeUnit.MICROSECONDS.toMillis(SteadyTime.MAX_SKEW)) {
            throw new SqlException(
                    ErrorCode.UNAVAILABLE,
                    "This node's clock says " + Instant.ofEpochMilli(ownMillis)
                            + ", but that of the running nodes says " + Instant.ofEpochMilli(signed)
                            + ". Set the wrong one right, and start again.");
        }
    }

    /** Enters a node that is up, and from then on gives it up if the roster says so. */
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
            strangerSeen = node.hasSeen(value.path("latest").asText()) ? 0 : strangerSeen + 1;
            if (isExpelled(value, node.self())) {
                node.giveUp("The cluster has gone on without this node.");
            } else if (strangerSeen > 2) {
                node.giveUp("Another cluster has formed on the same journal.");
            } else if (Math.abs(System.currentTimeMillis()
                            - value.path("sign").path("at").asLong())
                    > RENEWAL.toMillis()) {
                register.update(latest -> sign(latest, node.address()));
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
