package dev.firn.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The block {@code firn.cluster}: where a node listens, and how it finds the others.
 *
 * @param name tells the node from the others, and lasts across its restarts
 * @param address where the others reach it
 * @param bound where it listens, which differs behind a proxy or in a container
 * @param seeds nodes to join, beside the one that the journal names
 * @param tls none if the nodes use the key in their data folder, or no TLS
 * @param tlsOff whether the configuration asks for no TLS
 * @param failureTimeout how long a node may be silent before the others go on without it
 */
public record ClusterSettings(
        ClusterProfile profile,
        String name,
        Endpoint address,
        Endpoint bound,
        List<Endpoint> seeds,
        @Nullable Discovery discovery,
        @Nullable Tls tls,
        boolean tlsOff,
        Duration failureTimeout) {
    /** The address of a node that has no network. */
    static final Endpoint NOWHERE = new Endpoint("embedded", 0);

    private static final String LOOPBACK = "127.0.0.1";
    private static final String HOST = "[\\w.-]+|\\[[\\p{XDigit}:.]+]";
    private static final int PORT = 25520;
    private static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(10);

    /** A long garbage collection or a busy executor is not a crash. */
    private static final Duration LENIENT_TIMEOUT = Duration.ofSeconds(20);

    /** A host and a port. */
    public record Endpoint(String host, int port) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /** A cluster of one, which listens on no port. */
    public static ClusterSettings embedded(String name) {
        return new ClusterSettings(
                ClusterProfile.EMBEDDED, name, NOWHERE, NOWHERE, List.of(), null, null, false, LENIENT_TIMEOUT);
    }

    /** A node of a local cluster, on a free port. */
    public static ClusterSettings local(String name) {
        Endpoint any = new Endpoint(LOOPBACK, 0);
        return new ClusterSettings(ClusterProfile.LOCAL, name, any, any, List.of(), null, null, false, LENIENT_TIMEOUT);
    }

    /** Whether the nodes prove themselves with the {@link ClusterKey} of a data folder that they share. */
    boolean needsKey() {
        return profile != ClusterProfile.EMBEDDED && tls == null && !tlsOff;
    }

    /** These settings with the folder's key, if they need one. */
    public ClusterSettings withKeyIn(Path folder) throws IOException {
        return needsKey()
                ? new ClusterSettings(
                        profile, name, address, bound, seeds, discovery, ClusterKey.in(folder), false, failureTimeout)
                : this;
    }

    static ClusterSettings read(Config config) {
        Section section = new Section(
                config,
                "firn.cluster",
                "profile",
                "name",
                "host",
                "port",
                "bind-host",
                "bind-port",
                "seeds",
                "discovery",
                "tls",
                "failure-timeout");
        String profiles = "embedded, local or production";
        ClusterProfile profile = section.matching("profile", "embedded|local|production", profiles)
                .map(name -> ClusterProfile.valueOf(name.toUpperCase(Locale.ROOT)))
                .orElse(ClusterProfile.EMBEDDED);
        if (profile == ClusterProfile.EMBEDDED) {
            refuse(section, "local or production", "name", "port", "bind-port", "seeds", "failure-timeout");
        }
        if (profile != ClusterProfile.PRODUCTION) {
            refuse(section, "production", "host", "bind-host", "discovery", "tls");
        }
        return profile == ClusterProfile.EMBEDDED ? embedded("node") : read(section, profile);
    }

    private static void refuse(Section section, String profiles, String... names) {
        for (String name : names) {
            if (section.has(name)) {
                throw section.bad(name, "needs firn.cluster.profile = " + profiles + ".");
            }
        }
    }

    private static ClusterSettings read(Section section, ClusterProfile profile) {
        boolean production = profile == ClusterProfile.PRODUCTION;
        String host = !production
                ? LOOPBACK
                : section.matching("host", HOST, "a host name or an IP address")
                        .orElseThrow(() -> section.missing("host", "the address at which the others reach this node"));
        Endpoint address = new Endpoint(host, section.number("port", 1, 65535, PORT));
        Endpoint bound = new Endpoint(
                section.matching("bind-host", HOST, "a host name or an IP address")
                        .orElse(host),
                section.number("bind-port", 1, 65535, address.port()));
        List<Endpoint> seeds =
                section.texts("seeds").stream().map(seed -> seed(section, seed)).toList();
        Section discovery = section.section("discovery", "method", "service", "nodes", "port");
        if (!seeds.isEmpty() && discovery.exists()) {
            throw section.bad("seeds", "cannot be combined with discovery. Remove one of them.");
        }
        Duration timeout = section.find("failure-timeout", Config::getDuration, "a time, such as 10s")
                .orElse(FAILURE_TIMEOUT);
        if (timeout.toSeconds() < 2) {
            throw section.bad("failure-timeout", "must be at least 2s.");
        }
        return new ClusterSettings(
                profile,
                section.matching("name", "\\w[\\w.-]{0,99}", "at most 100 letters, digits, dots and dashes")
                        .orElse(address.toString().replaceAll("[^\\w.]", "-")),
                address,
                bound,
                seeds,
                discovery.exists() ? Discovery.read(discovery) : null,
                !section.has("tls") || section.isOff("tls")
                        ? null
                        : Tls.read(section.section("tls", "key-store", "trust-store", "password")),
                section.isOff("tls"),
                timeout);
    }

    private static Endpoint seed(Section section, String text) {
        Matcher parts = Pattern.compile("(" + HOST + "):(\\d{1,5})").matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65535) {
            throw section.bad("seeds", "has \"" + text + "\". Write each as \"host:port\".");
        }
        return new Endpoint(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    /**
     * Akka's settings. Half of the failure timeout passes before a node is marked unreachable, and half before it is
     * removed.
     */
    Config akka() {
        if (needsKey()) {
            throw new IllegalStateException("The node " + name + " has not been given its key.");
        }
        Map<String, Object> values = new HashMap<>(Map.of(
                "akka.remote.artery.canonical.hostname", address.host(),
                "akka.remote.artery.canonical.port", address.port(),
                "akka.cluster.failure-detector.acceptable-heartbeat-pause", failureTimeout.dividedBy(2),
                "akka.cluster.split-brain-resolver.stable-after", failureTimeout.dividedBy(2)));
        if (!bound.equals(address)) {
            values.put("akka.remote.artery.bind.hostname", bound.host());
            values.put("akka.remote.artery.bind.port", bound.port());
        }
        if (tls != null) {
            values.putAll(tls.akka());
        }
        if (discovery != null) {
            values.putAll(discovery.akka(address.host(), bound.host()));
        }
        return ConfigFactory.parseMap(values).withFallback(profile.settings());
    }
}
