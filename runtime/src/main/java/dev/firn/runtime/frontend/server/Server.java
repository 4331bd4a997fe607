package dev.firn.runtime.frontend.server;

import akka.actor.ActorSystem;
import akka.http.javadsl.model.ContentTypes;
import akka.http.javadsl.model.HttpMethods;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.model.StatusCodes;
import akka.http.javadsl.model.headers.RawHeader;
import akka.http.javadsl.server.Directives;
import akka.http.javadsl.server.Route;
import akka.stream.Materializer;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.server.session.ClientSessions;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Identity;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Firn's HTTP server. Only {@code /health} and the login answer without credentials. */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final Pattern BASIC = Pattern.compile("(?i)Basic +(\\S+)");
    private static final Duration LAST_REPLIES = Duration.ofSeconds(3);

    private final Instance firn;

    private final ServerSettings settings;
    private final PasswordChecks passwords;
    private final ClientSessions sessions;
    private final ActorSystem system;
    private final ClientRoutes clientRoutes;
    private final List<Endpoint> endpoints = ServiceLoader.load(Endpoint.class).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    private final ExecutorService blocking = Executors.newCachedThreadPool(Threads.named("firn-http"));
    private final ScheduledExecutorService sweeper =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-sweeper"));
    private final HttpListener listener;

    /** Listens once this returns. Close it before the instance. */
    public static Server start(Instance firn, ServerSettings settings, InstantSource clock) {
        try {
            return new Server(firn, settings, clock);
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e, ErrorCode.STORAGE, "The server cannot write in the data folder: " + e.getMessage());
        }
    }

    private Server(Instance firn, ServerSettings settings, InstantSource clock) throws IOException {
        this.firn = firn;
        Engine engine = firn.engine();
        this.settings = settings;
        for (Path folder : settings.fileFolders()) {
            if (folder.startsWith(engine.folder()) || engine.folder().startsWith(folder)) {
                throw new SqlException(
                        ErrorCode.FORBIDDEN_FOLDER,
                        "firn.server.file-folders has " + folder
                                + ", which would let every user read and change the data folder. Name one apart from it.");
            }
        }
        engine.localFiles().confineTo(settings.fileFolders());
        passwords = new PasswordChecks(firn.logins(), settings, clock);
        sessions = new ClientSessions(
                engine.deployment().local().resolve("server"),
                settings.limits(),
                clock,
                firn.logins()::isValid,
                engine.node().requests());
        ClassLoader loader = Server.class.getClassLoader();
        // Without system properties, whose Akka settings are meant for the node.
        Config config = ConfigFactory.parseResources(loader, "firn-http.conf")
                .withFallback(ConfigFactory.parseResources(loader, "reference.conf"))
                .withValue(
                        "akka.http.server.parsing.max-content-length",
                        ConfigValueFactory.fromAnyRef(settings.requestBytes()))
                .resolve();
        system = ActorSystem.create("firn-http", config, loader);
        clientRoutes =
                new ClientRoutes(settings, sessions, firn, passwords, Materializer.matFromSystem(system), blocking);
        listener = listen();
        var unused = sweeper.scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.SECONDS);
    }

    private HttpListener listen() {
        try {
            return new HttpListener(system, settings, this::answer);
        } catch (CompletionException e) {
            release();
            throw SqlException.causedBy(
                    e,
                    ErrorCode.UNAVAILABLE,
                    "Cannot listen on " + settings.host() + ":" + settings.port() + " ("
                            + Throwables.getRootCause(e).getMessage() + "). Choose another port with --port.");
        }
    }

    /** Where it listens. */
    public URI url() {
        String host = settings.host().contains(":") ? "[" + settings.host() + "]" : settings.host();
        return URI.create((settings.tls().isPresent() ? "https://" : "http://") + host + ":"
                + listener.address().getPort());
    }

    /** Whether other machines can reach it without TLS. */
    public boolean isUnencryptedBeyondLoopback() {
        return settings.tls().isEmpty() && !listener.address().getAddress().isLoopbackAddress();
    }

    /** Completes, with the reason, if the server stops listening before it is closed. */
    public CompletionStage<String> failure() {
        return system.getWhenTerminated().thenApply(ended -> "The HTTP server failed; the log has details.");
    }

    private CompletionStage<HttpResponse> answer(HttpRequest request) {
        CompletionStage<HttpResponse> response = request.getUri().path().equals("/health")
                ? CompletableFuture.completedFuture(health())
                : clientRoutes.answer(request).orElseGet(() -> endpoint(request));
        return response.thenApply(
                answered -> answered.addHeader(RawHeader.create("X-Content-Type-Options", "nosniff")));
    }

    private HttpResponse health() {
        Optional<String> trouble = sessions.draining()
                ? Optional.of("stopping")
                : firn.engine().node().trouble().map(reason -> "unavailable");
        return HttpResponse.create()
                .withStatus(trouble.isPresent() ? StatusCodes.SERVICE_UNAVAILABLE : StatusCodes.OK)
                .withEntity(ContentTypes.TEXT_PLAIN_UTF8, trouble.orElse("ok") + "\n");
    }

    private CompletionStage<HttpResponse> endpoint(HttpRequest request) {
        // A browser adds Basic credentials by itself, also to a form that another site posts here.
        if (!request.method().equals(HttpMethods.GET)
                && Http.header(request, "Sec-Fetch-Site")
                        .filter(site -> !site.equals("same-origin"))
                        .isPresent()) {
            return CompletableFuture.completedFuture(
                    Http.refusal(StatusCodes.FORBIDDEN, ErrorCode.BAD_REQUEST, "The request comes from another site."));
        }
        Optional<HttpResponse> open = endpoints.stream()
                .flatMap(endpoint -> endpoint.beforeLogin(request).stream())
                .findFirst();
        if (open.isPresent()) {
            return CompletableFuture.completedFuture(open.get());
        }
        return CompletableFuture.completedFuture(request)
                .thenCompose(this::identify)
                .handleAsync(
                        (identity, failure) -> failure == null
                                ? endpoint(request, new AuthenticatedUser(firn, identity))
                                : CompletableFuture.completedFuture(challenge(Protocol.problem(failure))),
                        blocking)
                .thenCompose(Function.identity())
                .exceptionally(failure -> Http.failure(failure).withStatus(StatusCodes.INTERNAL_SERVER_ERROR));
    }

    private CompletionStage<HttpResponse> endpoint(HttpRequest request, AuthenticatedUser caller) {
        Route routes = endpoints.stream()
                .map(endpoint -> endpoint.route(firn.engine().node(), caller))
                .reduce(Route::orElse)
                .orElseGet(Directives::reject);
        try {
            return routes.function(system).apply(request);
        } catch (Exception e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private CompletionStage<Identity> identify(HttpRequest request) {
        Matcher basic = BASIC.matcher(Http.header(request, "Authorization").orElse(""));
        if (basic.matches()) {
            return passwords.checkBasic(request, basic.group(1));
        }
        String token = Http.token(request)
                .orElseThrow(() -> new SqlException(ErrorCode.LOGIN_FAILED, "Give a user name and a password."));
        return CompletableFuture.completedFuture(sessions.byToken(token).identity());
    }

    private static HttpResponse challenge(Problem problem) {
        return problem.code() == ErrorCode.LOGIN_LOCKED
                ? Http.refusal(StatusCodes.TOO_MANY_REQUESTS, problem.code(), problem.message())
                : Http.refusal(StatusCodes.UNAUTHORIZED, problem.code(), problem.message())
                        .addHeader(RawHeader.create("WWW-Authenticate", "Basic realm=\"Firn\", charset=\"UTF-8\""));
    }

    /** Frees the sessions and results of clients that have gone away. It runs every second. */
    void sweep() {
        try {
            sessions.sweep();
        } catch (RuntimeException e) {
            LOG.error("Sessions were not swept", e);
        }
    }

    /** Refuses new work, gives what is under way the drain time to finish, cancels the rest, and stops listening. */
    @Override
    public void close() {
        sessions.drain();
        long deadline = System.nanoTime() + settings.drainTime().toNanos();
        while (!sessions.isIdle() && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
        // Statements end first, so that each client hears what became of its own.
        sessions.cancelAll();
        listener.stop(LAST_REPLIES)
                .thenApply(terminated -> "")
                .applyToEither(failure(), reason -> reason)
                .toCompletableFuture()
                .join();
        release();
    }

    private void release() {
        sweeper.shutdownNow();
        passwords.close();
        sessions.close();
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
        blocking.shutdown();
    }
}
