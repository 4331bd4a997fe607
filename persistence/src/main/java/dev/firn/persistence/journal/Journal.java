package dev.firn.persistence.journal;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Every actor's events and latest snapshot, in a SQLite file that the nodes of one machine can share. A write completes
 * once it is synced. Reads block.
 */
public final class Journal implements AutoCloseable {
    private static final String HIGHEST = "SELECT coalesce(max(sequence), 0) FROM events WHERE actor = ?";
    private static final String ENTRIES = "SELECT sequence, format, payload FROM ";

    private final GroupCommit writer;
    private final Connection reader;

    private Journal(Connection writing, Connection reading) {
        this.writer = new GroupCommit(writing);
        this.reader = reading;
    }

    /** Opens the journal in the folder, making both if need be. */
    public static Journal open(Path folder) {
        Path file = folder.toAbsolutePath().resolve("journal.db");
        try {
            Attachments.createSynced(folder);
            Connection writing = JournalSchema.connect(file);
            try {
                JournalSchema.prepare(writing, file);
                return new Journal(writing, JournalSchema.connect(file));
            } catch (SQLException | RuntimeException e) {
                writing.close();
                throw e;
            }
        } catch (SQLException | IOException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.STORAGE,
                    "Cannot open the journal " + file + ". Check that it is a Firn journal, and that its folder can be"
                            + " written.");
        }
    }

    /**
     * Appends events, all or none. It fails unless they directly follow the actor's last one, which fences a writer
     * that another has replaced, however much has been trimmed since.
     */
    public CompletableFuture<Void> append(String actor, List<JournalEntry> events) {
        return writer.submit(connection -> {
            long highest = highest(connection, actor);
            if (events.get(0).sequence() != highest + 1) {
                throw new SQLException("Another writer has taken over " + actor + ", which is at event " + highest);
            }
            for (JournalEntry event : events) {
                update(
                        connection,
                        "INSERT INTO events VALUES (?, ?, ?, ?)",
                        actor,
                        event.sequence(),
                        event.format(),
                        event.payload());
            }
        });
    }

    /** Replaces the actor's snapshot, unless that is newer or the actor has been erased. */
    public CompletableFuture<Void> saveSnapshot(String actor, JournalEntry snapshot) {
        return writer.submit(connection -> {
            if (snapshot.sequence() <= highest(connection, actor)) {
                update(connection, """
                        INSERT INTO snapshots VALUES (?, ?, ?, ?) ON CONFLICT (actor) DO UPDATE
                        SET sequence = excluded.sequence, format = excluded.format, payload = excluded.payload
                        WHERE excluded.sequence > snapshots.sequence""", actor, snapshot.sequence(), snapshot.format(), snapshot.payload());
            }
        });
    }

    /** Deletes the events that lie more than so many before the actor's snapshot. The last event always stays. */
    public CompletableFuture<Void> trim(String actor, int spare) {
        return writer.submit(connection -> update(
                connection,
                "DELETE FROM events WHERE actor = ? AND sequence < (SELECT sequence - ? FROM snapshots WHERE actor = ?)",
                actor,
                spare,
                actor));
    }

    /** Forgets an actor whose object is gone. */
    public CompletableFuture<Void> erase(String actor) {
        return writer.submit(connection -> {
            update(connection, "DELETE FROM events WHERE actor = ?", actor);
            update(connection, "DELETE FROM snapshots WHERE actor = ?", actor);
        });
    }

    /** The sequence number of the actor's last event; 0 if it has none. */
    public synchronized long highest(String actor) {
        try {
            return highest(reader, actor);
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    /** The events in a range, ends included, oldest first. */
    public List<JournalEntry> events(String actor, long from, long to) {
        return query(
                ENTRIES + "events WHERE actor = ? AND sequence BETWEEN ? AND ? ORDER BY sequence", actor, from, to);
    }

    /** Up to so many events before the given one, newest first. */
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

    private synchronized List<JournalEntry> query(String sql, Object... arguments) {
        try (PreparedStatement statement = reader.prepareStatement(sql);
                ResultSet rows = bind(statement, arguments).executeQuery()) {
            List<JournalEntry> entries = new ArrayList<>();
            while (rows.next()) {
                entries.add(new JournalEntry(rows.getLong(1), rows.getString(2), rows.getBytes(3)));
            }
            return entries;
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    private static long highest(Connection connection, String actor) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(HIGHEST);
                ResultSet rows = bind(statement, actor).executeQuery()) {
            return rows.next() ? rows.getLong(1) : 0;
        }
    }

    private static void update(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments).executeUpdate();
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
        return statement;
    }

    private static SqlException unreadable(SQLException cause) {
        return SqlException.causedBy(
                cause, ErrorCode.STORAGE, "Cannot read the journal. Check the data folder's disk.");
    }

    /** Finishes the writes that are waiting, and closes. */
    @Override
    public void close() {
        try (reader) {
            writer.close();
        } catch (SQLException e) {
            throw SqlException.causedBy(
                    e, ErrorCode.STORAGE, "Cannot close the journal. Check the data folder's disk.");
        }
    }
}
