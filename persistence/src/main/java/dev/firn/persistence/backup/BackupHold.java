package dev.firn.persistence.backup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A backup's notice in the journal, which keeps every node from deleting files. It lapses unless it is renewed. */
final class BackupHold implements AutoCloseable {
    static final String REGISTER = "backups";

    private static final Logger LOG = LoggerFactory.getLogger(BackupHold.class);
    private static final Duration RENEWAL = Duration.ofSeconds(30);
    private static final Duration LONGEST_GAP = Duration.ofMinutes(5);

    /** Twice the longest gap between renewals. The margin allows for clock skew. */
    private static final Duration LIFE = LONGEST_GAP.multipliedBy(2);

    private final Register register;
    private final String id = UUID.randomUUID().toString();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-backup"));
    private Instant renewed = Instant.now();

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
    BackupHold(Journal journal) {
        register = new Register(journal, REGISTER);
        renew();
        timer.scheduleWithFixedDelay(this::tryToRenew, RENEWAL.toSeconds(), RENEWAL.toSeconds(), TimeUnit.SECONDS);
    }

    static boolean stands(Journal journal) {
        return new Register(journal, REGISTER).read().valueStream().anyMatch(BackupHold::isLive);
    }

    private static boolean isLive(JsonNode expiry) {
        return expiry.asLong() > System.currentTimeMillis();
    }

    /** Throws if the hold may have lapsed at any time since it was taken. */
    synchronized void renew() {
        Instant now = Instant.now();
        register.update(holds ->
                holds.removeIf(expiry -> !isLive(expiry)).put(id, now.plus(LIFE).toEpochMilli()));
        if (Instant.now().isAfter(renewed.plus(LONGEST_GAP))) {
            throw new SqlException(
                    ErrorCode.STORAGE,
                    "The backup lost touch with the journal, and may lack files. Delete it, and run it again.");
        }
        renewed = now;
    }

    private void tryToRenew() {
        try {
            renew();
        } catch (SqlException e) {
            LOG.warn("Cannot renew the backup's hold: {}", e.getMessage());
        }
    }

    @Override
    public void close() {
        timer.shutdown();
        Threads.awaitEnd(timer);
        register.update(holds -> holds.remove(id));
    }
}
