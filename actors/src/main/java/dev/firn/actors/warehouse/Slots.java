package dev.firn.actors.warehouse;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.time.Clock;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who holds a warehouse's slots, and who waits for one. The earliest deadline goes first. */
final class Slots {
    private static final Comparator<Waiter> URGENCY =
            Comparator.comparingLong(Waiter::deadline).thenComparingLong(Waiter::arrival);
    private static final long LEASE_TIME = Clock.micros(WarehouseMessage.LEASE_TIME);

    private record Waiter(WarehouseMessage.Acquire request, long deadline, long arrival, long since, long lapsesAt) {}

    private final Entity<?> self;
    private final Meter meter;
    private final Map<String, Lease> leases = new HashMap<>();

    /** In order of arrival. Each waiter asks again every second, so a message must not cost a pass over all. */
    private final Map<String, Waiter> waiters = new LinkedHashMap<>();

    private final NavigableSet<Waiter> shortWork = new TreeSet<>(URGENCY);
    private final NavigableSet<Waiter> lengthyWork = new TreeSet<>(URGENCY);
    private final Set<String> released = BoundedMaps.set(1024);
    private final Map<String, Problem> refused = BoundedMaps.map(1024);
    private long usualLease;
    private long arrivals;
    private long nextLapse;

    Slots(Entity<?> self, Meter meter) {
        this.self = self;
        this.meter = meter;
    }

    Collection<Lease> leases() {
        return leases.values();
    }

    int queued() {
        return waiters.size();
    }

    boolean isIdle() {
        return leases.isEmpty() && waiters.isEmpty();
    }

    /** Since when the longest waiter has waited. */
    OptionalLong queuedSince() {
        return waiters.values().stream().mapToLong(Waiter::since).findFirst();
    }

    /** How long the work in the queue would keep one slot busy, going by recent work. */
    long queuedMicros() {
        return waiters.size() * usualLease;
    }

    void ask(WarehouseMessage.Acquire request) {
        String holder = request.holder();
        Problem refusal = refused.get(holder);
        if (refusal != null) {
            self.refuse(request, refusal);
        } else if (leases.containsKey(holder)) {
            self.reply(
                    request,
                    new WarehouseMessage.Granted(
                            hold(holder, request.lengthy(), request.table(), 1).cluster()));
        } else if (!released.contains(holder)) {
            Waiter first =
                    waiters.getOrDefault(holder, new Waiter(request, request.deadline(), ++arrivals, self.now(), 0));
            Waiter waiter = new Waiter(
                    request,
                    Math.min(first.deadline(), request.deadline()),
                    first.arrival(),
                    first.since(),
                    self.now() + LEASE_TIME);
            waiters.put(holder, waiter);
            queueOf(first).remove(first);
            queueOf(waiter).add(waiter);
        }
    }

    private NavigableSet<Waiter> queueOf(Waiter waiter) {
        return waiter.request().lengthy() ? lengthyWork : shortWork;
    }

    private void dequeue(String holder) {
        Waiter waiter = waiters.remove(holder);
        if (waiter != null) {
            queueOf(waiter).remove(waiter);
        }
    }

    void renew(WarehouseMessage.Renew renewal) {
        if (!released.contains(renewal.holder())) {
            hold(renewal.holder(), renewal.lengthy(), renewal.table(), 1);
        }
    }

    private Lease hold(String holder, boolean lengthy, @Nullable String table, int clusterIfNew) {
        long now = self.now();
        Lease first = leases.getOrDefault(holder, new Lease(now, 0, lengthy, table, clusterIfNew));
        Lease lease = new Lease(first.grantedAt(), now + LEASE_TIME, lengthy, table, first.cluster());
        leases.put(holder, lease);
        return lease;
    }

    void release(WarehouseMessage.ReleaseSlot request) {
        String holder = request.holder();
        released.add(holder);
        dequeue(holder);
        Lease lease = leases.remove(holder);
        if (lease != null) {
            long held = Math.max(0, self.now() - lease.grantedAt());
            usualLease = usualLease == 0 ? held : (7 * usualLease + held) / 8;
        }
    }

    /** Waiters resend their requests, so lapsed leases are found without an alarm. */
    void lapse() {
        long now = self.now();
        if (now >= nextLapse) {
            Lists.filter(waiters.values(), waiter -> waiter.lapsesAt() <= now)
                    .forEach(waiter -> dequeue(waiter.request().holder()));
            nextLapse =
                    waiters.values().stream().mapToLong(Waiter::lapsesAt).min().orElse(now);
        }
        leases.values().removeIf(lease -> lease.lapsesAt() <= now);
    }

    /** Turns away those who have waited since the instant, or longer. */
    void refuse(long since, Supplier<Problem> why) {
        for (Waiter waiter : waiters.values().stream()
                .takeWhile(waiting -> waiting.since() <= since)
                .toList()) {
            Problem problem = why.get();
            dequeue(waiter.request().holder());
            refused.put(waiter.request().holder(), problem);
            self.refuse(waiter.request(), problem);
        }
    }

    void grant(int clusters, int slotsPerCluster) {
        int slots = clusters * slotsPerCluster;
        while (leases.size() < slots && !waiters.isEmpty()) {
            Waiter next = shortWork.isEmpty() ? null : shortWork.first();
            if (!lengthyWork.isEmpty()
                    && (next == null || URGENCY.compare(lengthyWork.first(), next) < 0)
                    && leases.values().stream().filter(Lease::lengthy).count() < slots - 1) {
                next = lengthyWork.first();
            }
            if (next == null) {
                return;
            }
            WarehouseMessage.Acquire request = next.request();
            dequeue(request.holder());
            Lease lease = hold(request.holder(), request.lengthy(), request.table(), firstWithRoom(slotsPerCluster));
            meter.granted(lease);
            self.reply(request, new WarehouseMessage.Granted(lease.cluster()));
        }
    }

    private int firstWithRoom(int slotsPerCluster) {
        if (leases.size() < slotsPerCluster) {
            return 1;
        }
        Map<Integer, Long> held =
                leases.values().stream().collect(Collectors.groupingBy(Lease::cluster, Collectors.counting()));
        int cluster = 1;
        while (held.getOrDefault(cluster, 0L) >= slotsPerCluster) {
            cluster++;
        }
        return cluster;
    }
}
