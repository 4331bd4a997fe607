package dev.firn.cluster;

/** What a node knows of its cluster. */
public interface Membership {
    /** The id of this incarnation of the node. A restart gives a new one. */
    String self();

    /** Whether the incarnation with that id is still a member. */
    boolean isMember(String node);

    /** Whether this node runs the cluster's housekeeping. For a moment two nodes may, or none. */
    boolean leads();

    /** Whether other nodes can have been in the cluster since this one started. */
    boolean everShared();
}
