package dev.firn.runtime.frontend.server;

import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.server.Route;
import dev.firn.actors.node.Node;
import java.util.Optional;

/**
 * Routes beside the client protocol, listed in {@code META-INF/services}. The server makes one instance, and lets a
 * request reach it only with credentials: HTTP Basic, or a session's token as a bearer token.
 */
public interface Endpoint {
    /**
     * The routes for one request. They are built and started on a thread that may block, and should reject paths that
     * are not theirs.
     */
    Route route(Node node, AuthenticatedUser caller);

    /** Answers without the server's check of credentials, for a login page and what the endpoint guards itself. */
    default Optional<HttpResponse> beforeLogin(HttpRequest request) {
        return Optional.empty();
    }
}
