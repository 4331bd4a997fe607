package dev.firn.runtime.frontend.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.http.javadsl.model.ContentTypes;
import akka.http.javadsl.model.HttpEntities;
import akka.http.javadsl.server.Directives;
import akka.http.javadsl.server.Route;
import dev.firn.actors.node.Node;
import dev.firn.runtime.frontend.server.AuthenticatedUser;
import dev.firn.runtime.frontend.server.Endpoint;

/** {@code GET /metrics}. */
public final class MetricsEndpoint implements Endpoint {
    @Override
    public Route route(Node node, AuthenticatedUser caller) {
        return Directives.path(
                "metrics",
                () -> Directives.get(() -> Directives.complete(HttpEntities.create(
                        ContentTypes.parse("text/plain; version=0.0.4; charset=utf-8"),
                        Scrape.of(node, caller.identity()).getBytes(UTF_8)))));
    }
}
