package dev.firn.actors.catalog.replica;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share a fetch, and yet gives each an answer that was asked for after its own call began: those
 * who arrive during one fetch share the next.
 */
final class SharedFetch<T> {
    private final Supplier<CompletableFuture<T>> fetch;
    private boolean running;
    private @Nullable CompletableFuture<T> next;

    SharedFetch(Supplier<CompletableFuture<T>> fetch) {
        this.fetch = fetch;
    }

    CompletableFuture<T> get() {
        synchronized (this) {
            if (running) {
                next = next == null ? new CompletableFuture<>() : next;
                return next;
            }
            running = true;
        }
        return start(new CompletableFuture<>());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the answer.
    private CompletableFuture<T> start(CompletableFuture<T> answer) {
        CompletableFuture.allOf().thenCompose(now -> fetch.get()).whenComplete((value, failure) -> {
            CompletableFuture<T> waiting = handOver();
            if (failure == null) {
                answer.complete(value);
            } else {
                answer.completeExceptionally(failure);
            }
            if (waiting != null) {
                start(waiting);
            }
        });
        return answer;
    }

    private synchronized @Nullable CompletableFuture<T> handOver() {
        CompletableFuture<T> waiting = next;
        next = null;
        running = waiting != null;
        return waiting;
    }
}
