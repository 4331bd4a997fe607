package dev.firn.actors.node;

import dev.firn.actors.time.Clock;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.IdentityHashMap;
import java.util.List;

/** A clock that moves only when told to. It starts on a tick of every period up to some days. */
public final class ManualClock implements Clock {
    public static final long START = 48 * Ticks.SECOND * 4096 * 9000;

    private final IdentityHashMap<Runnable, Long> alarms = new IdentityHashMap<>();
    private volatile long now = START;

    @Override
    public long now() {
        return now;
    }

    @Override
    public synchronized Alarm at(long instant, Runnable action) {
        alarms.put(action, instant);
        advance(0);
        return () -> {
            synchronized (this) {
                alarms.remove(action);
            }
        };
    }

    /** Moves on, and gives the new time. */
    public synchronized long advance(long micros) {
        now += micros;
        for (Runnable due : Lists.filter(List.copyOf(alarms.keySet()), action -> alarms.get(action) <= now)) {
            if (alarms.remove(due) != null) {
                due.run();
            }
        }
        return now;
    }

    public long advanceSeconds(long seconds) {
        return advance(seconds * Ticks.SECOND);
    }
}
