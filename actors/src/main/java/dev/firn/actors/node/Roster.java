package dev.firn.actors.node;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.cluster.Arbiter;
import dev.firn.cluster.ClusterNode;
import dev.firn.persistence.journal.Identity;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.SqlException;
import java.io.Closeable;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The journal's word on who is in the cluster: which runs of nodes have been expelled, and which joined last. The first
 * settles splits. The second ends a cluster once another has formed on the same journal, since the two would take their
 * actors from each other for ever.
 */
final class Roster implements Arbiter, Closeable {
    private static final int REMEMBERED = 256;
    private static final long PERIOD_SECONDS = 2;

    private final Register roll;
    private final String deployment;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-roster"));
    private String stranger = "";
    private volatile @Nullable String trouble;

    Roster(Journal journal) {
        roll = new Register(journal, "roster");
        deployment = Identity.of(journal);
    }

    @Override
    public String deployment() {
        return deployment;
    }

    @Override
    public boolean expel(String self, Set<String> others) {
        ObjectNode decided = roll.update(value -> {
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

    /** Enters a node that is up, and from then on gives it up if the roster says so. */
    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
    void enter(ClusterNode node) {
        roll.update(value -> value.put("latest", node.self()));
        timer.scheduleWithFixedDelay(() -> check(node), PERIOD_SECONDS, PERIOD_SECONDS, TimeUnit.SECONDS);
    }

    private void check(ClusterNode node) {
        try {
            ObjectNode value = roll.read();
            trouble = null;
            String latest = value.path("latest").asText();
            if (isExpelled(value, node.self())) {
                node.giveUp("The cluster has gone on without this node.");
            } else if (!node.hasSeen(latest) && latest.equals(stranger)) {
                node.giveUp(
                        "Another cluster has formed on the same journal. Check that all nodes have the same seeds.");
            }
            stranger = latest;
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
        timer.shutdownNow();
    }
}
