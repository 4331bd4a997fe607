package dev.firn.cluster;

import java.util.Locale;
import java.util.Map;

/**
 * How Cluster Bootstrap finds the other nodes.
 *
 * @param service a DNS name with an address for each node, or the value of the pods' label {@code app}
 * @param nodes how many must be found before they form a new cluster
 * @param port where every node answers the others' probes
 */
public record Discovery(Method method, String service, int nodes, int port) {
    /** Where the addresses come from. */
    public enum Method {
        DNS,
        KUBERNETES
    }

    static Discovery read(Section section) {
        String method = section.required("method", "dns|kubernetes", "dns or kubernetes");
        return new Discovery(
                Method.valueOf(method.toUpperCase(Locale.ROOT)),
                section.required("service", "the nodes' DNS name, or their pods' label 'app'"),
                section.number("nodes", 1, 1000, 2),
                section.number("port", 1, 65535, 8558));
    }

    Map<String, Object> akka(String host, String bindHost) {
        String points = "akka.management.cluster.bootstrap.contact-point-discovery.";
        return Map.of(
                "akka.discovery.method",
                method == Method.DNS ? "firn-dns" : "kubernetes-api",
                "akka.management.http.hostname",
                host,
                "akka.management.http.bind-hostname",
                bindHost,
                "akka.management.http.port",
                port,
                "akka.management.cluster.bootstrap.contact-point.fallback-port",
                port,
                points + "effective-name",
                service,
                points + "required-contact-point-nr",
                nodes);
    }
}
