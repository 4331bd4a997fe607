package dev.firn.persistence.thread;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads that have a name, and that do not keep a host program alive. */
public final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private Threads() {}

    public static ThreadFactory named(String name) {
        return new ThreadFactoryBuilder()
                .setNameFormat(name + "-%d")
                .setDaemon(true)
                .build();
    }

    /** Waits for a pool that has been shut down, so that what it uses can be closed. */
    public static void awaitEnd(ExecutorService pool) {
        if (!Uninterruptibles.awaitTerminationUninterruptibly(pool, PATIENCE)) {
            LOG.warn("Work was still running {} seconds after it was told to stop", PATIENCE.toSeconds());
        }
    }
}
