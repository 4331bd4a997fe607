package dev.firn.runtime.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.persistence.thread.Threads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends the process with status 1 once its heap stays full, so that it is restarted. Left alone it would collect garbage
 * for ever, and neither answer nor die. The JVM's own {@code ExitOnOutOfMemoryError} would also end it for one statement
 * that asks for too much. Nothing here allocates once it runs.
 */
final class HeapWatchdog {
    private static final long PERIOD_MILLIS = 500;
    private static final int STRIKES = 10;

    private static final double FULL = 0.95;
    /** A heap that is this full is also lost if collecting takes this much of the time. */
    private static final double NEARLY_FULL = 0.8;

    private static final double THRASHING = 0.9;

    private final Runtime runtime = Runtime.getRuntime();
    private final GarbageCollectorMXBean[] collectors =
            ManagementFactory.getGarbageCollectorMXBeans().toArray(GarbageCollectorMXBean[]::new);
    private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
    private final byte[] message =
            "firn: the Java heap is full, so Firn stops. Give it more with -Xmx in FIRN_OPTS.\n".getBytes(UTF_8);

    private HeapWatchdog() {}

    /** Only for a process that is Firn's own, and never for a program that embeds it. */
    static void start() {
        Threads.named("firn-heap").newThread(() -> new HeapWatchdog().watch()).start();
    }

    private void watch() {
        loadWhatExitingNeeds();
        Thread.setDefaultUncaughtExceptionHandler(this::threadDied);
        int strikes = 0;
        while (true) {
            long began = System.nanoTime();
            long collected = collectingMillis();
            LockSupport.parkNanos(PERIOD_MILLIS * 1_000_000);
            boolean thrashing = (collectingMillis() - collected) * 1e6 > THRASHING * (System.nanoTime() - began);
            double limit = thrashing ? NEARLY_FULL : FULL;
            strikes = used() > limit ? strikes + 1 : 0;
            if (strikes == STRIKES) {
                // Until now, what was counted may have been garbage.
                runtime.gc();
                if (used() > limit) {
                    exit();
                }
                strikes = 0;
            }
        }
    }

    /** Nobody does the work of a thread that has died for want of heap. */
    private void threadDied(Thread thread, Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            exit();
        }
        // As the JVM does without a handler.
        PrintStream out = new PrintStream(err, true, UTF_8);
        out.print("Exception in thread \"" + thread.getName() + "\" ");
        failure.printStackTrace(out);
    }

    private double used() {
        return (double) (runtime.totalMemory() - runtime.freeMemory()) / runtime.maxMemory();
    }

    private long collectingMillis() {
        long millis = 0;
        for (GarbageCollectorMXBean collector : collectors) {
            millis += collector.getCollectionTime();
        }
        return millis;
    }

    /** A class cannot be loaded into a full heap. */
    private void loadWhatExitingNeeds() {
        try {
            Class.forName("java.lang.Shutdown");
            Class.forName("java.lang.OutOfMemoryError");
            err.write(message, 0, 0);
        } catch (ClassNotFoundException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What is acknowledged is durable, so there is nothing to close, and closing would need heap. */
    private void exit() {
        try {
            err.write(message, 0, message.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            runtime.halt(Main.FAILED);
        }
    }
}
