package dev.firn.persistence.journal;

import dev.firn.persistence.thread.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that writes. Writes that wait together share a sync, and one that fails does not fail the rest. */
final class GroupCommit implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);
    private static final int MAX_GROUP = 256;

    @FunctionalInterface
    interface Change {
        void apply(Connection connection) throws SQLException;
    }

    private record Write(Change change, boolean durable, CompletableFuture<Void> synced) {}

    private final Connection connection;
    private final BlockingQueue<Write> queue = new LinkedBlockingQueue<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("firn-journal-writer"));

    private boolean syncs = true;

    GroupCommit(Connection connection) {
        this.connection = connection;
    }

    CompletableFuture<Void> submit(Change change) {
        return submit(change, true);
    }

    /** A group in which no write must be durable is not synced. The log is one file, so the next sync covers it. */
    CompletableFuture<Void> submit(Change change, boolean durable) {
        Write write = new Write(change, durable, new CompletableFuture<>());
        queue.add(write);
        try {
            thread.execute(this::writeWaiting);
        } catch (RejectedExecutionException closed) {
            write.synced().completeExceptionally(closed);
        }
        return write.synced();
    }

    private void writeWaiting() {
        List<Write> group = new ArrayList<>();
        queue.drainTo(group, MAX_GROUP);
        if (group.isEmpty()) {
            return;
        }
        try {
            syncing(group.stream().anyMatch(Write::durable));
            execute("BEGIN IMMEDIATE");
            for (Write write : group) {
                applyAlone(write);
            }
            execute("COMMIT");
            group.forEach(write -> write.synced().complete(null));
        } catch (SQLException | RuntimeException e) {
            rollBack();
            group.forEach(write -> write.synced().completeExceptionally(e));
        }
    }

    private void syncing(boolean wanted) throws SQLException {
        if (wanted != syncs) {
            execute("PRAGMA synchronous = " + (wanted ? "FULL" : "NORMAL"));
            syncs = wanted;
        }
    }

    private void applyAlone(Write write) throws SQLException {
        execute("SAVEPOINT one");
        try {
            write.change().apply(connection);
        } catch (SQLException | RuntimeException e) {
            execute("ROLLBACK TO one");
            write.synced().completeExceptionally(e);
        }
        execute("RELEASE one");
    }

    private void rollBack() {
        try {
            execute("ROLLBACK");
        } catch (SQLException e) {
            LOG.debug("SQLite had already ended the failed transaction", e);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        thread.shutdown();
        Threads.awaitEnd(thread);
        connection.close();
    }
}
