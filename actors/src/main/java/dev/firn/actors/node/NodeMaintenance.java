package dev.firn.actors.node;

import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.persistence.thread.Threads;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's background jobs. It follows the catalog, and on the leading node it also wakes the scheduled tables, and
 * removes old requests and what dropped objects and the drafts of dead nodes have left. All of it is derived from the
 * journal, so a crash loses none.
 */
final class NodeMaintenance implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeMaintenance.class);

    private final Services services;
    private final Duration period;
    private final ExecutorService threads = Executors.newFixedThreadPool(2, Threads.named("firn-maintenance"));
    private final Semaphore moved = new Semaphore(0);
    private final EntityKeepAlive keepAlive;
    private final DroppedObjectPurger purger;
    private long lastPass;
    private long announced;

    private volatile boolean closed;

    /** Starts the jobs, which run whenever the catalog moves and at least once a period. */
    NodeMaintenance(Services services, Duration period) {
        this.services = services;
        this.period = period;
        keepAlive = new EntityKeepAlive(services.messenger());
        purger = new DroppedObjectPurger(services, moved::release);
        lastPass = System.nanoTime() - period.toNanos();
        threads.execute(() -> repeat(this::followCatalog));
        threads.execute(() -> repeat(this::maintain));
    }

    private interface Job {
        void run() throws InterruptedException;
    }

    private void repeat(Job job) {
        try {
            while (!closed) {
                try {
                    job.run();
                } catch (RuntimeException e) {
                    if (!closed) {
                        LOG.warn(
                                "A maintenance job failed, and will be tried again: {}",
                                Problems.of(e).text());
                        TimeUnit.NANOSECONDS.sleep(period.toNanos());
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void followCatalog() {
        CatalogReplica replica = services.catalog();
        var page = Await.answer(replica.watch(services.membership().self()));
        if (replica.applyPage(page).isPresent()) {
            replica.current();
        }
        moved.release();
    }

    private void maintain() throws InterruptedException {
        CatalogState state = services.catalog().cached();
        wakeIdleTables(state.revision());
        boolean leads = services.membership().leads();
        boolean due = System.nanoTime() - lastPass >= period.toNanos();
        if (due) {
            lastPass = System.nanoTime();
            services.graph().retain(state);
            if (leads) {
                keepAlive.wake(state);
            }
        }
        if (leads) {
            purger.purge(state);
        }
        if (leads && due) {
            services.journal().requests(services.clock()::now).forgetExpired();
        }
        if (moved.tryAcquire(period.toNanos(), TimeUnit.NANOSECONDS)) {
            moved.drainPermits();
        }
    }

    /** An idle table has no tick at which to notice that its query now reads something else. */
    private void wakeIdleTables(long revision) {
        if (revision > announced) {
            announced = revision;
            long now = services.clock().now();
            services.metrics().tables().stream()
                    .filter(table -> table.isIdleAt(now))
                    .map(table -> Address.dynamicTable(table.id()).lifecycle())
                    .forEach(table -> services.messenger().send(table, new Lifecycle.Wake(revision)));
        }
    }

    /** Tells the jobs to end. Those that wait for an answer end once the messenger is closed. */
    void stop() {
        closed = true;
        threads.shutdown();
        moved.release();
    }

    @Override
    public void close() {
        stop();
        Threads.awaitEnd(threads);
    }
}
