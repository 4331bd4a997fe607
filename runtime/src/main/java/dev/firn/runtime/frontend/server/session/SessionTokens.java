package dev.firn.runtime.frontend.server.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One session's tokens. Each is the session's id, an expiry and a signature, so that none needs to be stored, and one
 * that has been renewed stays good until its time is up.
 */
final class SessionTokens {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})-(\\d{1,18})-\\p{XDigit}{64}");

    private final long session;
    private final HashFunction signature;

    SessionTokens(long session) {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        this.session = session;
        this.signature = Hashing.hmacSha256(key);
    }

    /** The session that a token claims to be for. */
    static Optional<Long> sessionOf(String token) {
        Matcher parts = FORM.matcher(token);
        return parts.matches() ? Optional.of(Long.valueOf(parts.group(1))) : Optional.empty();
    }

    String access(Instant expiry) {
        return signed("access", expiry.toEpochMilli());
    }

    /** Good for renewals only, and for as long as the session lasts. */
    String master() {
        return signed("master", 0);
    }

    /** Good for one result's chunks only. */
    String chunks(String queryId) {
        return signed("chunks " + queryId, 0);
    }

    /** When an access token expires. None if it is not one of this session's. */
    Optional<Instant> expiryOf(String token) {
        Matcher parts = FORM.matcher(token);
        return parts.matches()
                ? Optional.of(Instant.ofEpochMilli(Long.parseLong(parts.group(2))))
                        .filter(expiry -> same(token, access(expiry)))
                : Optional.empty();
    }

    static boolean same(String given, String expected) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    private String signed(String purpose, long expiry) {
        return session + "-" + expiry + "-" + signature.hashString(purpose + " " + expiry, UTF_8);
    }
}
