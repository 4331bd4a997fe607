package dev.firn.persistence.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.CancelScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;

/** Works on several files at once. Callers take turns at a file, so that a later one can find the work done. */
public final class FileWorkers {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Threads.named("firn-files"));

    public interface Work {
        void on(Path file) throws IOException;
    }

    private final int parallelism;
    private final Striped<Lock> turns = Striped.lock(256);

    public FileWorkers(int parallelism) {
        this.parallelism = parallelism;
    }

    /** Stops at the first failure, or when the current {@link CancelScope} is cancelled. */
    public void forEach(List<Path> files, Work work) throws IOException {
        Queue<Path> waiting = new ConcurrentLinkedQueue<>(files);
        Runnable drain = CancelScope.current().carried(() -> drain(waiting, work));
        try {
            CompletableFuture.allOf(IntStream.range(0, Math.min(files.size(), parallelism))
                            .mapToObj(i -> CompletableFuture.runAsync(drain, THREADS))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure.getCause();
            }
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }

    private void drain(Queue<Path> waiting, Work work) {
        try {
            for (Path file = waiting.poll(); file != null; file = waiting.poll()) {
                inTurn(file, work);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            waiting.clear();
        }
    }

    private void inTurn(Path file, Work work) throws IOException {
        Lock turn = turns.get(file);
        // The caller whose turn it is may be stalled.
        do {
            CancelScope.current().check();
        } while (!Uninterruptibles.tryLockUninterruptibly(turn, CancellableRequests.POLL));
        try {
            work.on(file);
        } finally {
            turn.unlock();
        }
    }
}
