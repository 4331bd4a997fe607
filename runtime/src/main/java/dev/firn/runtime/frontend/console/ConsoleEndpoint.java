package dev.firn.runtime.frontend.console;

import akka.http.javadsl.model.ContentTypes;
import akka.http.javadsl.model.HttpMethods;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.model.StatusCode;
import akka.http.javadsl.model.StatusCodes;
import akka.http.javadsl.model.Uri;
import akka.http.javadsl.model.headers.RawHeader;
import akka.http.javadsl.server.Directives;
import akka.http.javadsl.server.Route;
import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.actors.node.Node;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.server.AuthenticatedUser;
import dev.firn.runtime.frontend.server.Endpoint;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import scala.concurrent.duration.FiniteDuration;

/**
 * {@code /console/}. The login page is open, the other files need the cookie that a login sets, and all data needs the
 * server's usual credentials.
 */
public final class ConsoleEndpoint implements Endpoint {
    private static final String ROOT = "/console/";
    private static final String API = ROOT + "api/";
    private static final String LOGIN = "login/";
    private static final String FORM = LOGIN + "form.html";
    private static final int MAX_RUNNING = 32;
    private static final int MAX_BODY_BYTES = 1 << 20;

    private final Assets assets = new Assets();
    private final ConsoleCookies cookies = new ConsoleCookies();
    private final Layouts layouts = new Layouts();
    private final Semaphore running = new Semaphore(MAX_RUNNING);

    @Override
    public Optional<HttpResponse> beforeLogin(HttpRequest request) {
        String path = request.getUri().path();
        if (path.equals(API + "pass") && request.method().equals(HttpMethods.DELETE)) {
            return Optional.of(ConsoleCookies.withdraw(request));
        } else if (!request.method().equals(HttpMethods.GET) || path.startsWith(API)) {
            return Optional.empty();
        }
        boolean anonymous = request.getHeader("Authorization").isEmpty();
        if (isAbove(path) && anonymous) {
            return Optional.of(unauthorized(HttpResponse.create()
                    .withEntity(ContentTypes.TEXT_HTML_UTF8, "<meta http-equiv=refresh content=\"0; url=console/\">")));
        } else if (!path.startsWith(ROOT)) {
            return Optional.empty();
        }
        String file = path.substring(ROOT.length());
        if (file.isEmpty() && request.getUri().query().get("login").isPresent()) {
            return Optional.of(assets.answer(request, FORM));
        } else if (file.startsWith(LOGIN) || cookies.admits(request)) {
            return Optional.of(assets.answer(request, file));
        }
        return anonymous
                ? Optional.of(unauthorized(
                        file.isEmpty()
                                ? assets.answer(request.removeHeader("If-None-Match"), FORM)
                                : HttpResponse.create()))
                : Optional.empty();
    }

    /** The addresses that lead to the console, by a relative link so that it holds behind a proxy. */
    private static boolean isAbove(String path) {
        return path.equals("/") || path.equals("/console");
    }

    /** Not the server's own challenge, at which a browser would ask for a password by itself. */
    private static HttpResponse unauthorized(HttpResponse response) {
        return response.withStatus(StatusCodes.UNAUTHORIZED)
                .addHeader(RawHeader.create("WWW-Authenticate", "Bearer realm=\"Firn\""));
    }

    @Override
    public Route route(Node node, AuthenticatedUser caller) {
        return Directives.extractRequest(request -> {
            String path = request.getUri().path();
            if (isAbove(path)) {
                return Directives.redirect(Uri.create("console/"), StatusCodes.SEE_OTHER);
            } else if (!path.startsWith(ROOT)) {
                return Directives.reject();
            } else if (!path.startsWith(API)) {
                return Directives.get(() -> Directives.complete(assets.answer(request, path.substring(ROOT.length()))));
            }
            String call = request.method().value() + " " + path.substring(API.length());
            return switch (call) {
                case "POST pass" -> Directives.complete(cookies.issue(request, caller));
                case "POST layout" ->
                    Directives.extractStrictEntity(
                            FiniteDuration.create(30, TimeUnit.SECONDS),
                            MAX_BODY_BYTES,
                            body -> Directives.completeWithFuture(layouts.of(
                                            body.getData().utf8String())
                                    .handle((layout, failure) ->
                                            failure == null ? json(StatusCodes.OK, layout) : refusal(failure))));
                default -> Directives.complete(answer(node, caller, call, request));
            };
        });
    }

    private HttpResponse answer(Node node, AuthenticatedUser caller, String call, HttpRequest request) {
        Function<String, String> parameter =
                name -> request.getUri().query().get(name).orElse("");
        if (!running.tryAcquire()) {
            return refusal(new SqlException(ErrorCode.LIMIT_EXCEEDED, "The console is busy. Try again shortly."));
        }
        try (UserSql sql = new UserSql(caller.connect(), parameter.apply("role"))) {
            TablePage table = new TablePage(sql, parameter.apply("name"));
            return json(
                    StatusCodes.OK,
                    switch (call) {
                        case "GET user" ->
                            Overviews.user(
                                    sql,
                                    caller.identity()
                                            .availableRoles(node.catalogs().current())
                                            .keySet());
                        case "GET graph" -> PipelineGraph.of(sql);
                        case "GET warehouses" -> Overviews.warehouses(sql);
                        case "GET nodes" -> sql.section("SHOW NODES");
                        case "GET table" ->
                            table.activity(
                                    parameter.apply("minutes"),
                                    parameter.apply("all").equals("true"));
                        case "GET table/design" -> table.design();
                        case "POST table/refresh" -> table.alter("REFRESH");
                        case "POST table/suspend" -> table.alter("SUSPEND");
                        case "POST table/resume" -> table.alter("RESUME");
                        case "POST table/verify" -> table.alter("VERIFY");
                        default -> throw new SqlException(ErrorCode.NOT_FOUND, "The console has no such call.");
                    });
        } catch (SqlException e) {
            return refusal(e);
        } finally {
            running.release();
        }
    }

    private static HttpResponse refusal(Throwable failure) {
        Problem problem = Protocol.problem(failure);
        StatusCode status = switch (problem.code()) {
            case NOT_FOUND -> StatusCodes.NOT_FOUND;
            case INSUFFICIENT_PRIVILEGES -> StatusCodes.FORBIDDEN;
            case INTERNAL -> StatusCodes.INTERNAL_SERVER_ERROR;
            default -> StatusCodes.BAD_REQUEST;
        };
        return json(
                status, Protocol.object().put("code", problem.code().number()).put("message", problem.message()));
    }

    private static HttpResponse json(StatusCode status, JsonNode body) {
        return HttpResponse.create()
                .withStatus(status)
                .addHeader(RawHeader.create("Cache-Control", "no-store"))
                .withEntity(ContentTypes.APPLICATION_JSON, body.toString());
    }
}
