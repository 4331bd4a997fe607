package dev.firn.actors.time;

import dev.firn.persistence.thread.Threads;
import dev.firn.planner.time.Ticks;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A clock that runs by itself. */
public final class SystemClock implements Clock, AutoCloseable {
    /** Timers do not follow a clock that is set or a machine that sleeps, so a long wait looks at the clock again. */
    private static final long LONGEST_SLEEP = 30 * Ticks.SECOND;

    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Threads.named("firn-clock"), new ThreadPoolExecutor.DiscardPolicy());

    private final LongSupplier time;

    public SystemClock(LongSupplier time) {
        this.time = time;
        timer.setRemoveOnCancelPolicy(true);
    }

    /** What the machine's clock says, right or wrong. */
    public static long machineTime() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    @Override
    public long now() {
        return time.getAsLong();
    }

    @Override
    public Alarm at(long instant, Runnable action) {
        Sleeper sleeper = new Sleeper(instant, action);
        sleeper.sleep();
        return sleeper;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private final class Sleeper implements Alarm {
        private final long instant;
        private final Runnable action;
        private @Nullable Future<?> pending;
        private boolean cancelled;

        Sleeper(long instant, Runnable action) {
            this.instant = instant;
            this.action = action;
        }

        synchronized void sleep() {
            if (!cancelled) {
                pending = timer.schedule(this::wake, Math.min(instant - now(), LONGEST_SLEEP), TimeUnit.MICROSECONDS);
            }
        }

        private void wake() {
            if (now() >= instant) {
                action.run();
            } else {
                sleep();
            }
        }

        @Override
        public synchronized void cancel() {
            cancelled = true;
            if (pending != null) {
                pending.cancel(false);
            }
        }
    }
}
