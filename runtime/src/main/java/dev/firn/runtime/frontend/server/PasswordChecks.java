package dev.firn.runtime.frontend.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.http.javadsl.model.AttributeKeys;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.RemoteAddress;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.statement.access.Logins;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks passwords, on few threads: each check is slow on purpose, and anybody can ask for one. */
final class PasswordChecks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PasswordChecks.class);
    private static final int THREADS = 2;
    private static final int MAX_WAITING = 256;
    private static final int MAX_NAME = 255;

    /** How soon HTTP Basic follows a user's new default role or login name. */
    private static final Duration REMEMBERED = Duration.ofSeconds(30);

    private final Logins logins;
    private final Throttle throttle;
    private final HashFunction digest = Hashing.hmacSha256(new SecureRandom().generateSeed(32));

    /** A browser or a scraper sends its password with every request. A cached check is used only while the login is valid. */
    private final Map<HashCode, Identity> checked = CacheBuilder.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(REMEMBERED)
            .<HashCode, Identity>build()
            .asMap();

    private final ExecutorService checkers = new ThreadPoolExecutor(
            THREADS, THREADS, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_WAITING), Threads.named("firn-login"));

    PasswordChecks(Logins logins, ServerSettings settings, InstantSource clock) {
        this.logins = logins;
        this.throttle = new Throttle(settings.loginFailures(), settings.lockout(), clock);
    }

    /** Fails with a {@link SqlException} that does not say which of the three was wrong. */
    CompletionStage<Identity> check(HttpRequest request, String account, String user, String password) {
        String address = request.getAttribute(AttributeKeys.remoteAddress)
                .flatMap(RemoteAddress::getAddress)
                .map(InetAddress::getHostAddress)
                .orElse("an unknown address");
        // Failures are counted without the account, whose many spellings would each get their own count.
        String name = user.substring(0, Math.min(user.length(), MAX_NAME)).toUpperCase(Locale.ROOT);
        try {
            return CompletableFuture.supplyAsync(
                    () -> {
                        throttle.check(address, name);
                        try {
                            Identity identity = logins.authenticate(account, user, password);
                            throttle.succeeded(address, name);
                            return identity;
                        } catch (SqlException e) {
                            if (e.code() == ErrorCode.LOGIN_FAILED) {
                                throttle.failed(address, name);
                                // The name is not logged, since people type passwords there.
                                LOG.info("A login from {} failed", address);
                            }
                            throw e;
                        }
                    },
                    checkers);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(SqlException.causedBy(
                    e, ErrorCode.LOGIN_LOCKED, "Too many logins are waiting. Try again shortly."));
        }
    }

    /** HTTP Basic, whose name is USER or ACCOUNT/USER. */
    CompletionStage<Identity> checkBasic(HttpRequest request, String encoded) {
        String[] pair;
        try {
            pair = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            throw SqlException.causedBy(e, ErrorCode.LOGIN_FAILED, "The Basic credentials are not Base64.");
        }
        HashCode key = digest.hashString(encoded, UTF_8);
        Identity known = checked.get(key);
        if (known != null && logins.isValid(known)) {
            return CompletableFuture.completedFuture(known);
        }
        int slash = pair[0].indexOf('/');
        return check(
                        request,
                        pair[0].substring(0, Math.max(0, slash)),
                        pair[0].substring(slash + 1),
                        pair.length == 2 ? pair[1] : "")
                .thenApply(identity -> {
                    checked.put(key, identity);
                    return identity;
                });
    }

    @Override
    public void close() {
        checkers.shutdownNow();
    }
}
