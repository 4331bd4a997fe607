package dev.firn.actors.entity;

import dev.firn.actors.protocol.Done;
import dev.firn.actors.work.TaskRunner;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Whether this node starts the statements of tasks, and those that it has started. */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
public final class TaskHost {
    private final Set<CompletableFuture<Done>> running = ConcurrentHashMap.newKeySet();

    private volatile @Nullable TaskRunner runner;

    /** None before the node can run SQL, and once it is stopping. */
    public @Nullable TaskRunner runner() {
        return runner;
    }

    public void open(TaskRunner supplied) {
        runner = supplied;
    }

    /** Counts a task as running until the returned action is called, which may happen more than once. */
    public Runnable begin() {
        CompletableFuture<Done> ended = new CompletableFuture<>();
        running.add(ended);
        return () -> {
            running.remove(ended);
            ended.complete(new Done());
        };
    }

    /** Starts no more runs. The result completes once those that are going have ended. */
    public CompletableFuture<?> close() {
        runner = null;
        return CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new));
    }
}
