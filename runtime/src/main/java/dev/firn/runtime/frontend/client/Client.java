package dev.firn.runtime.frontend.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A session, wherever it runs. Only {@link #cancel} and {@link #activity} are for a second thread. */
public interface Client extends AutoCloseable {
    /** Runs one statement, or throws a {@link dev.firn.planner.error.SqlException}. */
    TextResult execute(String sql);

    /** Runs one statement. Until it ends, another thread reports the elapsed time at each interval. */
    default TextResult execute(String sql, Duration interval, Consumer<Duration> progress) {
        long start = System.nanoTime();
        CompletableFuture<Boolean> finished = new CompletableFuture<>();
        CompletableFuture<Void> reports = CompletableFuture.runAsync(() -> {
            while (!finished.copy()
                    .completeOnTimeout(false, interval.toMillis(), TimeUnit.MILLISECONDS)
                    .join()) {
                progress.accept(Duration.ofNanos(System.nanoTime() - start));
            }
        });
        try {
            return execute(sql);
        } finally {
            finished.complete(true);
            reports.join();
        }
    }

    void cancel();

    /** What the running statement is doing, in a few words. */
    String activity();

    Optional<String> currentSchema();

    boolean inTransaction();

    /** The data folder or the URL. */
    String place();

    /** Where a shell keeps what was typed. */
    Path historyFile();

    @Override
    void close();
}
