package dev.firn.runtime.embedded;

import dev.firn.actors.api.Appended;
import dev.firn.actors.api.IdempotencyKey;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.dml.Batches;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A queue of batches for one table. One commit is under way at a time, and takes all that arrived during the last. */
public final class AppendQueue {
    private static final long MAX_WAITING_BYTES = 64 << 20;
    private static final long MAX_COMMIT_BYTES = MAX_WAITING_BYTES / 2;

    /** What a batch costs the queue and a commit beside its rows, so that tiny ones are bounded too. */
    private static final long BATCH_BYTES = 4096;

    private final Background background;
    private final Appending appending;
    private final Deque<Appending.Batch> queue = new ArrayDeque<>();
    private long added;
    private long finished;
    private long waitingBytes;
    private boolean committing;
    private boolean closed;
    private @Nullable SqlException unreported;

    public AppendQueue(Background background, Session session, Name table) {
        this.background = background;
        appending = new Appending(background, session, table);
    }

    /** Copies the batch, and then waits for room in the queue. */
    public CompletableFuture<Appended> append(VectorSchemaRoot rows, @Nullable IdempotencyKey key) {
        return add(() -> Spool.copyOf(rows), true, key, true);
    }

    /** Without waiting, a full queue fails the batch. */
    public CompletableFuture<Appended> append(
            List<? extends List<? extends @Nullable Object>> rows, @Nullable IdempotencyKey key, boolean wait) {
        return add(() -> Batches.spool(ParameterValues.batch(rows, "column"), "column"), false, key, wait);
    }

    private CompletableFuture<Appended> add(
            Supplier<Spool> copying, boolean byName, @Nullable IdempotencyKey key, boolean wait) {
        try {
            Spool rows = copying.get();
            synchronized (this) {
                awaitRoom(wait);
                Appending.Batch batch = new Appending.Batch(rows, byName, key, background.promise());
                queue.add(batch);
                added++;
                waitingBytes += weight(batch);
                if (!committing) {
                    committing = true;
                    startCommit();
                }
                return batch.outcome().copy();
            }
        } catch (RuntimeException e) {
            appending.failed(key);
            return CompletableFuture.<Appended>failedFuture(report(e)).copy();
        }
    }

    private void awaitRoom(boolean wait) {
        while (!closed && waitingBytes >= MAX_WAITING_BYTES) {
            if (!wait) {
                throw new SqlException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "Batches of " + (MAX_WAITING_BYTES >> 20)
                                + " MB are waiting for this table. Wait for their replies.");
            }
            pause();
        }
        if (closed) {
            throw new SqlException(ErrorCode.CLOSED, "The appender is closed.");
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private void pause() {
        try {
            wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SqlException.causedBy(e, ErrorCode.CANCELLED, "The wait for the appender was interrupted.");
        }
    }

    private static long weight(Appending.Batch batch) {
        return batch.rows().bytes() + BATCH_BYTES;
    }

    /** Each commit goes to the back of the pool's queue, so that a busy appender starves no other. */
    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome goes to the batches.
    private void startCommit() {
        List<Appending.Batch> group = new ArrayList<>();
        background
                .start(() -> {
                    take(group);
                    return appending.commit(group);
                })
                .whenComplete((outcomes, failure) -> {
                    if (outcomes == null) {
                        takeAll(group);
                    }
                    finish(
                            group,
                            outcomes != null
                                    ? outcomes
                                    : Collections.nCopies(group.size(), new Appending.Outcome(null, failure)));
                });
    }

    private synchronized void take(List<Appending.Batch> group) {
        long bytes = 0;
        while (!queue.isEmpty()
                && bytes < MAX_COMMIT_BYTES
                && (group.isEmpty() || queue.peek().isLike(group.get(0)))) {
            bytes += weight(queue.peek());
            group.add(queue.remove());
        }
    }

    private synchronized void takeAll(List<Appending.Batch> group) {
        group.addAll(queue);
        queue.clear();
    }

    /** Room is made first, since a callback of an outcome may append. */
    private void finish(List<Appending.Batch> group, List<Appending.Outcome> outcomes) {
        synchronized (this) {
            waitingBytes -= group.stream().mapToLong(AppendQueue::weight).sum();
            notifyAll();
        }
        for (int i = 0; i < group.size(); i++) {
            Appending.Outcome outcome = outcomes.get(i);
            if (outcome.failure() == null) {
                group.get(i).outcome().complete(outcome.appended());
            } else {
                group.get(i).outcome().completeExceptionally(report(outcome.failure()));
            }
        }
        synchronized (this) {
            finished += group.size();
            committing = !queue.isEmpty();
            if (committing) {
                startCommit();
            }
            notifyAll();
        }
    }

    private synchronized SqlException report(Throwable cause) {
        SqlException failure = SqlExceptions.of(cause);
        if (unreported == null) {
            unreported = failure;
        }
        return failure;
    }

    /** Waits for the batches added so far, and throws the first failure since the last time. */
    public synchronized void flush() {
        long last = added;
        while (finished < last) {
            pause();
        }
        SqlException failure = unreported;
        unreported = null;
        if (failure != null) {
            throw failure;
        }
    }

    public synchronized void close() {
        closed = true;
        notifyAll();
        flush();
    }

    public synchronized boolean isIdle() {
        return !committing && !appending.isOwedBatches();
    }

    /** Checks that the table can be appended to. */
    void check() {
        appending.check();
    }

    public OptionalLong lastSequence(String producer) {
        return appending.lastSequence(producer);
    }
}
