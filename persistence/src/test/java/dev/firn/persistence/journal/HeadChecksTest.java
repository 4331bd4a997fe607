package dev.firn.persistence.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.planner.plan.Lists;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HeadChecksTest {
    @TempDir
    Path folder;

    private final AtomicInteger reads = new AtomicInteger();
    private final AtomicInteger toHold = new AtomicInteger();
    private final Semaphore held = new Semaphore(0);
    private final CountDownLatch released = new CountDownLatch(1);

    /** A journal whose reads are counted, and can be held once they have read. */
    private Journal watched() {
        JournalDatabase real = Sqlite.open(folder);
        return new Journal(
                Reflection.newProxy(JournalDatabase.class, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("read")
                                ? real.read(
                                        connection -> watch(((JournalDatabase.Work<?>) arguments[0]).on(connection)))
                                : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }),
                null);
    }

    private Object watch(Object read) {
        reads.incrementAndGet();
        if (toHold.getAndDecrement() > 0) {
            held.release();
            Uninterruptibles.awaitUninterruptibly(released);
        }
        return read;
    }

    private static void append(Journal journal, String actor, long sequence) {
        journal.append(actor, List.of(new JournalEntry(sequence, "event/1", new byte[1])))
                .join();
    }

    @Test
    void checksThatWaitTogetherShareOneQueryThatBeginsAfterThem() {
        try (Journal journal = watched()) {
            toHold.set(1);
            CompletableFuture<Long> early = journal.askHighest("actor0");
            held.acquireUninterruptibly();
            IntStream.range(0, 10).forEach(i -> append(journal, "actor" + i, 1));
            List<CompletableFuture<Long>> late = IntStream.range(0, 1000)
                    .mapToObj(i -> journal.askHighest("actor" + i % 10))
                    .toList();
            released.countDown();

            assertThat(early.join()).isZero();
            assertThat(Lists.map(late, CompletableFuture::join)).containsOnly(1L);
            assertThat(reads).hasValue(2);
        }
    }

    @Test
    void oneActorsDamageDoesNotFailThoseThatShareItsQuery() throws SQLException {
        try (Journal journal = watched();
                JournalConnection connection = SqliteSchema.connect(folder.resolve("journal.db"))) {
            append(journal, "whole", 1);
            append(journal, "damaged", 1);
            connection.execute("UPDATE heads SET checksum = 0 WHERE actor = 'damaged'");
            toHold.set(1);
            CompletableFuture<Long> first = journal.askHighest("whole");
            held.acquireUninterruptibly();
            CompletableFuture<Long> damaged = journal.askHighest("damaged");
            CompletableFuture<Long> whole = journal.askHighest("whole");
            released.countDown();

            assertThat(List.of(first.join(), whole.join())).containsOnly(1L);
            assertThatThrownBy(damaged::join).hasMessageContaining("for damaged, the head");
        }
    }

    @Test
    void pagingThroughHistoryHoldsUpNeitherChecksNorRecoveryNorWrites() {
        ExecutorService clients = Executors.newCachedThreadPool();
        try (Journal journal = watched()) {
            append(journal, "a", 1);
            toHold.set(2);
            List<CompletableFuture<List<JournalEntry>>> pages = IntStream.range(0, 20)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> journal.eventsBefore("a", 2, 10), clients))
                    .toList();
            held.acquireUninterruptibly(2);

            append(journal, "a", 2);
            assertThat(journal.highest("a")).isEqualTo(2);
            assertThat(journal.events("a", 1, 2)).hasSize(2);
            assertThat(new Register(journal, "register").read()).isEmpty();
            assertThat(pages).noneMatch(CompletableFuture::isDone);

            released.countDown();
            assertThat(pages).allMatch(page -> page.join().size() == 1);
        } finally {
            clients.shutdown();
        }
    }
}
