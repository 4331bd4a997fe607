package dev.firn.actors.messaging;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Blocks a client's or a worker's thread for an answer. Never for an actor. */
public final class Await {
    static final int AT_ONCE = 64;

    private Await() {}

    /** The answer. An interrupt does not end the wait, since a write's outcome would then be unknown. */
    public static <T> T answer(CompletableFuture<T> answer) {
        try {
            return answer.join();
        } catch (CompletionException | CancellationException e) {
            throw new SqlException(Problems.of(e), e.getCause());
        }
    }

    /**
     * Asks for each key and gives the answers in order, leaving out objects that have been dropped. Only a few
     * questions are open at a time: thousands would wait long enough to be resent, and would delay every other request.
     */
    public static <K, T> Map<K, T> each(Collection<K> keys, Function<K, CompletableFuture<T>> ask) {
        Map<K, T> answers = new LinkedHashMap<>();
        Deque<CompletableFuture<T>> asked = new ArrayDeque<>();
        Iterator<K> unasked = keys.iterator();
        for (K key : keys) {
            while (unasked.hasNext() && asked.size() < AT_ONCE) {
                asked.add(ask.apply(unasked.next()));
            }
            unlessDropped(asked.remove()).ifPresent(answer -> answers.put(key, answer));
        }
        return answers;
    }

    private static <T> Optional<T> unlessDropped(CompletableFuture<T> answer) {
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
