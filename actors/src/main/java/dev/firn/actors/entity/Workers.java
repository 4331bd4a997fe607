package dev.firn.actors.entity;

import dev.firn.persistence.thread.Threads;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that block for the actors. Their number is the node's own cap on running work. */
public final class Workers implements AutoCloseable {
    /** Each kind of work has threads of its own, so that slow work never delays quick work. */
    public enum Pool {
        JOURNAL,
        PLANNING,
        REFRESH,
        LARGE_REFRESH,
        TASK,
        CHECKPOINT,
        COMPACTION,
        UPKEEP
    }

    private final Map<Pool, ThreadPoolExecutor> pools = new EnumMap<>(Pool.class);

    public Workers() {
        int cores = Runtime.getRuntime().availableProcessors();
        for (Pool pool : Pool.values()) {
            int threads = switch (pool) {
                case JOURNAL, CHECKPOINT, UPKEEP -> 2;
                // The tables of a graph commit in step, and so would all compact at once.
                case COMPACTION -> Math.max(1, cores / 4);
                case PLANNING, REFRESH -> Math.max(4, 2 * cores);
                case TASK -> Math.max(16, 2 * cores);
                case LARGE_REFRESH -> Math.max(3, cores / 2);
            };
            ThreadPoolExecutor executor = new ThreadPoolExecutor(
                    threads,
                    threads,
                    1,
                    TimeUnit.MINUTES,
                    new LinkedBlockingQueue<>(),
                    Threads.named("firn-" + pool.name().toLowerCase(Locale.ROOT).replace('_', '-')));
            executor.allowCoreThreadTimeOut(true);
            pools.put(pool, executor);
        }
    }

    public Executor pool(Pool pool) {
        return Objects.requireNonNull(pools.get(pool));
    }

    public int running(Pool pool) {
        return Objects.requireNonNull(pools.get(pool)).getActiveCount();
    }

    public int queued(Pool pool) {
        return Objects.requireNonNull(pools.get(pool)).getQueue().size();
    }

    /** Forgets the work that has not begun, and waits for the rest. */
    @Override
    public void close() {
        for (ThreadPoolExecutor pool : pools.values()) {
            pool.shutdown();
            pool.getQueue().clear();
        }
        pools.values().forEach(Threads::awaitEnd);
    }
}
