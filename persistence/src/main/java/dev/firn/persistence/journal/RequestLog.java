package dev.firn.persistence.journal;

import dev.firn.planner.error.SqlException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Records clients' write requests by key, with their outcomes, so that a retry does not apply twice. Entries expire by
 * age, so its size follows the rate of requests and not the age of the deployment.
 */
public record RequestLog(JournalDatabase database, LongSupplier clock) {
    /** How long an outcome is kept. Drivers that limit their retries give up after five minutes. */
    public static final Duration MEMORY = Duration.ofHours(1);

    /** A run may last for days, and its claim must outlast it. */
    private static final Duration LONGEST_RUN = Duration.ofDays(7);

    private static final int KEY_BYTES = 16;
    private static final int FORGOTTEN_AT_ONCE = 2000;

    /** Stores the value, or returns the one that the key already has. It is durable once any later write is. */
    public Optional<byte[]> claim(byte[] key, byte[] value) {
        byte[] request = shortened(key);
        return write(to -> JournalRows.insertRequest(to, request, after(LONGEST_RUN), value, database.unsynced())
                ? Optional.empty()
                : JournalRows.outcome(to, request));
    }

    /** Makes a claim durable now. */
    public void sync(byte[] key) {
        try {
            database.write(
                            to -> to.update("UPDATE requests SET expires = expires + 1 WHERE request = ?", (Object)
                                    shortened(key)),
                            true)
                    .join();
        } catch (CompletionException e) {
            throw failure(e);
        }
    }

    /** Replaces a claim's value, and keeps it for {@link #MEMORY} from now. */
    public void settle(byte[] key, byte[] value) {
        write(to -> to.update(
                "UPDATE requests SET expires = ?, outcome = ?, checksum = ? WHERE request = ? AND "
                        + database.unsynced(),
                after(MEMORY),
                value,
                RowChecksum.ofRequest(shortened(key), value),
                shortened(key)));
    }

    public Optional<byte[]> find(byte[] key) {
        return read(from -> JournalRows.outcome(from, shortened(key)));
    }

    /** Forgets what has expired, a little at a time so that commits go on. It writes nothing if nothing has. */
    public void forgetExpired() {
        long now = clock.getAsLong();
        while (read(from -> from.number("SELECT 1 FROM requests WHERE expires < ? LIMIT 1", now)) > 0) {
            int forgotten = write(to -> to.update(
                    "DELETE FROM requests WHERE request IN (SELECT request FROM requests WHERE expires < ? LIMIT ?) AND "
                            + database.unsynced(),
                    now,
                    FORGOTTEN_AT_ONCE));
            if (forgotten == 0) {
                // Another node has done it, or a damaged index names a request that is not there.
                return;
            }
        }
    }

    private static byte[] shortened(byte[] key) {
        return Arrays.copyOf(key, KEY_BYTES);
    }

    private long after(Duration time) {
        return clock.getAsLong() + TimeUnit.MICROSECONDS.convert(time);
    }

    private <T> T read(JournalDatabase.Work<T> work) {
        try {
            return database.read(work);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private <T> T write(JournalDatabase.Work<T> work) {
        try {
            return database.writeUnsynced(work);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private SqlException failure(Exception cause) {
        return JournalDamage.failure(
                cause, JournalDamage.WHOLE, "The journal cannot record the request. " + database.advice());
    }
}
