package dev.firn.persistence.journal;

import dev.firn.persistence.store.Io;
import dev.firn.planner.error.SqlException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every actor's events and latest snapshot, in SQLite or PostgreSQL. A write completes once it is synced. Reads block. */
public final class Journal implements AutoCloseable {
    private static final String ENTRIES = "SELECT sequence, format, payload FROM ";
    private static final int COPIED_AT_ONCE = 500;

    private final JournalDatabase database;

    private Journal(JournalDatabase database) {
        this.database = database;
    }

    /** Opens the SQLite journal in the folder, making both if need be. */
    public static Journal open(Path folder) {
        return new Journal(Sqlite.open(folder));
    }

    /** Opens the journal in a PostgreSQL database, making its tables if need be. */
    public static Journal connect(String url, @Nullable String user, @Nullable String password) {
        return new Journal(Postgres.open(url, user, password));
    }

    /**
     * Appends events, all or none. It fails with {@link TakenOver} unless they directly follow the actor's last one,
     * which fences a writer that another has replaced, however much has been trimmed since. After any other failure
     * the events may or may not be there.
     */
    public CompletableFuture<Void> append(String actor, List<JournalEntry> events) {
        return database.append(actor, events);
    }

    /** Replaces the actor's snapshot, unless that is newer or the actor has been erased. */
    public CompletableFuture<Void> saveSnapshot(String actor, JournalEntry snapshot) {
        return database.write(connection -> JournalDatabase.update(
                connection,
                "INSERT INTO snapshots SELECT ?, ?, ?, ? WHERE ? <= (" + database.highest() + ")" + """
                 ON CONFLICT (actor) DO UPDATE
                SET sequence = excluded.sequence, format = excluded.format, payload = excluded.payload
                WHERE excluded.sequence > snapshots.sequence""",
                actor,
                snapshot.sequence(),
                snapshot.format(),
                snapshot.payload(),
                snapshot.sequence(),
                actor));
    }

    /** Deletes the events that precede the actor's snapshot by more than the given number. The last event always stays. */
    public CompletableFuture<Void> trim(String actor, int spare) {
        return database.write(connection -> JournalDatabase.update(
                connection,
                "DELETE FROM events WHERE actor = ? AND sequence < (SELECT sequence - ? FROM snapshots WHERE actor = ?)",
                actor,
                spare,
                actor));
    }

    /** Forgets an actor whose object is gone. */
    public CompletableFuture<Void> erase(String actor) {
        return database.erase(actor);
    }

    /** The sequence number of the actor's last event; 0 if it has none. */
    public long highest(String actor) {
        return read(connection -> JournalDatabase.number(connection, database.highest(), actor));
    }

    /** The events in a range, ends included, oldest first. */
    public List<JournalEntry> events(String actor, long from, long to) {
        return query(
                ENTRIES + "events WHERE actor = ? AND sequence BETWEEN ? AND ? ORDER BY sequence", actor, from, to);
    }

    /** A limited number of events before the given one, newest first. */
    public List<JournalEntry> eventsBefore(String actor, long sequence, int limit) {
        return query(
                ENTRIES + "events WHERE actor = ? AND sequence < ? ORDER BY sequence DESC LIMIT ?",
                actor,
                sequence,
                limit);
    }

    public Optional<JournalEntry> snapshot(String actor) {
        return query(ENTRIES + "snapshots WHERE actor = ?", actor).stream().findFirst();
    }

    /** The table's commits after one sequence number and up to another, in order. Trimmed ones are absent. */
    public List<StoredCommit> commits(String table, long after, long upTo) {
        return read(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(
                            "SELECT sequence, payload FROM commits WHERE owner = ? AND sequence > ? AND sequence <= ?"
                                    + " ORDER BY sequence");
                    ResultSet rows =
                            JournalDatabase.bind(statement, table, after, upTo).executeQuery()) {
                List<StoredCommit> commits = new ArrayList<>();
                while (rows.next()) {
                    commits.add(new StoredCommit(table, rows.getLong(1), rows.getBytes(2)));
                }
                return commits;
            }
        });
    }

    /** Deletes the table's commits up to the sequence number. That is durable once any later write is. */
    public CompletableFuture<Void> trimCommits(String table, long upTo) {
        return database.writeUnsynced(connection -> JournalDatabase.update(
                        connection,
                        "DELETE FROM commits WHERE owner = ? AND sequence <= ? AND " + database.unsynced(),
                        table,
                        upTo))
                .thenAccept(deleted -> {});
    }

    /** The clock of the journal's server, in microseconds since the epoch. None for SQLite, which has no server. */
    public OptionalLong time() {
        try {
            return database.time();
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    /** The clock gives microseconds since the epoch. */
    public RequestLog requests(LongSupplier clock) {
        return new RequestLog(database, clock);
    }

    /** Brings an older journal to today's format. Only a node does, so that a backup is read as it is. */
    public void upgrade() {
        try {
            database.upgrade();
        } catch (SQLException e) {
            throw Io.failure(e, "Cannot upgrade the journal. " + database.advice());
        }
    }

    public boolean isEmpty() {
        return read(connection -> JournalDatabase.number(connection, "SELECT 1 FROM events LIMIT 1")) == 0;
    }

    /** Copies a consistent snapshot of the wanted actors into an empty journal, all or nothing. Returns the event count. */
    public long copyTo(Journal empty, Predicate<String> wanted) {
        try {
            return database.readAtOneInstant(from -> empty.database.fill(to -> {
                copy(from, to, "snapshots", wanted);
                if (database.hasCommits(from)) {
                    copy(from, to, "commits", table -> true);
                }
                return copy(from, to, "events", wanted);
            }));
        } catch (SQLException e) {
            throw Io.failure(e, "Cannot copy the journal: " + e.getMessage());
        }
    }

    private static long copy(Connection from, Connection to, String table, Predicate<String> wanted)
            throws SQLException {
        try (PreparedStatement select = from.prepareStatement("SELECT * FROM " + table);
                PreparedStatement insert = to.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?, ?)")) {
            select.setFetchSize(COPIED_AT_ONCE);
            long copied = 0;
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    if (wanted.test(rows.getString(1))) {
                        JournalDatabase.bind(
                                        insert, rows.getString(1), rows.getLong(2), rows.getString(3), rows.getBytes(4))
                                .addBatch();
                        if (++copied % COPIED_AT_ONCE == 0) {
                            insert.executeBatch();
                        }
                    }
                }
            }
            insert.executeBatch();
            return copied;
        }
    }

    private List<JournalEntry> query(String sql, Object... arguments) {
        return read(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql);
                    ResultSet rows = JournalDatabase.bind(statement, arguments).executeQuery()) {
                List<JournalEntry> entries = new ArrayList<>();
                while (rows.next()) {
                    entries.add(new JournalEntry(rows.getLong(1), rows.getString(2), rows.getBytes(3)));
                }
                return entries;
            }
        });
    }

    private <T> T read(JournalDatabase.Work<T> work) {
        try {
            return database.read(work);
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    private SqlException unreadable(SQLException cause) {
        return Io.failure(cause, "Cannot read the journal. " + database.advice());
    }

    /** Finishes the writes that are waiting, and closes. */
    @Override
    public void close() {
        try {
            database.close();
        } catch (SQLException e) {
            throw Io.failure(e, "Cannot close the journal. " + database.advice());
        }
    }
}
