package dev.firn.runtime.frontend.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import akka.http.javadsl.model.ContentTypes;
import akka.http.javadsl.model.HttpEntities;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.model.StatusCodes;
import akka.http.javadsl.model.Uri;
import akka.stream.Materializer;
import akka.stream.javadsl.FileIO;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.server.session.ClientSession;
import dev.firn.runtime.frontend.server.session.ClientSessions;
import dev.firn.runtime.frontend.server.session.HeldResult;
import dev.firn.runtime.frontend.server.session.SqlRequest;
import dev.firn.runtime.session.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Snowflake's client protocol, and Firn's own route for uploads. */
final class ClientRoutes {
    /** Drivers switch features on by it. */
    private static final String SERVER_VERSION = "9.0.0";

    private static final int LOGIN_BYTES = 64 << 10;
    private static final int MAX_REQUEST_ID = 128;
    private static final String CHUNK_TOKEN = "x-firn-chunk-token";

    /** How long a request is held open before the client is told to poll: less than any driver waits. */
    private static final Duration HOLD = Duration.ofSeconds(30);

    /** A route that gets the parts of the path that its pattern captures. */
    private interface Handler {
        CompletionStage<HttpResponse> handle(HttpRequest request, Matcher path) throws IOException;
    }

    private interface SessionHandler {
        CompletionStage<HttpResponse> handle(ClientSession session, HttpRequest request, Matcher path)
                throws IOException;
    }

    private final Map<Pattern, Handler> routes = new LinkedHashMap<>();
    private final ServerSettings settings;
    private final ClientSessions sessions;
    private final Instance firn;
    private final PasswordChecks passwords;
    private final Materializer streams;
    private final Executor blocking;

    ClientRoutes(
            ServerSettings settings,
            ClientSessions sessions,
            Instance firn,
            PasswordChecks passwords,
            Materializer streams,
            Executor blocking) {
        this.settings = settings;
        this.sessions = sessions;
        this.firn = firn;
        this.passwords = passwords;
        this.streams = streams;
        this.blocking = blocking;
        route("POST /session/v1/login-request", (request, path) -> login(request));
        route(
                "POST /session/token-request",
                (request, path) -> reply(
                        request,
                        Http.token(request)
                                .map(token -> Http.success(
                                        sessions.byMasterToken(token).renewalReply()))
                                .orElseGet(ClientRoutes::anonymous)));
        route("GET /results/([\\w-]+)/(\\d{1,9})", this::chunk);
        inSession("POST /session/heartbeat|POST /telemetry/send", (session, request, path) -> reply(request, done()));
        inSession("POST /session", (session, request, path) -> logout(session, request));
        inSession(
                "POST /queries/v1/query-request",
                (session, request, path) -> body(request).thenCompose(body -> query(session, request, body)));
        inSession(
                "POST /queries/v1/abort-request",
                (session, request, path) -> body(request).thenApply(body -> {
                    session.cancelRequest(
                            requestId(Optional.of(body.path("requestId").asText())));
                    return done();
                }));
        inSession("POST /queries/([\\w-]+)/abort-request", (session, request, path) -> {
            session.cancel(session.byQueryId(path.group(1)));
            return reply(request, done());
        });
        inSession(
                "GET /queries/([\\w-]+)/result",
                (session, request, path) -> outcome(session, request, session.byQueryId(path.group(1)), path.group(1)));
        inSession(
                "GET /monitoring/queries/([\\w-]+)",
                (session, request, path) -> completedFuture(status(session.byQueryId(path.group(1)))));
        inSession("PUT /firn/v1/uploads", (session, request, path) -> upload(session, request));
    }

    private void route(String pattern, Handler handler) {
        routes.put(Pattern.compile(pattern), handler);
    }

    private void inSession(String pattern, SessionHandler handler) {
        route(pattern, (request, path) -> {
            Optional<String> token = Http.token(request);
            return token.isEmpty()
                    ? reply(request, anonymous())
                    : handler.handle(sessions.byToken(token.get()), request, path);
        });
    }

    /** None if the request is not part of the protocol. */
    Optional<CompletionStage<HttpResponse>> answer(HttpRequest request) {
        String line = request.method().value() + " " + request.getUri().path();
        for (Map.Entry<Pattern, Handler> route : routes.entrySet()) {
            Matcher path = route.getKey().matcher(line);
            if (path.matches()) {
                try {
                    return Optional.of(route.getValue().handle(request, path).exceptionally(Http::failure));
                } catch (IOException | RuntimeException e) {
                    return Optional.of(reply(request, Http.failure(e)));
                }
            }
        }
        return Optional.empty();
    }

    private CompletionStage<HttpResponse> reply(HttpRequest request, HttpResponse response) {
        return Http.afterBody(request, response, streams);
    }

    private static HttpResponse anonymous() {
        return Http.refusal(StatusCodes.UNAUTHORIZED, ErrorCode.LOGIN_FAILED, "The request has no token. Log in.");
    }

    private static HttpResponse done() {
        return Http.success(Protocol.object());
    }

    private CompletionStage<JsonNode> body(HttpRequest request) {
        return Http.body(request, settings.requestBytes(), streams, blocking);
    }

    private CompletionStage<HttpResponse> login(HttpRequest request) {
        return Http.body(request, LOGIN_BYTES, streams, blocking).thenCompose(body -> {
            JsonNode data = body.path("data");
            String method = data.path("AUTHENTICATOR").asText("SNOWFLAKE");
            if (!method.equalsIgnoreCase("SNOWFLAKE")) {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        "The authenticator " + Values.quote(method) + " is not supported. Log in with a password.");
            }
            return passwords
                    .check(
                            request,
                            data.path("ACCOUNT_NAME").asText(""),
                            data.path("LOGIN_NAME").asText(""),
                            data.path("PASSWORD").asText(""))
                    .thenApplyAsync(identity -> open(identity, request, data), blocking);
        });
    }

    private HttpResponse open(Identity identity, HttpRequest request, JsonNode data) {
        Optional<String> database = name(request, "databaseName");
        Optional<String> schema = name(request, "schemaName");
        Optional<String> warehouse = name(request, "warehouse");
        LocalConnection connection = firn.connect(Http.parameter(request, "roleName")
                .map(role -> firn.logins().withRole(identity, role))
                .orElse(identity));
        connection.session().change(scope -> scope.startingIn(database, schema, warehouse));
        ClientSession session =
                sessions.open(connection, data.path("CLIENT_APP_ID").asText(), data.path("SESSION_PARAMETERS"));
        ObjectNode loginReply = session.loginReply().put("serverVersion", SERVER_VERSION);
        loginReply
                .putObject(Protocol.EXTRAS)
                .put("uploadLimit", settings.limits().uploadBytes());
        return Http.success(loginReply);
    }

    /** As in SQL: upper case unless it is quoted. */
    private static Optional<String> name(HttpRequest request, String parameter) {
        return Http.parameter(request, parameter)
                .map(name -> name.matches("\".+\"")
                        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                        : name.toUpperCase(Locale.ROOT));
    }

    private CompletionStage<HttpResponse> logout(ClientSession session, HttpRequest request) {
        if (!Http.parameter(request, "delete").equals(Optional.of("true"))) {
            throw new SqlException(ErrorCode.BAD_REQUEST, "To log out, add delete=true.");
        }
        return CompletableFuture.runAsync(() -> sessions.close(session), blocking)
                .thenCompose(closed -> reply(request, done()));
    }

    private static String requestId(Optional<String> given) {
        return given.filter(id -> !id.isEmpty() && id.length() <= MAX_REQUEST_ID)
                .orElseThrow(() ->
                        new SqlException(ErrorCode.BAD_REQUEST, "The request needs a requestId, such as a new UUID."));
    }

    private CompletionStage<HttpResponse> query(ClientSession session, HttpRequest request, JsonNode body) {
        if (!body.path("sqlText").isTextual()) {
            throw new SqlException(ErrorCode.BAD_REQUEST, "The request has no sqlText.");
        }
        Optional<Instant> firstSent = Http.parameter(request, "retryCount")
                .flatMap(retries -> Http.parameter(request, "clientStartTime"))
                .filter(millis -> millis.matches("\\d{13}"))
                .map(millis -> Instant.ofEpochMilli(Long.parseLong(millis)));
        SqlRequest query = session.submit(requestId(Http.parameter(request, "requestId")), firstSent, body);
        return query.async() ? completedFuture(pending(query)) : outcome(session, request, query, query.id());
    }

    /** Waits for the result. Firn's own client shortens the wait with {@code hold}, in milliseconds, to show progress. */
    private CompletionStage<HttpResponse> outcome(
            ClientSession session, HttpRequest request, SqlRequest query, String queryId) {
        Duration hold = Collections.min(List.of(
                Http.parameter(request, "hold")
                        .filter(millis -> millis.matches("\\d{1,9}"))
                        .map(millis -> Duration.ofMillis(Long.parseLong(millis)))
                        .orElse(HOLD),
                HOLD,
                settings.limits().abandonedAfter().dividedBy(2)));
        return query.await(hold)
                .thenApplyAsync(
                        ended -> {
                            session.touch();
                            if (!ended) {
                                return pending(query);
                            }
                            return query.failure()
                                    .map(failure -> failed(queryId, failure))
                                    .orElseGet(() -> result(session, request, queryId));
                        },
                        blocking);
    }

    private static HttpResponse pending(SqlRequest query) {
        ObjectNode data =
                Protocol.object().put("queryId", query.id()).put("getResultUrl", "/queries/" + query.id() + "/result");
        data.putObject(Protocol.EXTRAS).put("activity", query.activity());
        return Http.success(query.async() ? Protocol.RUNNING_ASYNC : Protocol.RUNNING, data.toString());
    }

    private static HttpResponse failed(String queryId, SqlRequest.Failure failure) {
        ObjectNode data = Protocol.object().put("queryId", queryId);
        data.putObject(Protocol.EXTRAS).put("inTransaction", failure.inTransaction());
        return Http.failure(failure.problem(), data);
    }

    private HttpResponse result(ClientSession session, HttpRequest request, String queryId) {
        HeldResult result = session.result(queryId);
        String data = result.deliver();
        if (result.chunks().isEmpty()) {
            return Http.success(null, data);
        }
        Uri asked = request.getUri();
        String base = settings.publicUrl()
                .orElse(asked.getScheme() + "://"
                        + Http.header(request, "Host").orElse(asked.getHost().address()));
        ObjectNode more = Protocol.object();
        more.putObject("chunkHeaders").put(CHUNK_TOKEN, session.chunkToken(queryId));
        ArrayNode chunks = more.putArray("chunks");
        for (HeldResult.Chunk chunk : result.chunks()) {
            String url = base + "/results/" + queryId + "/" + chunks.size();
            chunks.addObject()
                    .put("url", url)
                    .put("rowCount", chunk.rows())
                    .put("uncompressedSize", chunk.bytes())
                    .put("compressedSize", chunk.bytes());
        }
        // Joins the two objects without parsing the rows again.
        return Http.success(
                null,
                data.substring(0, data.length() - 1) + "," + more.toString().substring(1));
    }

    private static HttpResponse status(SqlRequest query) {
        ObjectNode data = Protocol.object();
        ObjectNode status = data.putArray("queries")
                .addObject()
                .put("id", query.id())
                .put("status", query.status().name());
        query.failure()
                .map(SqlRequest.Failure::problem)
                .ifPresent(problem ->
                        status.put("errorCode", problem.code().number()).put("errorMessage", problem.text()));
        return Http.success(data);
    }

    /** A driver would take any body under status 200 for rows, so failures here have a status of their own. */
    private CompletionStage<HttpResponse> chunk(HttpRequest request, Matcher path) {
        Optional<String> token = Http.header(request, CHUNK_TOKEN);
        if (token.isEmpty()) {
            return completedFuture(anonymous());
        }
        try {
            HeldResult result =
                    sessions.byChunkToken(token.get(), path.group(1)).result(path.group(1));
            int index = Integer.parseInt(path.group(2));
            if (index >= result.chunks().size()) {
                throw new SqlException(ErrorCode.NOT_FOUND, "The result has no chunk " + index + ".");
            }
            HeldResult.Chunk chunk = result.chunks().get(index);
            return completedFuture(HttpResponse.create()
                    .withEntity(HttpEntities.create(
                            ContentTypes.APPLICATION_OCTET_STREAM,
                            chunk.bytes(),
                            chunk.content().mapMaterializedValue(read -> read.thenRun(() -> result.fetched(index))))));
        } catch (SqlException e) {
            return completedFuture(Http.failure(e)
                    .withStatus(e.code() == ErrorCode.NOT_FOUND ? StatusCodes.NOT_FOUND : StatusCodes.UNAUTHORIZED));
        }
    }

    /** Takes one file for the PUT that will be sent under the same request id. */
    private CompletionStage<HttpResponse> upload(ClientSession session, HttpRequest request) throws IOException {
        String requestId = requestId(Http.parameter(request, "requestId"));
        Path file = session.uploaded()
                .place(requestId, Http.parameter(request, "name").orElse(""));
        Files.deleteIfExists(file);
        long limit = settings.limits().uploadBytes();
        return request.entity()
                .withSizeLimit(Math.max(0, limit - session.uploaded().bytes()))
                .getDataBytes()
                .map(bytes -> {
                    session.touch();
                    return bytes;
                })
                .runWith(FileIO.toPath(file), streams)
                .handleAsync(
                        (written, failure) -> {
                            if (failure == null) {
                                return done();
                            }
                            session.uploaded().discard(requestId);
                            throw Http.exceeded(failure)
                                    ? Protocol.uploadTooLarge(limit)
                                    : SqlException.causedBy(
                                            failure,
                                            ErrorCode.STORAGE,
                                            "The upload broke off, or the server could not store it.");
                        },
                        blocking);
    }
}
