package dev.firn.actors.protocol;

import java.time.Duration;
import java.util.List;

/**
 * What a warehouse cost in one interval, which lies within one hour of the clock.
 *
 * @param run identifies one run of the warehouse's actor, which numbers its intervals with {@code serial}
 * @param attributed the credits of the time in which it was not idle
 * @param tables the dynamic tables' part of those
 */
public record Metering(
        String account,
        String warehouse,
        String name,
        String run,
        long serial,
        long start,
        double credits,
        double attributed,
        List<Share> tables) {
    /** The name under which a consumer pays for a provider's table that it cannot see. */
    public static final String SHARED = "(shared)";

    /** Without the tables, so that many tables do not crowd old totals out. */
    public static final HistoryLog<Metering> TOTALS =
            new HistoryLog<>("credits", 1, Metering.class, Duration.ofDays(365));

    public static final HistoryLog<Metering> BY_TABLE =
            new HistoryLog<>("shares", 1, Metering.class, Duration.ofDays(365));

    /** The name is the qualified one, for a table that has since been dropped. */
    public record Share(String table, String name, long refreshes, long busyMicros, double credits) {
        public Share plus(Share other) {
            return new Share(
                    table, name, refreshes + other.refreshes, busyMicros + other.busyMicros, credits + other.credits);
        }
    }

    public Metering withoutTables() {
        return new Metering(account, warehouse, name, run, serial, start, credits, attributed, List.of());
    }
}
