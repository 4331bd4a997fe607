package dev.firn.persistence.journal;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** What differs between the databases that can hold a {@link Journal}. */
interface JournalDatabase extends AutoCloseable {
    /** The version of the journal's tables. */
    int VERSION = 3;

    @FunctionalInterface
    interface Work<T> {
        T on(JournalConnection connection) throws SQLException;
    }

    /** Appends events, all or none, if they directly follow the actor's last one. */
    CompletableFuture<Void> append(String actor, List<JournalEntry> events);

    /** Deletes an actor's events and snapshot atomically. With only a part gone, it could neither recover nor retire. */
    CompletableFuture<Void> erase(String actor);

    /**
     * Runs statements that need not take effect together, in the background. Those that are not durable are visible to
     * all at once, and durable as soon as any later write is.
     */
    CompletableFuture<Void> write(Work<?> work, boolean durable);

    /** Runs statements that are not durable, and waits for them. */
    <T> T writeUnsynced(Work<T> work) throws SQLException;

    /** A condition that is true, for each statement that is not durable. */
    String unsynced();

    /** Runs statements as one durable transaction, however long they take. Nodes leave it to upgrades and copies. */
    <T> T transaction(Work<T> work) throws SQLException;

    /** Runs queries that see every write completed so far. It does not wait for other queries. */
    <T> T read(Work<T> work) throws SQLException;

    /** Runs queries against one consistent snapshot, however long they take. */
    <T> T readAtOneInstant(Work<T> work) throws SQLException;

    long version(JournalConnection connection) throws SQLException;

    /** Keeps others from changing the tables' version until the transaction ends. */
    void lockVersion(JournalConnection connection) throws SQLException;

    /** Makes today's tables, and records their version. */
    void createTables(JournalConnection connection) throws SQLException;

    /** What the database's own check of its structure finds. */
    List<String> faults(JournalConnection connection) throws SQLException;

    boolean isInProcess();

    /** The database server's clock, in microseconds since the epoch. None if the database runs in this process. */
    OptionalLong time() throws SQLException;

    /** What to check when the database fails. */
    String advice();

    @Override
    void close() throws SQLException;

    default SqlException unreadable(Throwable cause, String owner) {
        return JournalDamage.failure(cause, owner, "Cannot read the journal. " + advice());
    }

    static SqlException newer(Object journal, long found) {
        return new SqlException(
                ErrorCode.STORAGE,
                "The journal " + journal + " has format " + found + ", and this Firn reads up to " + VERSION
                        + ". Use the newer Firn that wrote it.");
    }
}
