package dev.firn.runtime.frontend.server.session;

import dev.firn.actors.messaging.Problems;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request to run SQL, from its arrival until the session forgets it. {@link HeldResults} keeps its result. */
public final class SqlRequest {
    /** As the protocol spells it. */
    public enum Status {
        QUEUED,
        RUNNING,
        SUCCESS,
        FAILED_WITH_ERROR
    }

    /** What went wrong, and whether the session's transaction outlived it. */
    public record Failure(Problem problem, boolean inTransaction) {}

    private final String id = UUID.randomUUID().toString();
    private final String requestId;
    private final boolean async;
    private final boolean tooOld;
    private final CompletableFuture<Optional<Failure>> outcome = new CompletableFuture<>();
    private final List<String> resultIds = new CopyOnWriteArrayList<>(List.of(id));
    private volatile @Nullable Progress running;
    private volatile boolean started;
    private volatile boolean cancelled;

    SqlRequest(String requestId, boolean async, boolean tooOld) {
        this.tooOld = tooOld;
        this.requestId = requestId;
        this.async = async;
    }

    public String id() {
        return id;
    }

    String requestId() {
        return requestId;
    }

    /** Whether the client asked not to wait for it. */
    public boolean async() {
        return async;
    }

    /** Whether the client first sent it so long ago that the request log may have forgotten an earlier run. */
    boolean tooOld() {
        return tooOld;
    }

    public Status status() {
        if (!outcome.isDone()) {
            return started ? Status.RUNNING : Status.QUEUED;
        }
        return failure().isPresent() ? Status.FAILED_WITH_ERROR : Status.SUCCESS;
    }

    public Optional<Failure> failure() {
        return outcome.getNow(Optional.empty());
    }

    /** Completes when the request ends or the time is up, and says whether it has ended. */
    public CompletionStage<Boolean> await(Duration timeout) {
        return outcome.thenApply(ended -> true).completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    boolean ended() {
        return outcome.isDone();
    }

    void start() {
        started = true;
    }

    /** Its own id, and one for each statement if it has several. */
    List<String> resultIds() {
        return resultIds;
    }

    String addPart() {
        String part = UUID.randomUUID().toString();
        resultIds.add(part);
        return part;
    }

    void watch(Progress statement) {
        running = statement;
        if (cancelled) {
            statement.cancel();
        }
    }

    /** The latest statement that it has parsed. */
    @Nullable
    Statement statement() {
        Progress progress = running;
        return progress == null ? null : progress.statement().orElse(null);
    }

    /** In a few words, for a progress line. */
    public String activity() {
        Progress progress = running;
        return progress == null ? "Queued" : progress.activity();
    }

    void cancel() {
        cancelled = true;
        Optional.ofNullable(running).ifPresent(Progress::cancel);
    }

    void checkCancelled() {
        if (cancelled) {
            throw new SqlException(Problems.CANCELLED);
        }
    }

    void end(Optional<Failure> failure) {
        running = null;
        outcome.complete(failure);
    }
}
