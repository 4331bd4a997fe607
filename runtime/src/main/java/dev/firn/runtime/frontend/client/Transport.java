package dev.firn.runtime.frontend.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.frontend.protocol.Protocol;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Requests to one server, under one login. The server applies a request once, so any may be sent again. */
final class Transport {
    private static final Duration CONNECT_TIME = Duration.ofSeconds(10);
    private static final Duration REPLY_TIME = Duration.ofSeconds(90);
    private static final int ATTEMPTS = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIME)
            .build();
    private final URI server;
    private volatile String token = "";
    private volatile String masterToken = "";

    Transport(URI server) {
        this.server = server;
    }

    /** Gives the reply's data. */
    JsonNode logIn(ObjectNode credentials) {
        HttpRequest request = HttpRequest.newBuilder(server.resolve("/session/v1/login-request"))
                .timeout(REPLY_TIME)
                .POST(json(Protocol.object().set("data", credentials)))
                .build();
        JsonNode data = data(parse(send(request, 1)));
        token = data.path("token").asText();
        masterToken = data.path("masterToken").asText();
        return data;
    }

    JsonNode get(String path) {
        return call(to(path).timeout(REPLY_TIME));
    }

    JsonNode post(String path, JsonNode body) {
        return call(to(path).timeout(REPLY_TIME).POST(json(body)));
    }

    JsonNode put(String path, BodyPublisher body) {
        return call(to(path).PUT(body));
    }

    /** Sends a request once, and ignores a failure. */
    void postOnce(String path, JsonNode body) {
        try {
            var unused = send(withToken(to(path).timeout(CONNECT_TIME).POST(json(body)), token), 1);
        } catch (SqlException e) {
            // The server cleans up after a client that goes silent.
        }
    }

    /** A chunk is always fetched from this server, by whatever name the server knows itself. */
    byte[] download(String url, JsonNode headers) {
        HttpRequest.Builder request = to(URI.create(url).getRawPath()).timeout(REPLY_TIME);
        headers.properties()
                .forEach(header ->
                        request.header(header.getKey(), header.getValue().asText()));
        HttpResponse<byte[]> response = send(request.build(), ATTEMPTS);
        if (response.statusCode() != 200) {
            throw failure(parse(response));
        }
        return response.body();
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(server.resolve(path));
    }

    private static BodyPublisher json(JsonNode body) {
        return BodyPublishers.ofString(body.toString());
    }

    private static HttpRequest withToken(HttpRequest.Builder request, String with) {
        return request.setHeader("Authorization", "Snowflake Token=\"" + with + "\"")
                .build();
    }

    private JsonNode call(HttpRequest.Builder request) {
        JsonNode reply = parse(send(withToken(request, token), ATTEMPTS));
        if (!reply.path("code").asText().equals(ErrorCode.TOKEN_EXPIRED.number())) {
            return reply;
        }
        HttpRequest.Builder renewal = to("/session/token-request")
                .timeout(REPLY_TIME)
                .POST(json(Protocol.object().put("requestType", "RENEW")));
        token = data(parse(send(withToken(renewal, masterToken), ATTEMPTS)))
                .path("sessionToken")
                .asText();
        return parse(send(withToken(request, token), ATTEMPTS));
    }

    private HttpResponse<byte[]> send(HttpRequest request, int attempts) {
        for (int attempt = 1; ; attempt++) {
            try {
                return http.send(request, BodyHandlers.ofByteArray());
            } catch (IOException e) {
                if (attempt == attempts) {
                    throw unreachable(e);
                }
                Uninterruptibles.sleepUninterruptibly(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw SqlException.causedBy(e, ErrorCode.CANCELLED, "The wait for the server was interrupted.");
            }
        }
    }

    private SqlException unreachable(IOException cause) {
        String advice = cause instanceof SSLException
                ? "TLS failed: " + Throwables.getRootCause(cause).getMessage()
                        + ". To trust its certificate, set -Djavax.net.ssl.trustStore in FIRN_OPTS."
                : token.isEmpty()
                        ? "Check the URL, and that 'firn serve' is running."
                        : "The statement may or may not have taken effect.";
        return SqlException.causedBy(cause, ErrorCode.UNAVAILABLE, "No answer from " + server + ". " + advice);
    }

    private JsonNode parse(HttpResponse<byte[]> response) {
        try {
            JsonNode reply = Protocol.JSON.readTree(response.body());
            if (!reply.has("success")) {
                throw new IOException("no envelope");
            }
            return reply;
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.UNAVAILABLE,
                    server + " did not answer as a Firn server does (HTTP " + response.statusCode() + ").");
        }
    }

    /** The data of a reply that succeeded. */
    static JsonNode data(JsonNode reply) {
        if (!reply.path("success").asBoolean()) {
            throw failure(reply);
        }
        return reply.path("data");
    }

    private static SqlException failure(JsonNode reply) {
        JsonNode extras = reply.path("data").path(Protocol.EXTRAS);
        ErrorCode code = Stream.of(ErrorCode.values())
                .filter(known -> known.number().equals(reply.path("code").asText()))
                .findFirst()
                .orElse(ErrorCode.INTERNAL);
        return new SqlException(
                code,
                extras.path("message").asText(reply.path("message").asText()),
                extras.has("line")
                        ? new Position(
                                extras.path("line").asInt(),
                                extras.path("column").asInt())
                        : null);
    }
}
