package dev.firn.persistence.journal;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** What differs between the databases that can hold a {@link Journal}. */
interface JournalDatabase extends AutoCloseable {
    @FunctionalInterface
    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    /** Appends events, all or none, if they directly follow the actor's last one. */
    CompletableFuture<Void> append(String actor, List<JournalEntry> events);

    /** A query for the sequence number of the last event of the actor that is its parameter. */
    String highest();

    /** Deletes an actor's events and snapshot atomically. With only a part gone, it could neither recover nor retire. */
    CompletableFuture<Void> erase(String actor);

    /** Runs statements that need not take effect together, and completes once they are durable. */
    CompletableFuture<Void> write(Work<?> work);

    /** A condition that is true, for each statement of {@link #writeUnsynced}. */
    String unsynced();

    /** Runs statements whose effect is visible to all at once, and durable as soon as any later write is. */
    <T> CompletableFuture<T> writeUnsynced(Work<T> work);

    boolean hasCommits(Connection connection) throws SQLException;

    void upgrade() throws SQLException;

    /** Runs queries that see every write completed so far. */
    <T> T read(Work<T> work) throws SQLException;

    /** Runs queries against one consistent snapshot, however long they take. */
    <T> T readAtOneInstant(Work<T> work) throws SQLException;

    /** Runs inserts of events and snapshots into an empty journal, as one transaction. */
    <T> T fill(Work<T> work) throws SQLException;

    /** The database server's clock, in microseconds since the epoch. None if the database runs in this process. */
    OptionalLong time() throws SQLException;

    /** What to check when the database fails. */
    String advice();

    @Override
    void close() throws SQLException;

    static int update(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, arguments).executeUpdate();
        }
    }

    /** The one number that a query gives; 0 if it gives no row. */
    static long number(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bind(statement, arguments).executeQuery()) {
            return rows.next() ? rows.getLong(1) : 0;
        }
    }

    static PreparedStatement bind(PreparedStatement statement, Object... arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
        return statement;
    }

    static SqlException newer(Object journal, long found, int known) {
        return new SqlException(
                ErrorCode.STORAGE,
                "The journal " + journal + " has format " + found + ", and this Firn reads up to " + known
                        + ". Use the newer Firn that wrote it.");
    }
}
