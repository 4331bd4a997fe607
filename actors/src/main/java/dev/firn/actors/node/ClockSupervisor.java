package dev.firn.actors.node;

import dev.firn.actors.time.Clock;
import dev.firn.actors.time.SteadyTime;
import dev.firn.actors.time.SystemClock;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.time.Ticks;
import java.io.Closeable;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a node's clock on {@link SteadyTime}, which compares it with the clock of the journal's server. The journal also
 * keeps the latest time across restarts.
 */
final class ClockSupervisor implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ClockSupervisor.class);
    private static final long RECORD_EVERY = 60 * Ticks.SECOND;

    private final Register register;
    private final SteadyTime time;
    private final SystemClock clock;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-clock-check"));
    private long recorded;
    private boolean warned;

    /** Fails if the machine's clock is far from the journal's. */
    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
    ClockSupervisor(Journal journal) {
        register = new Register(journal, "clock");
        recorded = register.read().path("reached").asLong();
        time = new SteadyTime(
                SystemClock::machineTime,
                () -> TimeUnit.NANOSECONDS.toMicros(System.nanoTime()),
                journal::time,
                recorded);
        clock = new SystemClock(time::now);
        timer.scheduleWithFixedDelay(this::check, 0, 1, TimeUnit.SECONDS);
    }

    Clock clock() {
        return clock;
    }

    private void check() {
        try {
            Optional<String> trouble = time.check();
            if (!warned) {
                trouble.ifPresent(text -> LOG.warn("{}", text));
            }
            warned = trouble.isPresent();
        } catch (SqlException e) {
            LOG.debug("The clocks cannot be compared", e);
        }
        if (time.now() - recorded > RECORD_EVERY) {
            record();
        }
    }

    private void record() {
        recorded = time.now();
        try {
            register.update(value -> value.put(
                    "reached", Math.max(recorded, value.path("reached").asLong())));
        } catch (SqlException e) {
            LOG.debug("The time cannot be recorded", e);
        }
    }

    @Override
    public void close() {
        timer.shutdown();
        Threads.awaitEnd(timer);
        record();
        clock.close();
    }
}
