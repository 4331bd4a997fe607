package dev.firn.runtime.frontend.console;

import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.model.StatusCodes;
import akka.http.javadsl.model.headers.Cookie;
import akka.http.javadsl.model.headers.RawHeader;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.firn.runtime.frontend.server.AuthenticatedUser;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.StreamSupport;

/**
 * The cookie with which a browser fetches the console's files. It opens nothing else, since a browser sends cookies to
 * every port of a host.
 */
final class ConsoleCookies {
    private static final Duration LIFE = Duration.ofHours(12);
    private static final int MAX_COOKIES = 10_000;

    private final Cache<String, AuthenticatedUser> users = CacheBuilder.newBuilder()
            .expireAfterWrite(LIFE)
            .maximumSize(MAX_COOKIES)
            .build();

    HttpResponse issue(HttpRequest request, AuthenticatedUser caller) {
        String value = UUID.randomUUID().toString();
        users.put(value, caller);
        return setting(request, value, LIFE);
    }

    static HttpResponse withdraw(HttpRequest request) {
        return setting(request, "", Duration.ZERO);
    }

    private static HttpResponse setting(HttpRequest request, String value, Duration life) {
        String secure = request.getUri().getScheme().equals("https") ? "; Secure" : "";
        return HttpResponse.create()
                .withStatus(StatusCodes.NO_CONTENT)
                .addHeader(RawHeader.create(
                        "Set-Cookie",
                        name(request) + "=" + value + "; Path=/; HttpOnly; SameSite=Lax; Max-Age=" + life.toSeconds()
                                + secure));
    }

    boolean admits(HttpRequest request) {
        return request.getHeader(Cookie.class).stream()
                .flatMap(header -> StreamSupport.stream(header.getCookies().spliterator(), false))
                .anyMatch(cookie -> cookie.name().equals(name(request)) && isValid(cookie.value()));
    }

    private boolean isValid(String value) {
        AuthenticatedUser user = users.getIfPresent(value);
        return user != null && user.isValid();
    }

    /** The nodes of a local cluster differ only in their ports. */
    private static String name(HttpRequest request) {
        return "firn-console-" + request.getUri().getPort();
    }
}
