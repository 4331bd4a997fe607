package dev.firn.cluster;

/** What a node knows of its cluster. */
public interface Membership {
    /** Names this run of this node. */
    String self();

    /** Whether the run of a node that had this name is still going. */
    boolean isMember(String node);

    /** Whether this node does the chores that one node should do. For a moment two may, or none. */
    boolean leads();

    /** Whether other nodes can have been in the cluster since this one started. */
    boolean everShared();
}
