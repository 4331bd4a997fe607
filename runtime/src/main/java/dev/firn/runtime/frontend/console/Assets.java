package dev.firn.runtime.frontend.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import akka.http.javadsl.model.ContentTypes;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.model.StatusCodes;
import akka.http.javadsl.model.headers.RawHeader;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The console's files, from the class path, under a policy that lets a page run and reach nothing else. */
final class Assets {
    private static final Pattern OWN = Pattern.compile("(?:[a-z]+/)?[a-z-]+\\.(html|css|js|svg)");
    private static final Pattern IMPORT_MAP = Pattern.compile("(?s)<script type=\"importmap\">(.*?)</script>");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=UTF-8",
            "css", "text/css; charset=UTF-8",
            "js", "text/javascript; charset=UTF-8",
            "svg", "image/svg+xml");

    /** Files of WebJars, each as its artifact and its path in there. */
    private static final Map<String, List<String>> LIBRARIES = Map.of(
            "lib/preact.js", List.of("preact", "dist/preact.module.js"),
            "lib/hooks.js", List.of("preact", "hooks/dist/hooks.module.js"),
            "lib/uplot.js", List.of("uplot", "dist/uPlot.esm.js"),
            "lib/uplot.css", List.of("uplot", "dist/uPlot.min.css"));

    private record File(String text, String type, String tag, String policy) {}

    private final Map<String, File> loaded = new ConcurrentHashMap<>();

    HttpResponse answer(HttpRequest request, String path) {
        String name = path.isEmpty() ? "index.html" : path;
        File file = loaded.computeIfAbsent(name, Assets::load);
        if (file == null) {
            return HttpResponse.create().withStatus(StatusCodes.NOT_FOUND);
        }
        HttpResponse response = HttpResponse.create()
                .addHeader(RawHeader.create("ETag", file.tag()))
                .addHeader(RawHeader.create("Cache-Control", "private, no-cache"))
                .addHeader(RawHeader.create("Referrer-Policy", "no-referrer"))
                .addHeader(RawHeader.create("Content-Security-Policy", file.policy()));
        return request.getHeader("If-None-Match")
                        .filter(known -> known.value().equals(file.tag()))
                        .isPresent()
                ? response.withStatus(StatusCodes.NOT_MODIFIED)
                : response.withEntity(
                        ContentTypes.parse(file.type()), file.text().getBytes(UTF_8));
    }

    private static @Nullable File load(String name) {
        Matcher own = OWN.matcher(name);
        if (!own.matches()) {
            return null;
        }
        List<String> library = LIBRARIES.get(name);
        return read(library == null ? "console/" + name : webJar(library.get(0)) + library.get(1))
                .map(text ->
                        new File(text, requireNonNull(TYPES.get(own.group(1))), '"' + digest(text) + '"', policy(text)))
                .orElse(null);
    }

    private static String webJar(String artifact) {
        String properties = read("META-INF/maven/org.webjars.npm/" + artifact + "/pom.properties")
                .orElseThrow();
        String version = properties.replaceFirst("(?sm).*^version=(\\S+).*", "$1");
        return "META-INF/resources/webjars/" + artifact + "/" + version + "/";
    }

    private static Optional<String> read(String resource) {
        try (InputStream in = Assets.class.getClassLoader().getResourceAsStream(resource)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An import map cannot be a file of its own, so it is let in by its digest. */
    private static String policy(String page) {
        Matcher map = IMPORT_MAP.matcher(page);
        return "default-src 'none'; script-src 'self'" + (map.find() ? " 'sha256-" + digest(map.group(1)) + "'" : "")
                + "; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    }

    private static String digest(String text) {
        return Base64.getEncoder()
                .encodeToString(Hashing.sha256().hashString(text, UTF_8).asBytes());
    }
}
