package dev.firn.persistence.journal;

import dev.firn.persistence.thread.Threads;
import java.sql.SQLException;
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

    private static final class Write<T> {
        final JournalDatabase.Work<T> work;
        final boolean durable;
        final CompletableFuture<T> committed = new CompletableFuture<>();

        Write(JournalDatabase.Work<T> work, boolean durable) {
            this.work = work;
            this.durable = durable;
        }

        /** Runs the statements, and returns what gives their result once they are committed. */
        Runnable apply(JournalConnection connection) throws SQLException {
            T result = work.on(connection);
            return () -> committed.complete(result);
        }
    }

    private final JournalConnection connection;
    private final HighWaterMark mark;
    private final BlockingQueue<Write<?>> queue = new LinkedBlockingQueue<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("firn-journal-writer"));

    private boolean syncs = true;
    private boolean counts;

    GroupCommit(JournalConnection connection, HighWaterMark mark) {
        this.connection = connection;
        this.mark = mark;
    }

    /**
     * A group in which no write must be durable is not synced. The log is one file, so the next sync covers it. The work
     * may be rolled back and run again.
     */
    <T> CompletableFuture<T> submit(JournalDatabase.Work<T> work, boolean durable) {
        Write<T> write = new Write<>(work, durable);
        queue.add(write);
        try {
            thread.execute(this::writeWaiting);
        } catch (RejectedExecutionException closed) {
            write.committed.completeExceptionally(closed);
        }
        return write.committed;
    }

    private void writeWaiting() {
        List<Write<?>> group = new ArrayList<>();
        queue.drainTo(group, MAX_GROUP);
        while (!group.isEmpty()) {
            commit(group);
            group.removeIf(write -> write.committed.isDone());
        }
    }

    /** Ends all the writes, or only the first that fails. That is rare, and cheaper than a savepoint for each. */
    private void commit(List<Write<?>> group) {
        List<Write<?>> atFault = group;
        try {
            boolean durable = group.stream().anyMatch(write -> write.durable);
            syncing(durable);
            connection.update("BEGIN IMMEDIATE");
            List<Runnable> results = new ArrayList<>();
            for (Write<?> write : group) {
                atFault = List.of(write);
                results.add(write.apply(connection));
            }
            atFault = group;
            long number = durable ? count() : 0;
            connection.update("COMMIT");
            if (number > 0) {
                mark.write(number);
            }
            results.forEach(Runnable::run);
        } catch (SQLException | RuntimeException | OutOfMemoryError e) {
            rollBack();
            atFault.forEach(write -> write.committed.completeExceptionally(e));
        }
    }

    /** The number of this synced commit; 0 in a journal that is still to be upgraded. */
    private long count() throws SQLException {
        if (!counts && SqliteSchema.version(connection) < JournalDatabase.VERSION) {
            return 0;
        }
        counts = true;
        return connection.number("UPDATE progress SET syncs = syncs + 1 RETURNING syncs");
    }

    private void syncing(boolean wanted) throws SQLException {
        if (wanted != syncs) {
            connection.execute("PRAGMA synchronous = " + (wanted ? "FULL" : "NORMAL"));
            syncs = wanted;
        }
    }

    private void rollBack() {
        counts = false;
        try {
            connection.execute("ROLLBACK");
        } catch (SQLException e) {
            LOG.debug("SQLite had already ended the failed transaction", e);
        }
    }

    @Override
    public void close() throws SQLException {
        thread.shutdown();
        Threads.awaitEnd(thread);
        try (mark) {
            connection.close();
        }
    }
}
