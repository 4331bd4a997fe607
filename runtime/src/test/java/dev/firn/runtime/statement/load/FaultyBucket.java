package dev.firn.runtime.statement.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.typesafe.config.ConfigFactory;
import dev.firn.cluster.NodeConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The bucket s3://lake on loopback. Each of its objects holds one row, and a test can have requests refused. */
final class FaultyBucket implements AutoCloseable {
    final Set<String> keys = new ConcurrentSkipListSet<>();

    /** Is given a request's method and key, such as "HEAD a.csv". A listing has an empty key. */
    volatile Predicate<String> refuses = request -> false;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    FaultyBucket() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/lake", exchange -> {
            try (exchange) {
                serve(exchange);
            }
        });
        server.start();
    }

    NodeConfig config() {
        return NodeConfig.read(
                ConfigFactory.parseString("""
                firn.s3 { endpoint = "http://127.0.0.1:%d", region = local, access-key = id, secret-key = hush, stages = ["s3://lake/"] }
                """.formatted(server.getAddress().getPort())));
    }

    private void serve(HttpExchange exchange) throws IOException {
        String key = exchange.getRequestURI().getPath().replaceFirst("/lake/?", "");
        String method = exchange.getRequestMethod();
        exchange.getResponseHeaders().add("Last-Modified", "Thu, 01 Jan 2099 00:00:00 GMT");
        exchange.getResponseHeaders().add("ETag", "tag");
        if (refuses.test(method + " " + key)) {
            exchange.sendResponseHeaders(403, -1);
        } else if (method.equals("DELETE")) {
            keys.remove(key);
            exchange.sendResponseHeaders(204, -1);
        } else if (method.equals("HEAD")) {
            exchange.getResponseHeaders().add("Content-Length", "2");
            exchange.sendResponseHeaders(keys.contains(key) ? 200 : 404, -1);
        } else {
            byte[] body = (key.isEmpty() ? listing() : "1\n").getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private String listing() {
        return keys.stream()
                .map(
                        key -> "<Contents><Key>" + key
                                + "</Key><Size>2</Size><ETag>tag</ETag><LastModified>2099-01-01T00:00:00Z</LastModified></Contents>")
                .collect(Collectors.joining("", "<ListBucketResult>", "</ListBucketResult>"));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
