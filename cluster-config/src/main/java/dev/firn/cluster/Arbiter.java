package dev.firn.cluster;

import java.util.Optional;
import java.util.Set;

/** Something that all nodes reach apart from each other, and that so can say who forms the cluster and which side of a split goes on. */
public interface Arbiter {
    /** Tells this deployment from every other, whose nodes then cannot join it. Letters and digits. */
    String deployment();

    /**
     * A node of the running cluster. None if there is no cluster, and this node is the one that is to form it. It may
     * block or throw.
     */
    Optional<ClusterSettings.Endpoint> contact(ClusterSettings.Endpoint self);

    /** Expels the others for good, unless this node has been expelled first, and says which it was. It may block or throw. */
    boolean expel(String self, Set<String> others);
}
