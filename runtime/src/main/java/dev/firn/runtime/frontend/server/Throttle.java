package dev.firn.runtime.frontend.server;

import com.google.common.cache.CacheBuilder;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Slows the guessing of passwords. Failures count against a user at one address, so that a stranger cannot lock the
 * user out everywhere, and ten times as many against the address itself.
 */
final class Throttle {
    private static final int ADDRESS_FACTOR = 10;
    private static final int MAX_ENTRIES = 100_000;

    /** @param user none for the address as a whole */
    private record Key(String address, @Nullable String user) {}

    private record Failures(int count, Instant last) {}

    private final int allowed;
    private final Duration lockout;
    private final InstantSource clock;
    private final Map<Key, Failures> failures = CacheBuilder.newBuilder()
            .maximumSize(MAX_ENTRIES)
            .<Key, Failures>build()
            .asMap();

    Throttle(int allowed, Duration lockout, InstantSource clock) {
        this.allowed = allowed;
        this.lockout = lockout;
        this.clock = clock;
    }

    synchronized void check(String address, String user) {
        if (recent(new Key(address, user)) >= allowed || recent(new Key(address, null)) >= allowed * ADDRESS_FACTOR) {
            throw new SqlException(
                    ErrorCode.LOGIN_LOCKED,
                    "Too many failed logins from this address. Try again in " + lockout.toSeconds() + " s.");
        }
    }

    synchronized void failed(String address, String user) {
        for (Key key : List.of(new Key(address, user), new Key(address, null))) {
            failures.put(key, new Failures(recent(key) + 1, clock.instant()));
        }
    }

    synchronized void succeeded(String address, String user) {
        failures.remove(new Key(address, user));
    }

    private int recent(Key key) {
        Failures known = failures.get(key);
        return known != null && known.last().plus(lockout).isAfter(clock.instant()) ? known.count() : 0;
    }
}
