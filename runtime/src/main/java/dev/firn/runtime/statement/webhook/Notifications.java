package dev.firn.runtime.statement.webhook;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.firn.actors.messaging.Await;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.FunctionArguments;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** SYSTEM$SEND_SNOWFLAKE_NOTIFICATION, and the functions that build its arguments. */
final class Notifications {
    private static final String MESSAGE_MARK = "SNOWFLAKE_WEBHOOK_MESSAGE";
    private static final String JSON = "application/json";
    private static final int MAX_LENGTH = 1 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Engine engine;
    private final QueryExecutor queries;

    /** It follows no redirects, which could lead to an address that is not allowed. */
    private final Supplier<HttpClient> client = Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(PATIENCE)
            .build());

    Notifications(Engine engine, QueryExecutor queries) {
        this.engine = engine;
        this.queries = queries;
    }

    void register() {
        Map.of("TEXT_PLAIN", "text/plain", "TEXT_HTML", "text/html", "APPLICATION_JSON", JSON)
                .forEach((name, type) -> builder(name, arguments -> Json.write(Map.of(type, arguments.required(0)))));
        builder("INTEGRATION", arguments -> Json.write(Map.of(arguments.required(0), Json.object())));
        builder(
                "SANITIZE_WEBHOOK_CONTENT",
                arguments -> arguments.required(0).replace("SNOWFLAKE_WEBHOOK_SECRET", "REDACTED"));
        FunctionArguments.registerEffect(queries, "SYSTEM$SEND_SNOWFLAKE_NOTIFICATION", 2, 2, this::send);
    }

    private void builder(String name, Function<FunctionArguments, String> text) {
        FunctionArguments.register(
                queries,
                "SNOWFLAKE.NOTIFICATION." + name,
                1,
                1,
                (context, arguments) -> Expr.Literal.text(text.apply(arguments)));
    }

    private String send(OperationContext context, FunctionArguments arguments) {
        Map.Entry<String, Object> message = entries(arguments, 0).get(0);
        if (!(message.getValue() instanceof String text)
                || text.length() > MAX_LENGTH
                || !message.getKey().matches("[\\w.+-]+/[\\w.+-]+")) {
            throw arguments.invalid(
                    "Make the message with SNOWFLAKE.NOTIFICATION.TEXT_PLAIN or APPLICATION_JSON, of at most "
                            + MAX_LENGTH + " characters.");
        }
        List<HttpRequest> requests =
                Lists.map(entries(arguments, 1), named -> request(context, named.getKey(), message.getKey(), text));
        requests.forEach(request -> post(context, request));
        return "Sent the notification.";
    }

    /** The fields of a JSON object, or of each in an array. */
    private static List<Map.Entry<String, Object>> entries(FunctionArguments arguments, int place) {
        List<Map.Entry<String, Object>> entries = new ArrayList<>();
        if (arguments.required(place).strip().matches("(?s)[\\[{].*")) {
            Object parsed = Json.parse(arguments.required(place));
            for (Object element : Objects.requireNonNullElse(Json.asArray(parsed), List.of(parsed))) {
                Optional.ofNullable(Json.asObject(element instanceof String text ? Json.parse(text) : element))
                        .ifPresent(fields -> entries.addAll(fields.entrySet()));
            }
        }
        if (entries.isEmpty()) {
            throw arguments.invalid(
                    "It takes SNOWFLAKE.NOTIFICATION.TEXT_PLAIN('text') and SNOWFLAKE.NOTIFICATION.INTEGRATION('name').");
        }
        return entries;
    }

    private HttpRequest request(OperationContext context, String name, String type, String message) {
        CatalogObject object = context.names()
                .check(Privilege.USAGE, context.names().require(ObjectKind.INTEGRATION, SqlParser.name(name)), null);
        Definition.Integration webhook = (Definition.Integration) object.definition();
        if (!webhook.enabled()) {
            throw new SqlException(
                    ErrorCode.WEBHOOK_FORBIDDEN,
                    "The integration " + Name.spell(object.name()) + " is disabled. Set ENABLED = TRUE.");
        }
        String template = Objects.requireNonNullElse(webhook.template(), MESSAGE_MARK);
        boolean quoted = isJson(template);
        String escaped = Json.write(message);
        HttpRequest.Builder request = HttpRequest.newBuilder(AllowedUrls.check(
                        webhook.url(), engine.deployment().config().webhooks()))
                .header("Content-Type", quoted || template.strip().startsWith("{") ? JSON : type + "; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofString(
                        template.replace(MESSAGE_MARK, quoted ? escaped.substring(1, escaped.length() - 1) : message)));
        webhook.headers().forEach(request::setHeader);
        return request.build();
    }

    /** In a template that is valid JSON the placeholder is inside a string, so the message must be escaped. */
    private static boolean isJson(String template) {
        try {
            Json.parse(template);
            return true;
        } catch (SqlException e) {
            return false;
        }
    }

    private void post(OperationContext context, HttpRequest request) {
        CompletableFuture<HttpResponse<Void>> exchange =
                client.get().sendAsync(request, HttpResponse.BodyHandlers.discarding());
        CompletableFuture<String> trouble = exchange.handle((response, failure) -> failure != null
                        ? "could not be reached ("
                                + Throwables.getRootCause(failure).getClass().getSimpleName() + ")"
                        : response.statusCode() / 100 == 2 ? "" : "answered with status " + response.statusCode())
                .completeOnTimeout(
                        "did not answer within " + PATIENCE.toSeconds() + " s", PATIENCE.toSeconds(), TimeUnit.SECONDS);
        try {
            String found = Await.answer(trouble, context.progress().cancelled());
            if (!found.isEmpty()) {
                throw new SqlException(
                        ErrorCode.WEBHOOK_FAILED,
                        "The webhook on " + AllowedUrls.origin(request.uri()) + " " + found + ".");
            }
        } finally {
            exchange.cancel(true);
        }
    }
}
