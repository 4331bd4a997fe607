package dev.firn.runtime.frontend.server;

import akka.Done;
import akka.NotUsed;
import akka.actor.ActorSystem;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.japi.Pair;
import akka.stream.KillSwitches;
import akka.stream.SharedKillSwitch;
import akka.stream.TLSClosing;
import akka.stream.TLSProtocol.SessionBytes;
import akka.stream.TLSProtocol.SslTlsInbound;
import akka.stream.TLSProtocol.SslTlsOutbound;
import akka.stream.javadsl.BidiFlow;
import akka.stream.javadsl.Flow;
import akka.stream.javadsl.Keep;
import akka.stream.javadsl.Sink;
import akka.stream.javadsl.TLS;
import akka.stream.javadsl.TLSPlacebo;
import akka.stream.javadsl.Tcp;
import akka.util.ByteString;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import scala.Option;

/** Akka's HTTP server, put together from its layers so that {@link RequestFraming} can stand between TLS and the parser. */
final class HttpListener {
    private final ActorSystem system;
    private final akka.http.javadsl.settings.ServerSettings http;
    private final Optional<SSLContext> tls;
    private final Function<HttpRequest, CompletionStage<HttpResponse>> handler;
    private final SharedKillSwitch requests = KillSwitches.shared("requests");
    private final Tcp.ServerBinding binding;
    private final CompletionStage<Done> allClosed;

    /** @throws java.util.concurrent.CompletionException if it cannot listen */
    HttpListener(
            ActorSystem system, ServerSettings settings, Function<HttpRequest, CompletionStage<HttpResponse>> handler) {
        this.system = system;
        this.http = akka.http.javadsl.settings.ServerSettings.create(system);
        this.tls = settings.tls();
        this.handler = handler;
        Duration idle = system.settings().config().getDuration("akka.http.server.idle-timeout");
        Pair<CompletionStage<Tcp.ServerBinding>, CompletionStage<Done>> running = Tcp.get(system)
                .bind(
                        settings.host(),
                        settings.port(),
                        http.getBacklog(),
                        http.getSocketOptions(),
                        false,
                        Optional.of(idle))
                .mapAsyncUnordered(http.getMaxConnections(), this::serve)
                .toMat(Sink.ignore(), Keep.both())
                .run(system);
        binding = running.first().toCompletableFuture().join();
        allClosed = running.second();
    }

    /** Completes when the connection has ended, however it did. */
    private CompletionStage<Done> serve(Tcp.IncomingConnection connection) {
        RequestFraming framing = new RequestFraming();
        Flow<SessionBytes, SslTlsInbound, NotUsed> checked = Flow.of(SessionBytes.class)
                .map(given -> new SessionBytes(given.session(), framing.pass(given.bytes())))
                .filter(passed -> passed.bytes().nonEmpty())
                .map(SslTlsInbound.class::cast);
        Flow<ByteString, ByteString, NotUsed> server = Flow.of(HttpRequest.class)
                .via(requests.flow())
                .mapAsync(1, handler::apply)
                .join(httpLayer(connection.remoteAddress())
                        .atop(BidiFlow.fromFlows(Flow.of(SslTlsOutbound.class), checked))
                        .atop(tlsLayer()));
        return connection
                .handleWith(server.watchTermination(Keep.right()), system)
                .exceptionally(failure -> Done.done());
    }

    /** Only the Scala API can say that a connection is secure, which gives its requests the scheme https. */
    private BidiFlow<HttpResponse, SslTlsOutbound, SslTlsInbound, HttpRequest, NotUsed> httpLayer(
            InetSocketAddress client) {
        return BidiFlow.fromFlows(
                        Flow.of(HttpResponse.class).map(akka.http.scaladsl.model.HttpResponse.class::cast),
                        Flow.of(akka.http.scaladsl.model.HttpRequest.class).map(HttpRequest.class::cast))
                .atop(akka.http.scaladsl.Http.apply(system)
                        .serverLayer(
                                (akka.http.scaladsl.settings.ServerSettings) http,
                                Option.apply(client),
                                system.log(),
                                tls.isPresent())
                        .asJava());
    }

    private BidiFlow<SslTlsOutbound, ByteString, ByteString, SessionBytes, NotUsed> tlsLayer() {
        return tls.map(context -> BidiFlow.fromFlows(
                                Flow.of(SslTlsOutbound.class),
                                Flow.of(SslTlsInbound.class).collectType(SessionBytes.class))
                        .atop(TLS.create(() -> engine(context), TLSClosing.eagerClose())))
                .orElseGet(TLSPlacebo::getInstance);
    }

    private static SSLEngine engine(SSLContext context) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        return engine;
    }

    InetSocketAddress address() {
        return binding.localAddress();
    }

    /** Takes no more requests. Completes when those under way have been answered, or the time is up. */
    CompletionStage<Done> stop(Duration timeout) {
        requests.shutdown();
        return binding.unbind()
                .thenCompose(unbound -> allClosed)
                .exceptionally(failure -> Done.done())
                .toCompletableFuture()
                .completeOnTimeout(Done.done(), timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
