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
    private record Suspect(String address, @Nullable String user) {}

    private record Failures(int count, Instant last) {}

    private final int allowed;
    private final Duration lockout;
    private final InstantSource clock;
    private final Map<Suspect, Failures> failures = CacheBuilder.newBuilder()
            .maximumSize(MAX_ENTRIES)
            .<Suspect, Failures>build()
            .asMap();

    Throttle(int allowed, Duration lockout, InstantSource clock) {
        this.allowed = allowed;
        this.lockout = lockout;
        this.clock = clock;
    }

    synchronized void check(String address, String user) {
        if (recent(new Suspect(address, user)) >= allowed
                || recent(new Suspect(address, null)) >= allowed * ADDRESS_FACTOR) {
            throw new SqlException(
                    ErrorCode.LOGIN_LOCKED,
                    "Too many failed logins from this address. Try again in " + lockout.toSeconds() + " s.");
        }
    }

    synchronized void failed(String address, String user) {
        for (Suspect suspect : List.of(new Suspect(address, user), new Suspect(address, null))) {
            failures.put(suspect, new Failures(recent(suspect) + 1, clock.instant()));
        }
    }

    synchronized void succeeded(String address, String user) {
        failures.remove(new Suspect(address, user));
    }

    private int recent(Suspect suspect) {
        Failures known = failures.get(suspect);
        return known != null && known.last().plus(lockout).isAfter(clock.instant()) ? known.count() : 0;
    }
}
