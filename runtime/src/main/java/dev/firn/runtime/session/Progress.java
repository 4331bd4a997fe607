package dev.firn.runtime.session;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.transaction.Transaction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a running operation is getting on. Other threads may watch and cancel it. */
public final class Progress {
    /** A loop could make any number. */
    private static final int MAX_NOTICES = 100;

    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private final StatementMetrics metrics;
    private final int depth;
    private volatile @Nullable Progress inner;
    private volatile String activity = "Running";
    private @Nullable Statement statement;
    private long stamp;

    Progress(long startedAt, int depth, StatementMetrics metrics) {
        this.stamp = startedAt;
        this.depth = depth;
        this.metrics = metrics;
    }

    /** Runs a nested operation's work, passing a cancel down to it, and its notices and commit stamp up. */
    <T> T around(Progress nested, Supplier<T> work) {
        inner = nested;
        try {
            cancellation.check();
            return work.get();
        } finally {
            inner = null;
            nested.notices.stream()
                    .limit(Math.max(0, MAX_NOTICES - notices.size()))
                    .forEach(notices::add);
            stamp = Math.max(stamp, nested.stamp);
        }
    }

    /**
     * Cancels the operation if the work takes longer, and then reports a timeout.
     *
     * @param seconds 0 for no limit
     * @param advice a sentence that says which limit to raise
     */
    public <T> T within(long seconds, String advice, Supplier<T> work) {
        if (seconds == 0) {
            return work.get();
        }
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, seconds, TimeUnit.SECONDS);
        var unused = late.thenAccept(passed -> {
            if (passed) {
                cancel();
            }
        });
        try {
            return work.get();
        } catch (SqlException e) {
            throw e.code() == ErrorCode.CANCELLED && late.isDone()
                    ? new SqlException(
                            ErrorCode.TIMEOUT, "The statement was cancelled after " + seconds + " s. " + advice)
                    : e;
        } finally {
            // Cancelling it would build an exception for every statement.
            late.complete(false);
        }
    }

    public void cancel() {
        cancellation.cancel();
        cancelled.complete(true);
        Optional.ofNullable(inner).ifPresent(Progress::cancel);
    }

    /** For executor work. */
    public Cancellation cancellation() {
        return cancellation;
    }

    /** For waits on actors. */
    public CompletionStage<?> cancelled() {
        return cancelled;
    }

    /** Tells the user something that is no failure. */
    public void notice(String notice) {
        notices.add(notice);
    }

    public List<String> notices() {
        return List.copyOf(notices);
    }

    /** Says what the operation is doing now, in a few words for a progress line. */
    public void activity(String words) {
        activity = words;
    }

    public String activity() {
        Progress running = inner;
        return running == null ? activity : running.activity();
    }

    public void parsed(Statement tree) {
        statement = Objects.requireNonNullElse(statement, tree);
    }

    /** The first statement that was parsed, if any has been. */
    public Optional<Statement> statement() {
        return Optional.ofNullable(statement);
    }

    /** Commits a transaction on the operation's behalf, and takes over its stamp and notices. */
    public void commit(Transaction transaction) {
        transaction.commit().ifPresent(this::committedAt);
        transaction.notices().forEach(this::notice);
    }

    public void committedAt(long commitStamp) {
        stamp = commitStamp;
    }

    /** The timestamp of the operation's commit, or else of its start. */
    public long stamp() {
        return stamp;
    }

    /** How many operations this one runs within. */
    public int depth() {
        return depth;
    }

    public StatementMetrics metrics() {
        return metrics;
    }
}
