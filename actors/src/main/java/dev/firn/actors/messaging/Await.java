package dev.firn.actors.messaging;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Blocks a client's or a worker's thread for an answer. Never for an actor. */
public final class Await {
    private Await() {}

    /** The answer. An interrupt does not end the wait, since a write's outcome would then be unknown. */
    public static <T> T answer(CompletableFuture<T> answer) {
        try {
            return answer.join();
        } catch (java.util.concurrent.CompletionException | CancellationException e) {
            throw new SqlException(Problems.of(e), e.getCause());
        }
    }

    /** The answer, unless the actor's object has been dropped. */
    public static <T> Optional<T> unlessDropped(CompletableFuture<T> answer) {
        try {
            return Optional.of(answer(answer));
        } catch (SqlException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The answer, unless the stage completes first: then the request is no longer resent, and CANCELLED is thrown. */
    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
    public static <T> T answer(CompletableFuture<T> answer, CompletionStage<?> cancelled) {
        cancelled.whenComplete((value, failure) -> answer.cancel(false));
        return answer(answer);
    }
}
