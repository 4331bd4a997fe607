package dev.firn.runtime.frontend.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.runtime.frontend.protocol.Protocol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.UUID;

/** A client that sends just what a test says, and hides nothing of the reply. */
final class Peer {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final URI server;
    String token = "";
    String masterToken = "";
    String application = "";

    Peer(Server server) {
        this.server = server.url();
    }

    /** @param body none for a GET */
    HttpResponse<String> send(String path, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path));
        if (body != null) {
            request.method(path.contains("/uploads") ? "PUT" : "POST", BodyPublishers.ofByteArray(body));
        }
        if (!token.isEmpty()) {
            request.header("Authorization", "Snowflake Token=\"" + token + "\"");
        }
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }

    static JsonNode json(HttpResponse<String> response) {
        try {
            return Protocol.JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    JsonNode post(String path, JsonNode body) {
        return json(send(path, body.toString().getBytes(UTF_8)));
    }

    JsonNode logIn(String user, String password, String query) {
        ObjectNode body = Protocol.object();
        body.putObject("data").put("LOGIN_NAME", user).put("PASSWORD", password).put("CLIENT_APP_ID", application);
        JsonNode reply = post("/session/v1/login-request?" + query, body);
        token = reply.at("/data/token").asText();
        masterToken = reply.at("/data/masterToken").asText();
        return reply;
    }

    JsonNode run(String requestId, String sql) {
        return post(
                "/queries/v1/query-request?requestId=" + requestId,
                Protocol.object().put("sqlText", sql));
    }

    JsonNode run(String sql) {
        return run(UUID.randomUUID().toString(), sql);
    }

    /** The rows in the reply, as JSON. */
    String rows(String sql) {
        JsonNode reply = run(sql);
        assertThat(reply.path("success").asBoolean()).as("%s", reply).isTrue();
        return reply.at("/data/rowset").toString();
    }

    /** Does not wait for the statement. */
    JsonNode start(String sql) {
        return post(
                "/queries/v1/query-request?hold=0&requestId=" + UUID.randomUUID(),
                Protocol.object().put("sqlText", sql));
    }

    /** Runs it as a driver's asynchronous call does, and waits for its end without reading its answer. */
    JsonNode detach(String sql) {
        JsonNode started = post(
                "/queries/v1/query-request?requestId=" + UUID.randomUUID(),
                Protocol.object().put("sqlText", sql).put("asyncExec", true));
        rows("COMMIT");
        return started;
    }

    JsonNode await(JsonNode started) {
        return json(send("/queries/" + started.at("/data/queryId").asText() + "/result", null));
    }

    /** The HTTP status of fetching one of a reply's chunks. */
    int fetch(JsonNode reply, JsonNode chunk) {
        Map.Entry<String, JsonNode> header =
                reply.at("/data/chunkHeaders").properties().iterator().next();
        return send(
                        chunk.path("url").asText(),
                        null,
                        header.getKey(),
                        header.getValue().asText())
                .statusCode();
    }
}
