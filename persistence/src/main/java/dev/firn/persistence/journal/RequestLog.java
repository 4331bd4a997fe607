package dev.firn.persistence.journal;

import dev.firn.persistence.store.Io;
import dev.firn.planner.error.SqlException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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
        return write(connection -> JournalDatabase.update(
                                connection,
                                "INSERT INTO requests SELECT ?, ?, ? WHERE " + database.unsynced()
                                        + " ON CONFLICT DO NOTHING",
                                shortened(key),
                                after(LONGEST_RUN),
                                value)
                        == 1
                ? Optional.empty()
                : find(connection, key));
    }

    /** Makes a claim durable now. */
    public void sync(byte[] key) {
        await(database.write(connection -> JournalDatabase.update(
                connection, "UPDATE requests SET expires = expires + 1 WHERE request = ?", shortened(key))));
    }

    /** Replaces a claim's value, and keeps it for {@link #MEMORY} from now. */
    public void settle(byte[] key, byte[] value) {
        write(connection -> JournalDatabase.update(
                connection,
                "UPDATE requests SET expires = ?, outcome = ? WHERE request = ? AND " + database.unsynced(),
                after(MEMORY),
                value,
                shortened(key)));
    }

    public Optional<byte[]> find(byte[] key) {
        return read(connection -> find(connection, key));
    }

    private static Optional<byte[]> find(Connection connection, byte[] key) throws SQLException {
        try (PreparedStatement statement =
                        connection.prepareStatement("SELECT outcome FROM requests WHERE request = ?");
                ResultSet rows = JournalDatabase.bind(statement, shortened(key)).executeQuery()) {
            return rows.next() ? Optional.of(rows.getBytes(1)) : Optional.empty();
        }
    }

    /** Forgets what has expired, a little at a time so that commits go on. It writes nothing if nothing has. */
    public void forgetExpired() {
        long now = clock.getAsLong();
        while (read(connection ->
                        JournalDatabase.number(connection, "SELECT 1 FROM requests WHERE expires < ? LIMIT 1", now))
                > 0) {
            write(connection -> JournalDatabase.update(
                    connection,
                    "DELETE FROM requests WHERE request IN (SELECT request FROM requests WHERE expires < ? LIMIT ?) AND "
                            + database.unsynced(),
                    now,
                    FORGOTTEN_AT_ONCE));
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
        return await(database.writeUnsynced(work));
    }

    private <T> T await(CompletableFuture<T> written) {
        try {
            return written.join();
        } catch (CompletionException e) {
            throw failure(e);
        }
    }

    private SqlException failure(Exception cause) {
        return Io.failure(cause, "The journal cannot record the request. " + database.advice());
    }
}
