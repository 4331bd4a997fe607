package dev.firn.persistence.journal;

import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** A journal in a SQLite file, which the nodes of one machine can share. */
final class Sqlite implements JournalDatabase {
    private static final String HIGHEST = "SELECT coalesce(max(sequence), 0) FROM events WHERE actor = ?";

    private final Path file;
    private final GroupCommit writer;
    private final Connection reader;

    private Sqlite(Path file, Connection writing, Connection reading) {
        this.file = file;
        this.writer = new GroupCommit(writing);
        this.reader = reading;
    }

    static Sqlite open(Path folder) {
        Path file = folder.toAbsolutePath().resolve("journal.db");
        try {
            FolderStore.createSynced(folder);
            Connection writing = SqliteSchema.connect(file);
            try {
                SqliteSchema.prepare(writing, file);
                return new Sqlite(file, writing, SqliteSchema.connect(file));
            } catch (SQLException | RuntimeException e) {
                writing.close();
                throw e;
            }
        } catch (SQLException | IOException e) {
            throw Io.failure(
                    e,
                    "Cannot open the journal " + file + ". Check that it is a Firn journal, that its folder can be"
                            + " written, and that its disk is not full.");
        }
    }

    @Override
    public CompletableFuture<Void> append(String actor, List<JournalEntry> events) {
        return writer.submit(connection -> {
            if (events.get(0).sequence() != JournalDatabase.number(connection, HIGHEST, actor) + 1) {
                throw new TakenOver(actor);
            }
            for (JournalEntry event : events) {
                JournalDatabase.update(
                        connection,
                        "INSERT INTO events VALUES (?, ?, ?, ?)",
                        actor,
                        event.sequence(),
                        event.format(),
                        event.payload());
                StoredCommit commit = event.commit();
                if (commit != null) {
                    JournalDatabase.update(
                            connection,
                            "INSERT OR REPLACE INTO commits VALUES (?, ?, '', ?)",
                            commit.table(),
                            commit.sequence(),
                            commit.payload());
                }
            }
        });
    }

    @Override
    public String highest() {
        return HIGHEST;
    }

    @Override
    public CompletableFuture<Void> erase(String actor) {
        return writer.submit(connection -> {
            JournalDatabase.update(connection, "DELETE FROM events WHERE actor = ?", actor);
            JournalDatabase.update(connection, "DELETE FROM snapshots WHERE actor = ?", actor);
        });
    }

    @Override
    public CompletableFuture<Void> write(Work<?> work) {
        return writer.submit(work::on);
    }

    @Override
    public <T> CompletableFuture<T> writeUnsynced(Work<T> work) {
        AtomicReference<T> result = new AtomicReference<>();
        return writer.submit(connection -> result.set(work.on(connection)), false)
                .thenApply(written -> result.get());
    }

    @Override
    public String unsynced() {
        return "TRUE";
    }

    @Override
    public void upgrade() throws SQLException {
        try (Connection connection = SqliteSchema.connect(file)) {
            SqliteSchema.upgrade(connection);
        }
    }

    @Override
    public synchronized <T> T read(Work<T> work) throws SQLException {
        return work.on(reader);
    }

    @Override
    public <T> T readAtOneInstant(Work<T> work) throws SQLException {
        return inTransaction(work);
    }

    @Override
    public <T> T fill(Work<T> work) throws SQLException {
        return inTransaction(work);
    }

    private <T> T inTransaction(Work<T> work) throws SQLException {
        try (Connection connection = SqliteSchema.connect(file)) {
            connection.setAutoCommit(false);
            T result = work.on(connection);
            connection.commit();
            return result;
        }
    }

    @Override
    public OptionalLong time() {
        return OptionalLong.empty();
    }

    @Override
    public boolean hasCommits(Connection connection) throws SQLException {
        return JournalDatabase.number(connection, "PRAGMA user_version") >= 3;
    }

    @Override
    public String advice() {
        return "Check the data folder's disk.";
    }

    @Override
    public void close() throws SQLException {
        try (reader) {
            writer.close();
        }
    }
}
