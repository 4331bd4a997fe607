package dev.firn.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Locale;

/** What kind of cluster a node belongs to. Each has a resource of Akka settings, laid over those that all share. */
public enum ClusterProfile {
    /** A cluster of one, which listens on no port and has its data folder to itself. */
    EMBEDDED,
    /** Processes of one machine, on loopback, that share a data folder. */
    LOCAL,
    /** Nodes on a network, with the journal in PostgreSQL. */
    PRODUCTION;

    Config settings() {
        ClassLoader loader = ClusterProfile.class.getClassLoader();
        return ConfigFactory.parseResources(loader, "firn-" + name().toLowerCase(Locale.ROOT) + ".conf")
                .withFallback(ConfigFactory.parseResources(loader, "firn-node.conf"));
    }
}
