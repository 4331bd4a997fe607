package dev.firn.persistence.inbox;

import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.thread.Threads;
import dev.firn.persistence.version.ChangeBatch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's inboxes, and the one thread that writes and reads them. Nothing is synced, and nothing outlives the node. */
public final class Inboxes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Inboxes.class);
    private static final long MIB = 1 << 20;
    private static final long MAX_QUEUED_BYTES = 64 * MIB;

    /**
     * How much the inboxes may take. A batch that does not fit is dropped.
     *
     * @param openInboxes how many may have a queue open. Opening one costs far more than reading a batch from its table,
     *     so the others drop their batches until one has become idle
     * @param idle queues unused for so long are closed
     */
    public record Limits(long inboxBytes, long nodeBytes, long segmentBytes, int openInboxes, Duration idle) {
        public static final Limits DEFAULT = new Limits(64 * MIB, 1024 * MIB, 4 * MIB, 256, Duration.ofMinutes(1));
    }

    private final Path folder;
    private final Limits limits;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, Threads.named("firn-inbox"));
    private final AtomicLong opened = new AtomicLong();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final AtomicBoolean warm = new AtomicBoolean();
    /** When each inbox with an open queue was last used. */
    private final Map<Inbox, Long> lastUse = new HashMap<>();

    private volatile boolean closed;
    private long storedBytes;

    /** Takes the folder over, deleting what an earlier run left in it. */
    @SuppressWarnings("FutureReturnValueIgnored") // The sweep handles its own failures, and ends with the thread.
    public Inboxes(Path folder, Limits limits) {
        this.folder = folder;
        this.limits = limits;
        deleteFolder(folder);
        long idle = limits.idle().toNanos();
        thread.scheduleWithFixedDelay(this::closeIdle, idle, idle, TimeUnit.NANOSECONDS);
    }

    /** A new, empty inbox. */
    public Inbox open(String consumer) {
        return new Inbox(this, folder.resolve(consumer + "-" + opened.incrementAndGet()));
    }

    /** Loads Chronicle in the background, which takes far longer than any later use of it. */
    public void warmUp() {
        if (!warm.getAndSet(true)) {
            try (Inbox trial = open("trial")) {
                trial.add(new ChangeBatch("trial", 1, new byte[1]));
            }
        }
    }

    Limits limits() {
        return limits;
    }

    boolean admit(Inbox inbox, long inboxBytes, long more) {
        return (lastUse.size() < limits.openInboxes() || lastUse.containsKey(inbox))
                && inboxBytes + more <= limits.inboxBytes()
                && storedBytes + more <= limits.nodeBytes();
    }

    void account(long bytes) {
        storedBytes += bytes;
    }

    /** Queues an append, or drops it if so many are waiting that they would fill the heap. */
    void offer(Inbox inbox, long bytes, Runnable append) {
        if (queuedBytes.addAndGet(bytes) > MAX_QUEUED_BYTES) {
            queuedBytes.addAndGet(-bytes);
            return;
        }
        inbox.offered();
        later(inbox, () -> {
            queuedBytes.addAndGet(-bytes);
            append.run();
        });
    }

    void later(Inbox inbox, Runnable action) {
        submit(() -> use(inbox, action));
    }

    List<ChangeBatch> read(Inbox inbox, Supplier<List<ChangeBatch>> reading) {
        CompletableFuture<List<ChangeBatch>> found = new CompletableFuture<>();
        boolean accepted = submit(() -> {
            try {
                use(inbox, () -> found.complete(reading.get()));
            } finally {
                found.complete(List.of());
            }
        });
        return accepted ? found.join() : List.of();
    }

    /** How many inboxes have a queue open, once all earlier calls have taken effect. */
    int openCount() {
        return CompletableFuture.supplyAsync(lastUse::size, thread).join();
    }

    private boolean submit(Runnable task) {
        try {
            thread.execute(task);
            return true;
        } catch (RejectedExecutionException afterClose) {
            return false;
        }
    }

    private void use(Inbox inbox, Runnable action) {
        if (closed) {
            return;
        }
        guarded(inbox, action);
        lastUse.remove(inbox);
        if (inbox.hasOpenQueue()) {
            lastUse.put(inbox, System.nanoTime());
        }
        if (lastUse.size() > limits.openInboxes()) {
            closeQueues(inbox);
        }
    }

    /** A full disk shows as an InternalError under a mapping, and missing JVM options as a LinkageError. */
    private static void guarded(Inbox inbox, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | InternalError | LinkageError e) {
            LOG.warn("An inbox failed and is discarded; its changes will be read from their tables: {}", e.toString());
            inbox.discard();
        }
    }

    private void closeIdle() {
        long before = System.nanoTime() - limits.idle().toNanos();
        Map.copyOf(lastUse).forEach((inbox, used) -> {
            if (used - before <= 0) {
                closeQueues(inbox);
            }
        });
    }

    private void closeQueues(Inbox inbox) {
        lastUse.remove(inbox);
        guarded(inbox, inbox::closeQueues);
    }

    static void deleteFolder(Path folder) {
        try {
            new FolderStore().drop(folder);
        } catch (IOException e) {
            LOG.warn("Cannot delete the inbox folder {}: {}", folder, e.toString());
        }
    }

    @Override
    public void close() {
        closed = true;
        submit(() -> List.copyOf(lastUse.keySet()).forEach(Inbox::discard));
        thread.shutdown();
        Threads.awaitEnd(thread);
        deleteFolder(folder);
    }
}
