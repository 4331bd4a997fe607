package dev.firn.cluster;

import akka.cluster.Member;
import java.util.Locale;

/**
 * A member of the cluster, as this node sees it.
 *
 * @param run names this run of the node, as {@link Membership#self} does
 * @param system the address of its actor system
 * @param status Akka's, in upper case, or UNREACHABLE
 * @param oldest whether it has been up for longest, and so hosts the coordinator of the shards
 */
public record Peer(String run, String name, String system, String status, boolean oldest) {
    static final String NAME_ROLE = "name-";

    static String run(Member member) {
        return Long.toHexString(member.uniqueAddress().longUid());
    }

    static Peer of(Member member, boolean reachable, boolean oldest) {
        String name = member.getRoles().stream()
                .filter(role -> role.startsWith(NAME_ROLE))
                .map(role -> role.substring(NAME_ROLE.length()))
                .findFirst()
                .orElse("node");
        String status = reachable ? member.status().toString().toUpperCase(Locale.ROOT) : "UNREACHABLE";
        return new Peer(run(member), name, member.address().toString(), status, oldest);
    }

    public String hostAndPort() {
        return system.substring(system.indexOf('@') + 1);
    }
}
