package dev.firn.persistence.journal;

import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A journal in a SQLite file, which the nodes of one machine can share. */
final class Sqlite implements JournalDatabase {
    private static final int IDLE_READERS = 8;

    private final Path file;
    private final GroupCommit writer;
    private final Deque<JournalConnection> idle = new ArrayDeque<>();
    private boolean closed;

    private Sqlite(Path file, GroupCommit writer) {
        this.file = file;
        this.writer = writer;
    }

    static Sqlite open(Path folder) {
        Path file = folder.toAbsolutePath().resolve("journal.db");
        try {
            FolderStore.createSynced(folder);
            HighWaterMark mark = new HighWaterMark(file);
            return new Sqlite(file, new GroupCommit(SqliteSchema.open(file, mark), mark));
        } catch (SQLException | IOException e) {
            throw JournalDamage.failure(
                    e,
                    file.toString(),
                    "Cannot open the journal " + file + ". Check that it is a Firn journal, that its folder can be"
                            + " written, and that its disk is not full.");
        }
    }

    @Override
    public CompletableFuture<Void> append(String actor, List<JournalEntry> events) {
        return write(
                connection -> {
                    long last = Lists.last(events).sequence();
                    if (!JournalRows.moveHead(connection, actor, events.get(0).sequence() - 1, last)) {
                        throw new TakenOver(actor);
                    }
                    JournalRows.insertEvents(connection, actor, events);
                    return last;
                },
                true);
    }

    @Override
    public CompletableFuture<Void> erase(String actor) {
        return write(connection -> JournalRows.erase(connection, actor), true);
    }

    @Override
    public CompletableFuture<Void> write(Work<?> work, boolean durable) {
        return writer.submit(work, durable).thenAccept(result -> {});
    }

    @Override
    public <T> T writeUnsynced(Work<T> work) throws SQLException {
        return await(writer.submit(work, false));
    }

    @Override
    public String unsynced() {
        return "TRUE";
    }

    @Override
    public <T> T transaction(Work<T> work) throws SQLException {
        return await(writer.submit(work, true));
    }

    private static <T> T await(CompletableFuture<T> written) throws SQLException {
        try {
            return written.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SqlException refusal) {
                throw refusal;
            }
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        }
    }

    @Override
    public <T> T read(Work<T> work) throws SQLException {
        JournalConnection reader = takeIdle();
        if (reader == null) {
            reader = SqliteSchema.connect(file);
        }
        try {
            return work.on(reader);
        } finally {
            if (!keepIdle(reader)) {
                reader.close();
            }
        }
    }

    private synchronized @Nullable JournalConnection takeIdle() throws SQLException {
        if (closed) {
            throw new SQLException("The journal is closed");
        }
        return idle.pollFirst();
    }

    private synchronized boolean keepIdle(JournalConnection reader) {
        return !closed && idle.size() < IDLE_READERS && idle.offerFirst(reader);
    }

    @Override
    public <T> T readAtOneInstant(Work<T> work) throws SQLException {
        try (JournalConnection connection = SqliteSchema.connect(file)) {
            connection.execute("BEGIN");
            return work.on(connection);
        }
    }

    @Override
    public long version(JournalConnection connection) throws SQLException {
        return SqliteSchema.version(connection);
    }

    /** A transaction already has the whole file to itself. */
    @Override
    public void lockVersion(JournalConnection connection) {}

    @Override
    public void createTables(JournalConnection connection) throws SQLException {
        SqliteSchema.create(connection);
    }

    @Override
    public List<String> faults(JournalConnection connection) throws SQLException {
        return Lists.filter(
                connection.query(
                        "SELECT * FROM pragma_integrity_check",
                        row -> row.getString(1).replace('\n', ' ')),
                line -> !line.equals("ok"));
    }

    @Override
    public boolean isInProcess() {
        return true;
    }

    @Override
    public OptionalLong time() {
        return OptionalLong.empty();
    }

    @Override
    public String advice() {
        return "Check the data folder's disk.";
    }

    @Override
    public void close() throws SQLException {
        try (writer) {
            closeIdle();
        }
    }

    private synchronized void closeIdle() throws SQLException {
        closed = true;
        while (!idle.isEmpty()) {
            idle.remove().close();
        }
    }
}
