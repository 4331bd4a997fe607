package dev.firn.persistence.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.firn.planner.plan.Lists;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One bucket, whose requests carry at most {@link #MOST_BYTES} and whose listings have one key a page. */
public final class FakeS3 implements AutoCloseable {
    static final int MOST_BYTES = 10_000;

    final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();

    /** The parts of each unfinished upload, by its key. */
    final Map<String, Map<Integer, byte[]>> uploads = new ConcurrentHashMap<>();

    /** How many more PUTs fail. */
    final AtomicInteger refusals = new AtomicInteger();

    /** How many more downloads end half way. */
    final AtomicInteger breaks = new AtomicInteger();

    private final HttpServer server;

    public FakeS3() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/lake", exchange -> {
            try (exchange) {
                serve(exchange);
            }
        });
        server.start();
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    private void serve(HttpExchange exchange) throws IOException {
        String key = exchange.getRequestURI().getPath().replaceFirst("/lake/?", "");
        byte[] body = exchange.getRequestBody().readAllBytes();
        switch (exchange.getRequestMethod()) {
            case "PUT" -> put(exchange, key, body);
            case "POST" -> post(exchange, key);
            case "DELETE" -> {
                (parameter(exchange, "uploadId").isPresent() ? uploads : objects).remove(key);
                exchange.sendResponseHeaders(204, -1);
            }
            default -> {
                if (key.isEmpty()) {
                    list(exchange);
                } else {
                    get(exchange, objects.get(key));
                }
            }
        }
    }

    private void put(HttpExchange exchange, String key, byte[] body) throws IOException {
        String source = exchange.getRequestHeaders().getFirst("x-amz-copy-source");
        byte[] bytes = source == null ? unchunked(body) : range(exchange, objects.get(source.replace("lake/", "")));
        if (refusals.getAndDecrement() > 0) {
            answer(exchange, 500, "<Error><Code>InternalError</Code></Error>");
        } else if (bytes.length > MOST_BYTES) {
            answer(exchange, 400, "<Error><Code>EntityTooLarge</Code></Error>");
        } else {
            parameter(exchange, "partNumber")
                    .ifPresentOrElse(
                            part -> uploads.get(key).put(Integer.valueOf(part), bytes), () -> objects.put(key, bytes));
            exchange.getResponseHeaders().add("ETag", "tag");
            answer(exchange, 200, "<CopyPartResult><ETag>tag</ETag></CopyPartResult>");
        }
    }

    /** Without TLS the SDK signs a body chunk by chunk, and one this small is a single chunk. */
    private static byte[] unchunked(byte[] body) {
        String text = new String(body, ISO_8859_1);
        int start = text.indexOf("\r\n") + 2;
        return Arrays.copyOfRange(body, start, start + Integer.parseInt(text.substring(0, text.indexOf(';')), 16));
    }

    private static byte[] range(HttpExchange exchange, byte[] object) {
        String range = exchange.getRequestHeaders().getFirst("x-amz-copy-source-range");
        if (range == null) {
            return object;
        }
        String[] ends = range.split("[=-]", -1);
        return Arrays.copyOfRange(object, Integer.parseInt(ends[1]), Integer.parseInt(ends[2]) + 1);
    }

    private void post(HttpExchange exchange, String key) throws IOException {
        if (parameter(exchange, "uploadId").isEmpty()) {
            uploads.put(key, new ConcurrentSkipListMap<>());
        } else {
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            uploads.remove(key).values().forEach(whole::writeBytes);
            objects.put(key, whole.toByteArray());
        }
        answer(exchange, 200, "<Result><UploadId>upload</UploadId></Result>");
    }

    private void get(HttpExchange exchange, byte @Nullable [] object) throws IOException {
        exchange.getResponseHeaders().add("Last-Modified", "Thu, 01 Jan 2026 00:00:00 GMT");
        exchange.getResponseHeaders().add("ETag", Integer.toHexString(Arrays.hashCode(object)));
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.getResponseHeaders().add("Content-Length", Integer.toString(object == null ? 0 : object.length));
            exchange.sendResponseHeaders(object == null ? 404 : 200, -1);
        } else if (object == null) {
            answer(exchange, 404, "<Error><Code>NoSuchKey</Code></Error>");
        } else {
            exchange.sendResponseHeaders(200, object.length);
            exchange.getResponseBody().write(object, 0, object.length / (breaks.getAndDecrement() > 0 ? 2 : 1));
            exchange.getResponseBody().flush();
        }
    }

    private void list(HttpExchange exchange) throws IOException {
        String prefix = parameter(exchange, "prefix").orElse("");
        String after = parameter(exchange, "continuation-token").orElse("");
        List<String> keys = Lists.filter(objects.tailMap(after, false).keySet(), name -> name.startsWith(prefix));
        if (keys.isEmpty()) {
            answer(exchange, 200, "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>");
            return;
        }
        String key = keys.get(0);
        boolean more = keys.size() > 1;
        answer(exchange, 200, """
                <ListBucketResult><IsTruncated>%s</IsTruncated>%s<Contents>
                <Key>%s</Key><Size>1</Size><LastModified>2026-01-01T00:00:00Z</LastModified>
                </Contents></ListBucketResult>""".formatted(
                        more, more ? "<NextContinuationToken>" + key + "</NextContinuationToken>" : "", key));
    }

    private static Optional<String> parameter(HttpExchange exchange, String name) {
        return Stream.of(String.valueOf(exchange.getRequestURI().getQuery()).split("&", -1))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> pair.substring(name.length() + 1))
                .findFirst();
    }

    private static void answer(HttpExchange exchange, int status, String xml) throws IOException {
        exchange.sendResponseHeaders(status, xml.length());
        exchange.getResponseBody().write(xml.getBytes(ISO_8859_1));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
