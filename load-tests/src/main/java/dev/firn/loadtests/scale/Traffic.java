package dev.firn.loadtests.scale;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.thread.Threads;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;

/** Clients that each repeat something at a steady pace, and how long it took them. */
final class Traffic implements AutoCloseable {
    /** Latencies are a sample of at most this many, so that a long run does not grow. */
    private static final int KEPT = 10_000;

    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("firn-traffic"));
    private final List<CompletableFuture<?>> clients = new ArrayList<>();
    private final long started = System.nanoTime();
    private final long[] latencies = new long[KEPT];
    private final Random sampling = new Random(0);
    private final WrittenRows written = new WrittenRows();
    private long done;
    private volatile boolean over;

    /** The pace is that of all clients together. One that falls behind goes on at once, and does not catch up */
    Traffic(Firn firn, int count, double perSecond, Function<Random, List<String>> statements) {
        for (int i = 0; i < count; i++) {
            Random random = new Random(i);
            long period = (long) (1e9 * count / perSecond);
            clients.add(
                    CompletableFuture.runAsync(() -> repeat(firn, period, () -> statements.apply(random)), threads));
        }
    }

    private void repeat(Firn firn, long period, Supplier<List<String>> statements) {
        try (Connection connection = firn.connect()) {
            for (long due = System.nanoTime(); !over; ) {
                long start = System.nanoTime();
                for (String sql : statements.get()) {
                    try (Result result = connection.execute(sql)) {
                        written.count(result);
                    }
                }
                long took = System.nanoTime() - start;
                record(took);
                due = Math.max(due + period, start + took);
                Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(due - start - took));
            }
        }
    }

    private synchronized void record(long nanos) {
        long place = done < KEPT ? done : sampling.nextLong(done + 1);
        if (place < KEPT) {
            latencies[(int) place] = nanos;
        }
        done++;
    }

    WrittenRows written() {
        return written;
    }

    synchronized String report() {
        long[] sorted =
                Arrays.stream(latencies, 0, (int) Math.min(done, KEPT)).sorted().toArray();
        return sorted.length == 0
                ? "none"
                : String.format(
                        Locale.ROOT,
                        "%,d at %.1f a second; p50 %.0f ms, p99 %.0f ms",
                        done,
                        done / LoadRun.secondsSince(started),
                        sorted[sorted.length / 2] / 1e6,
                        sorted[sorted.length * 99 / 100] / 1e6);
    }

    /** Throws what a client failed with, if one did. */
    @Override
    public void close() {
        over = true;
        threads.shutdown();
        try {
            clients.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
