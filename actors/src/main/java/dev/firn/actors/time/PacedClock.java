package dev.firn.actors.time;

import com.google.common.math.LongMath;
import java.util.Comparator;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A clock whose alarms ring a few at a time. Ticks coincide by design, and thousands that rang at once would put seconds
 * of messages ahead of every client's. An alarm counts as ringing until it is cancelled, so whoever hears one must
 * cancel it.
 */
public final class PacedClock implements Clock {
    static final int AT_ONCE = 32;

    private final Clock clock;
    private final AtomicLong serials = new AtomicLong();
    private final NavigableSet<Paced> due = new TreeSet<>(
            Comparator.<Paced>comparingLong(alarm -> alarm.deadline).thenComparingLong(alarm -> alarm.serial));
    private final Set<Paced> ringing = new HashSet<>();

    public PacedClock(Clock clock) {
        this.clock = clock;
    }

    @Override
    public long now() {
        return clock.now();
    }

    @Override
    public Alarm at(long instant, Runnable action) {
        // What was set far ahead can wait longer: a table with a short lag goes before those with long ones.
        Paced paced = new Paced(LongMath.saturatedAdd(instant, Math.max(0, instant - now())), action);
        Alarm timer = clock.at(instant, () -> {
            add(paced);
            ring();
        });
        return () -> {
            timer.cancel();
            remove(paced);
            ring();
        };
    }

    private synchronized void add(Paced alarm) {
        if (!alarm.cancelled) {
            due.add(alarm);
        }
    }

    private synchronized void remove(Paced alarm) {
        alarm.cancelled = true;
        due.remove(alarm);
        ringing.remove(alarm);
    }

    private void ring() {
        for (Paced alarm = next(); alarm != null; alarm = next()) {
            alarm.action.run();
        }
    }

    private synchronized @Nullable Paced next() {
        Paced alarm = ringing.size() < AT_ONCE ? due.pollFirst() : null;
        if (alarm != null) {
            ringing.add(alarm);
        }
        return alarm;
    }

    private final class Paced {
        final long serial = serials.incrementAndGet();
        final long deadline;
        final Runnable action;
        boolean cancelled;

        Paced(long deadline, Runnable action) {
            this.deadline = deadline;
            this.action = action;
        }
    }
}
