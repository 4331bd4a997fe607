package dev.firn.runtime.frontend.server;

import akka.http.javadsl.model.ContentTypes;
import akka.http.javadsl.model.HttpHeader;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.model.StatusCode;
import akka.http.javadsl.model.StatusCodes;
import akka.http.scaladsl.model.EntityStreamSizeException;
import akka.stream.Materializer;
import akka.util.ByteString;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Throwables;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.server.session.ClientSessions;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The framing of the client protocol: JSON bodies, the envelope of a reply, and tokens in headers. */
final class Http {

    private static final Pattern TOKEN = Pattern.compile("(?i)(?:Snowflake +Token=|Bearer +)\"?([^\"\\s]+)\"?");

    /** Most clients read no reply until they have sent all, so a body of a few times the limit is read and dropped. */
    private static final long READ_PAST_LIMIT = 8;

    private Http() {}

    static Optional<String> header(HttpRequest request, String name) {
        return request.getHeader(name).map(HttpHeader::value);
    }

    static Optional<String> parameter(HttpRequest request, String name) {
        return request.getUri().query().get(name).filter(value -> !value.isEmpty());
    }

    static Optional<String> token(HttpRequest request) {
        return header(request, "Authorization")
                .map(TOKEN::matcher)
                .filter(Matcher::matches)
                .map(found -> found.group(1));
    }

    /** Reads a JSON object. The limit holds for the body as sent, and again once it is unpacked. */
    static CompletionStage<JsonNode> body(HttpRequest request, int limit, Materializer streams, Executor blocking) {
        boolean packed = header(request, "Content-Encoding")
                .filter("gzip"::equalsIgnoreCase)
                .isPresent();
        return request.entity()
                .withSizeLimit(READ_PAST_LIMIT * limit)
                .getDataBytes()
                .runFold(
                        ByteString.emptyByteString(),
                        (all, more) -> all.size() > limit ? all : all.concat(more),
                        streams)
                .exceptionally(failure -> {
                    throw exceeded(failure) ? tooLarge(limit) : unreadable(failure);
                })
                .thenApplyAsync(bytes -> parse(bytes, packed, limit), blocking);
    }

    /** Discards the body, and then replies. An earlier reply would make Akka close the connection. */
    static CompletionStage<HttpResponse> afterBody(HttpRequest request, HttpResponse response, Materializer streams) {
        return request.discardEntityBytes(streams).completionStage().handle((done, failure) -> response);
    }

    static boolean exceeded(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(EntityStreamSizeException.class::isInstance);
    }

    private static JsonNode parse(ByteString bytes, boolean packed, int limit) {
        if (bytes.size() > limit) {
            throw tooLarge(limit);
        }
        InputStream sent = bytes.iterator().asInputStream();
        try (InputStream in = packed ? new GZIPInputStream(sent) : sent) {
            byte[] plain = in.readNBytes(limit + 1);
            if (plain.length > limit) {
                throw tooLarge(limit);
            }
            JsonNode body = Protocol.JSON.readTree(plain);
            if (!body.isObject()) {
                throw new IOException("not an object");
            }
            return body;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static SqlException tooLarge(int limit) {
        return new SqlException(
                ErrorCode.LIMIT_EXCEEDED,
                "The request is larger than the server's limit of " + limit + " bytes. Send it in parts, or raise"
                        + " firn.server.limits.request-size.");
    }

    /** The parser's own message would quote the body, which may hold a password. */
    private static SqlException unreadable(Throwable cause) {
        return SqlException.causedBy(
                cause, ErrorCode.BAD_REQUEST, "The request's body is not a whole JSON object, plain or gzipped.");
    }

    static HttpResponse success(JsonNode data) {
        return success(null, data.toString());
    }

    /** @param data a JSON object */
    static HttpResponse success(@Nullable String code, String data) {
        return json(Protocol.object()
                .put("success", true)
                .put("code", code)
                .putNull("message")
                .putRawValue("data", new RawValue(data)));
    }

    /** Has status 200, because a driver resends the request after most other statuses and never shows their messages. */
    static HttpResponse failure(Problem problem, ObjectNode data) {
        data.put("errorCode", problem.code().number())
                .put("sqlState", problem.code().sqlState());
        ObjectNode extras = data.withObjectProperty(Protocol.EXTRAS).put("message", problem.message());
        Position place = problem.position();
        if (place != null) {
            extras.put("line", place.line()).put("column", place.column());
        }
        return json(Protocol.object()
                .put("success", false)
                .put("code", problem.code().number())
                .put("message", problem.text())
                .set("data", data));
    }

    /** The reply to a request whose handling threw. */
    static HttpResponse failure(Throwable thrown) {
        if (Throwables.getCausalChain(thrown).stream().anyMatch(ClientSessions.Draining.class::isInstance)) {
            return refusal(
                    StatusCodes.SERVICE_UNAVAILABLE,
                    ErrorCode.UNAVAILABLE,
                    String.valueOf(Throwables.getRootCause(thrown).getMessage()));
        }
        return failure(Protocol.problem(thrown), Protocol.object());
    }

    static HttpResponse refusal(StatusCode status, ErrorCode code, String message) {
        return failure(new Problem(code, message, null), Protocol.object()).withStatus(status);
    }

    private static HttpResponse json(JsonNode body) {
        return HttpResponse.create().withEntity(ContentTypes.APPLICATION_JSON, body.toString());
    }
}
