package dev.firn.cluster;

import java.util.Optional;
import java.util.Set;

/**
 * A service that every node reaches directly. It decides which node forms the cluster, and which side of a network
 * split survives.
 */
public interface Arbiter {
    /** Tells this deployment from every other, whose nodes then cannot join it. Letters and digits. */
    String deployment();

    /**
     * A node of the running cluster. None if there is no cluster, and this node is the one that is to form it. It may
     * block or throw.
     */
    Optional<ClusterSettings.Endpoint> contact(ClusterSettings.Endpoint self);

    /**
     * Expels the other nodes permanently and returns true, or returns false if this node was expelled first. It may
     * block or throw.
     */
    boolean expel(String self, Set<String> others);
}
