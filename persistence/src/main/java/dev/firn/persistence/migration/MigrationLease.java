package dev.firn.persistence.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.SqlException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets one node migrate while the others wait. It only saves work: a node that has lost it unawares can do no harm, since
 * the journal takes one conversion of each actor.
 */
final class MigrationLease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MigrationLease.class);
    private static final Duration RENEWAL = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final String STATE = "state";
    private static final String BEGUN = "begun";
    private static final String HOLDER = "holder";

    private final Register register;
    private final String id = UUID.randomUUID().toString();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-migration"));

    /** Records that the migration has begun, unless that has been done. */
    static void begin(Journal journal) {
        register(journal).update(value -> value.put(STATE, value.path(STATE).asText(BEGUN)));
    }

    static boolean isUnfinished(Journal journal) {
        return isUnfinished(register(journal).read());
    }

    private static boolean isUnfinished(ObjectNode value) {
        return value.path(STATE).asText().equals(BEGUN);
    }

    private static Register register(Journal journal) {
        return new Register(journal, "migration");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
    MigrationLease(Journal journal) {
        register = register(journal);
        timer.scheduleWithFixedDelay(this::renew, RENEWAL.toSeconds(), RENEWAL.toSeconds(), TimeUnit.SECONDS);
    }

    /**
     * Waits for the lease, and returns false if another node finishes the migration first.
     *
     * @param patience how long a holder may be silent before it counts as dead
     */
    boolean acquire(Duration patience) {
        ObjectNode watched = register.read();
        Stopwatch silence = Stopwatch.createStarted();
        while (isUnfinished(watched)) {
            ObjectNode before = watched;
            boolean free = !before.has(HOLDER) || silence.elapsed().compareTo(patience) >= 0;
            watched = register.update(value -> {
                if (free && value.equals(before)) {
                    value.put(HOLDER, id);
                }
            });
            if (isOwn(watched)) {
                return true;
            }
            if (!watched.equals(before)) {
                silence.reset().start();
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        return false;
    }

    boolean isHeld() {
        return isOwn(register.read());
    }

    private boolean isOwn(ObjectNode value) {
        return value.path(HOLDER).asText().equals(id);
    }

    private void renew() {
        ifHeld(value -> value.put("renewals", value.path("renewals").asInt() + 1));
    }

    void finish() {
        register.update(value -> value.removeAll().put(STATE, "finished"));
    }

    private void ifHeld(Consumer<ObjectNode> change) {
        try {
            register.update(value -> {
                if (isOwn(value)) {
                    change.accept(value);
                }
            });
        } catch (SqlException e) {
            LOG.warn("Cannot write the lease on the upgrade: {}", e.getMessage());
        }
    }

    @Override
    public void close() {
        timer.shutdown();
        Threads.awaitEnd(timer);
        ifHeld(value -> value.remove(HOLDER));
    }
}
