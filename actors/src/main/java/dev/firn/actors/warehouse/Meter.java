package dev.firn.actors.warehouse;

import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.protocol.Metering;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.time.Ticks;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts a warehouse's credits: by the second, with a minute paid ahead for whatever capacity starts. Each instant's
 * credits are shared equally among the work that runs then.
 */
final class Meter {
    static final long MINUTE = 60 * Ticks.SECOND;

    private static final long HOUR = 60 * MINUTE;

    /** These keep a metering interval inside one message. */
    private static final int MAX_TABLES = 50;

    private static final int MAX_NAME = 200;

    /** Capacity that started together, in credits an hour. */
    private record Tranche(long rate, long paidUntil) {}

    private final Entity<?> self;
    private final String run = CatalogObject.newId();
    private final Deque<Tranche> tranches = new ArrayDeque<>();
    private final Map<String, Metering.Share> shares = new LinkedHashMap<>();
    private String account = "";
    private String name = "";
    private long serial;
    private long start;
    private long counted;
    private double credits;
    private double attributed;
    private double settled;

    Meter(Entity<?> self) {
        this.self = self;
        start = self.now();
        counted = start;
    }

    /** Counts up to an instant, until which these leases were held. */
    void advance(long until, Collection<Lease> leases) {
        self.catalogState().find(self.id()).ifPresent(warehouse -> {
            account = warehouse.parent();
            name = warehouse.name();
        });
        while (counted < until) {
            long hourEnd = Ticks.next(HOUR, counted);
            long from = counted;
            counted = tranches.isEmpty() ? until : Math.min(until, hourEnd);
            for (Tranche tranche : tranches) {
                credits += cost(tranche.rate(), Math.max(0, counted - Math.max(from, tranche.paidUntil())));
            }
            double busy = leases.isEmpty() ? 0 : cost(rate(), counted - from);
            attributed += busy;
            leases.forEach(lease -> charge(lease, 0, counted - from, busy / leases.size()));
            if (counted >= hourEnd) {
                settle();
            }
        }
    }

    /**
     * Sets the credits an hour from now on. If {@code starting}, added capacity pays for its first minute at once.
     * Returns whether anything was charged in that way.
     */
    boolean setRate(long wanted, boolean starting) {
        while (rate() > wanted) {
            Tranche newest = tranches.removeLast();
            if (rate() < wanted) {
                tranches.add(new Tranche(wanted - rate(), newest.paidUntil()));
            }
        }
        long added = wanted - rate();
        if (added > 0) {
            long ahead = starting ? MINUTE : 0;
            credits += cost(added, ahead);
            tranches.add(new Tranche(added, counted + ahead));
        }
        return added > 0 && starting;
    }

    void granted(Lease lease) {
        charge(lease, 1, 0, 0);
    }

    private void charge(Lease lease, long refreshes, long micros, double share) {
        String table = lease.table();
        if (table == null) {
            return;
        }
        if (shares.size() >= MAX_TABLES && !shares.containsKey(table)) {
            self.services().histories().add(Metering.BY_TABLE, interval(0, 0));
            shares.clear();
            serial++;
        }
        Metering.Share sum = shares.computeIfAbsent(table, id -> new Metering.Share(id, nameOf(id), 0, 0, 0));
        shares.put(table, sum.plus(new Metering.Share(table, sum.name(), refreshes, micros, share)));
    }

    private String nameOf(String table) {
        CatalogState known = self.catalogState();
        boolean foreign = known.find(table)
                .filter(found -> !known.catalog().accountOf(found).equals(account))
                .isPresent();
        return foreign ? Metering.SHARED : HistoryLog.clip(known.nameOf(table), MAX_NAME);
    }

    /** Moves what has been counted to the history. */
    void settle() {
        Metering interval = unsettled();
        if (credits > 0 || attributed > 0) {
            self.services().histories().add(Metering.TOTALS, interval.withoutTables());
        }
        if (!shares.isEmpty()) {
            self.services().histories().add(Metering.BY_TABLE, interval);
        }
        settled += credits;
        credits = 0;
        attributed = 0;
        shares.clear();
        serial++;
        start = counted;
    }

    Metering unsettled() {
        return interval(credits, attributed);
    }

    private Metering interval(double used, double busy) {
        return new Metering(account, self.id(), name, run, serial, start, used, busy, List.copyOf(shares.values()));
    }

    /** All that this meter has counted. */
    double total() {
        return settled + credits;
    }

    private long rate() {
        return tranches.stream().mapToLong(Tranche::rate).sum();
    }

    private static double cost(long rate, long micros) {
        return (double) rate * micros / HOUR;
    }
}
