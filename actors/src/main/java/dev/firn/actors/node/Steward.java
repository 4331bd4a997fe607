package dev.firn.actors.node;

import dev.firn.actors.account.Account;
import dev.firn.actors.account.AccountChange;
import dev.firn.actors.account.AccountReplica;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Number64;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.error.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's chores. It follows the catalog, and on the leading node it also wakes the scheduled tables, and removes what
 * dropped objects and the drafts of dead nodes have left. All of it is derived from the catalog, so a crash loses none.
 */
final class Steward implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
    private static final int REAPED_AT_ONCE = 256;
    private static final int WOKEN_A_ROUND = 1000;
    private static final int LAG_SECONDS_A_ROUND = 10;

    private final Services services;
    private final Duration period;
    private final ExecutorService threads = Executors.newFixedThreadPool(2, Threads.named("firn-steward"));
    private final Semaphore moved = new Semaphore(0);
    private final Map<Address, CompletableFuture<Done>> retiring = new HashMap<>();
    private long lastRound;
    private long wakings;
    private volatile boolean closed;

    /** Starts the chores, which are done whenever the catalog moves and at least once a period. */
    Steward(Services services, Duration period) {
        this.services = services;
        this.period = period;
        lastRound = System.nanoTime() - period.toNanos();
        threads.execute(() -> repeat(this::follow));
        threads.execute(() -> repeat(this::tend));
    }

    private interface Chore {
        void run() throws InterruptedException;
    }

    private void repeat(Chore chore) {
        try {
            while (!closed) {
                try {
                    chore.run();
                } catch (RuntimeException e) {
                    if (!closed) {
                        LOG.warn(
                                "A chore failed, and will be tried again: {}",
                                Problems.of(e).text());
                        TimeUnit.NANOSECONDS.sleep(period.toNanos());
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() {
        AccountReplica replica = services.account();
        if (!replica.absorb(Await.answer(replica.watch(services.membership().self())))) {
            replica.current();
        }
        moved.release();
    }

    private void tend() throws InterruptedException {
        Account account = services.account().cached();
        boolean leads = services.membership().leads();
        if (System.nanoTime() - lastRound >= period.toNanos()) {
            lastRound = System.nanoTime();
            services.graph().retain(account);
            if (leads) {
                wake(account);
            }
        }
        if (leads) {
            expire(account);
            tidy(account);
        }
        if (moved.tryAcquire(period.toNanos(), TimeUnit.NANOSECONDS)) {
            moved.drainPermits();
        }
    }

    private void expire(Account account) {
        long now = services.clock().now();
        if (!AccountChange.expire(account, now).changesNothing()) {
            services.account().change(current -> AccountChange.expire(current, now));
        }
    }

    /** Where there are very many tables, one with a long lag is passed over in some rounds. */
    private void wake(Account account) {
        Catalog catalog = account.catalog();
        Lifecycle.Wake wake = new Lifecycle.Wake(account.revision());
        List<CatalogObject> tables = new ArrayList<>();
        for (CatalogObject object : catalog.objects()) {
            if (lagSeconds(object) > 0) {
                tables.add(object);
            } else if (object.kind() == ObjectKind.WAREHOUSE || isRootTask(catalog, object)) {
                services.post().send(Address.of(object).orElseThrow(), wake);
            }
        }
        long round = wakings++;
        if (round == 0) {
            start(tables);
        }
        long spread = tables.size() / WOKEN_A_ROUND;
        for (CatalogObject table : tables) {
            long stride = Math.max(1, Math.min(spread, lagSeconds(table) / LAG_SECONDS_A_ROUND));
            if (Math.floorMod(round + table.id().hashCode(), stride) == 0) {
                services.post().send(Address.dynamicTable(table.id()), wake);
            }
        }
    }

    /**
     * Starts the tables a few at a time, the shortest lag first. Akka recovers actors in the order of their start, so a
     * client's table would otherwise wait for all of them. One that is slow to start holds up no other.
     */
    private void start(List<CatalogObject> tables) {
        Await.each(
                tables.stream()
                        .sorted(Comparator.comparingLong(Steward::lagSeconds))
                        .map(CatalogObject::id)
                        .toList(),
                table -> services.post()
                        .<Number64>waitFor(Address.dynamicTable(table), Lifecycle.AwaitIdle::new)
                        .completeOnTimeout(new Number64(0), period.toNanos(), TimeUnit.NANOSECONDS));
    }

    /** 0 unless it is a dynamic table with a lag of its own. */
    private static long lagSeconds(CatalogObject object) {
        return object.definition() instanceof DynamicTableDefinition table
                ? Objects.requireNonNullElse(table.lagSeconds(), 0L)
                : 0;
    }

    /** Suspended roots too, which may have been in the middle of a manual run. */
    private static boolean isRootTask(Catalog catalog, CatalogObject object) {
        return object.definition() instanceof TaskDefinition task
                && task.after().stream().allMatch(id -> catalog.byId(id).isEmpty());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback only nudges this thread.
    private void tidy(Account account) {
        List<Address> reaped = new ArrayList<>();
        retiring.entrySet().removeIf(asked -> {
            boolean over = !account.doomed().contains(asked.getKey());
            return (over && asked.getValue().cancel(false)) || over;
        });
        for (Address actor : account.doomed()) {
            if (!retiring.containsKey(actor) && retiring.size() < REAPED_AT_ONCE) {
                CompletableFuture<Done> retired = services.post().waitFor(actor, Lifecycle.Retire::new);
                retiring.put(actor, retired);
                retired.thenRun(moved::release);
            }
        }
        retiring.forEach((actor, retired) -> {
            if (!closed && retired.isDone() && !retired.isCompletedExceptionally() && erase(actor)) {
                reaped.add(actor);
            }
        });
        List<String> orphans = account.drafts().values().stream()
                .filter(draft -> !services.membership().isMember(draft.node()))
                .map(draft -> draft.object().id())
                .toList();
        if (!reaped.isEmpty() || !orphans.isEmpty()) {
            services.account().change(current -> AccountChange.tidy(current, orphans, reaped));
        }
    }

    private boolean erase(Address actor) {
        try {
            if (actor.kind() == Address.Kind.TABLE || actor.kind() == Address.Kind.DYNAMIC) {
                services.storage().drop(actor.id());
            }
            Await.answer(services.journal().erase(actor.toString()));
            return true;
        } catch (SqlException e) {
            LOG.warn("Cannot yet delete what is left of {}: {}", actor, e.getMessage());
            return false;
        }
    }

    /** Tells the chores to end. Those that wait for an answer do once the post is closed. */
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
