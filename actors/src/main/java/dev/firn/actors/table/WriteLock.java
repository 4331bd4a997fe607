package dev.firn.actors.table;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableMessage.Lease;
import dev.firn.actors.protocol.TableMessage.Lock;
import dev.firn.actors.time.Clock;
import dev.firn.planner.catalog.CatalogObject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's write lease and the queue for it. Neither is journaled: after a restart no old token is honoured. */
final class WriteLock {
    private static final long LEASE_TIME = Clock.micros(TableMessage.LEASE_TIME);

    private record Claim(Lock request, long lapsesAt) {}

    private final Entity<?> self;
    private final Map<String, Claim> waiting = new LinkedHashMap<>();
    private final Set<String> unlocked = BoundedMaps.set(256);
    private @Nullable Claim held;
    private String token = "";

    WriteLock(Entity<?> self) {
        this.self = self;
    }

    /** A lease that has lapsed is still good until someone else gets it: nothing can have been deleted meanwhile. */
    boolean honours(String presented) {
        return held != null && token.equals(presented);
    }

    void lock(Lock request) {
        if (isHeldBy(request.holder())) {
            renew(request.holder());
            self.reply(request, new Lease(token));
        } else if (!unlocked.contains(request.holder())) {
            waiting.put(request.holder(), new Claim(request, self.now() + LEASE_TIME));
            grant();
        }
    }

    void renew(String holder) {
        if (held != null && isHeldBy(holder)) {
            held = new Claim(held.request(), self.now() + LEASE_TIME);
        }
    }

    void unlock(String holder) {
        unlocked.add(holder);
        waiting.remove(holder);
        if (isHeldBy(holder)) {
            held = null;
        }
        grant();
    }

    private boolean isHeldBy(String holder) {
        return held != null && held.request().holder().equals(holder);
    }

    /** Waiters resend their requests, so a lapsed lease is found without an alarm. */
    private void grant() {
        long now = self.now();
        waiting.values().removeIf(claim -> claim.lapsesAt() <= now);
        if (!waiting.isEmpty() && (held == null || held.lapsesAt() <= now)) {
            Lock next = waiting.values().iterator().next().request();
            waiting.remove(next.holder());
            held = new Claim(next, now + LEASE_TIME);
            token = CatalogObject.newId();
            self.reply(next, new Lease(token));
        }
    }
}
