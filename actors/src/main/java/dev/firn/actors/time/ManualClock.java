package dev.firn.actors.time;

import dev.firn.planner.time.Ticks;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/** A clock that moves only when told to. */
public final class ManualClock implements Clock {
    /** An instant at which the ticks of all periods up to some days coincide. */
    public static final long START = 48 * Ticks.SECOND * 4096 * 9000;

    private record Due(long instant, long order) {}

    private final NavigableMap<Due, Runnable> alarms =
            new TreeMap<>(Comparator.comparingLong(Due::instant).thenComparingLong(Due::order));
    private long set;
    private volatile long now;

    public ManualClock() {
        this(START);
    }

    public ManualClock(long start) {
        now = start;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public synchronized Alarm at(long instant, Runnable action) {
        Due due = new Due(instant, set++);
        alarms.put(due, action);
        advance(0);
        return () -> {
            synchronized (this) {
                alarms.remove(due);
            }
        };
    }

    /** When the next alarm rings, if any is set. */
    public synchronized OptionalLong nextAlarm() {
        return alarms.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(alarms.firstKey().instant());
    }

    /** Moves on, and gives the new time. */
    public synchronized long advance(long micros) {
        now += micros;
        while (!alarms.isEmpty() && alarms.firstKey().instant() <= now) {
            alarms.pollFirstEntry().getValue().run();
        }
        return now;
    }

    public long advanceSeconds(long seconds) {
        return advance(seconds * Ticks.SECOND);
    }
}
