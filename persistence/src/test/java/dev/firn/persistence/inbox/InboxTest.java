package dev.firn.persistence.inbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.persistence.version.ChangeBatch;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class InboxTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final int ROWS = 936;

    @TempDir
    Path folder;

    /** Takes 1000 bytes of an inbox. */
    private static ChangeBatch batch(String table, long version) {
        byte[] rows = new byte[ROWS];
        Arrays.fill(rows, (byte) version);
        return new ChangeBatch(table, version, rows);
    }

    private static void add(Inbox inbox, String table, long... versions) {
        LongStream.of(versions).forEach(version -> inbox.add(batch(table, version)));
    }

    private static List<Long> versions(Inbox inbox, String table) {
        return Lists.map(inbox.between(table, 0, Long.MAX_VALUE), ChangeBatch::version);
    }

    private Inboxes inboxes(long inboxBytes, long nodeBytes, int open, Duration idle) {
        return new Inboxes(folder.resolve("inboxes"), new Inboxes.Limits(inboxBytes, nodeBytes, 2000, open, idle));
    }

    @Test
    void givesBackTheBatchesOfOneTableInARange() {
        ChangeBatch large = new ChangeBatch("a", 3, new byte[ChangeBatch.MAX_BYTES]);
        ChangeBatch withoutRows = new ChangeBatch("a", 4, null);
        try (Inboxes inboxes = new Inboxes(folder, Inboxes.Limits.DEFAULT)) {
            Inbox inbox = inboxes.open("consumer");
            List.of(batch("a", 2), batch("b", 3), large, withoutRows, batch("a", 5), batch("a", 6))
                    .forEach(inbox::add);

            assertThat(inbox.between("a", 2, 5))
                    .extracting(ChangeBatch::commit)
                    .containsExactly(large.commit(), batch("a", 5).commit());
        }
    }

    @Test
    void dropsDuplicatesSortsLatecomersAndLeavesGaps() {
        try (Inboxes inboxes = inboxes(99_000, 99_000, 9, HOUR)) {
            Inbox inbox = inboxes.open("consumer");
            add(inbox, "a", 2, 5, 2, 3, 5);

            assertThat(versions(inbox, "a")).containsExactly(2L, 3L, 5L);
        }
    }

    @Test
    void releasingKeepsLaterBatchesAndRefusesAppliedOnes() {
        try (Inboxes inboxes = inboxes(99_000, 99_000, 9, HOUR)) {
            Inbox inbox = inboxes.open("consumer");
            add(inbox, "gone", 2);
            add(inbox, "a", 2, 3, 4, 5);

            inbox.release(Map.of("a", 3L));
            add(inbox, "a", 3, 6);

            assertThat(versions(inbox, "a")).containsExactly(4L, 5L, 6L);
            assertThat(versions(inbox, "gone")).isEmpty();
        }
    }

    @Test
    void aFullInboxOrNodeDropsBatchesUntilSomeAreReleased() {
        try (Inboxes inboxes = inboxes(4000, 5000, 9, HOUR)) {
            Inbox first = inboxes.open("first");
            Inbox second = inboxes.open("second");
            add(first, "a", 1, 2, 3, 4, 5);
            add(second, "a", 1, 2);
            assertThat(versions(first, "a")).containsExactly(1L, 2L, 3L, 4L);
            assertThat(versions(second, "a")).containsExactly(1L);

            first.release(Map.of("a", 4L));
            add(first, "a", 6);

            assertThat(versions(first, "a")).containsExactly(6L);
        }
    }

    @Test
    void aBusyInboxStaysSmallOnDisk() throws IOException {
        try (Inboxes inboxes = inboxes(4000, 4000, 9, HOUR)) {
            Inbox inbox = inboxes.open("consumer");
            for (long version = 1; version <= 41; version++) {
                add(inbox, "a", version);
                assertThat(inbox.between("a", version - 1, version)).hasSize(1);
                inbox.release(Map.of("a", version));
            }
            inboxes.openCount();

            try (Stream<Path> files = Files.walk(folder)) {
                assertThat(files.filter(file -> file.toString().endsWith(".cq4")))
                        .singleElement()
                        .satisfies(file -> assertThat(Files.size(file)).isLessThan(1 << 20));
            }
        }
    }

    @Test
    void idleQueuesAreClosedAndOpenAgainWithTheirBatches() throws InterruptedException {
        try (Inboxes inboxes = inboxes(99_000, 99_000, 9, Duration.ofMillis(20))) {
            Inbox inbox = inboxes.open("consumer");
            add(inbox, "a", 2);
            for (int i = 0; i < 3000 && inboxes.openCount() > 0; i++) {
                TimeUnit.MILLISECONDS.sleep(10);
            }
            assertThat(inboxes.openCount()).isZero();

            add(inbox, "a", 3);
            assertThat(versions(inbox, "a")).containsExactly(2L, 3L);
        }
    }

    @Test
    void beyondSoManyOpenQueuesBatchesAreDropped() {
        try (Inboxes inboxes = inboxes(99_000, 99_000, 2, HOUR)) {
            List<Inbox> all = IntStream.range(0, 5)
                    .mapToObj(i -> inboxes.open("consumer"))
                    .toList();
            all.forEach(inbox -> add(inbox, "a", 2));

            assertThat(inboxes.openCount()).isEqualTo(2);
            all.forEach(inbox -> add(inbox, "a", 3));
            assertThat(Lists.map(all, inbox -> versions(inbox, "a").size())).containsExactly(2, 2, 0, 0, 0);
            all.get(0).close();
            add(all.get(4), "a", 4);
            assertThat(versions(all.get(4), "a")).containsExactly(4L);
        }
    }

    @Test
    void anInboxThatCannotBeWrittenIsOnlyEmpty() throws IOException {
        try (Inboxes inboxes = inboxes(99_000, 99_000, 2, HOUR)) {
            Files.writeString(folder.resolve("inboxes"), "a file in the way");
            Inbox inbox = inboxes.open("consumer");
            add(inbox, "a", 2);

            assertThat(versions(inbox, "a")).isEmpty();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void closingLeavesNoMappingAndNoMonitorOfFolders() throws IOException {
        Path mappings = Path.of("/proc/self/maps");
        try (Inboxes inboxes = inboxes(99_000, 99_000, 2, HOUR)) {
            add(inboxes.open("consumer"), "a", 2, 3, 4);
            assertThat(inboxes.openCount()).isOne();
            assertThat(Files.readString(mappings)).contains(folder.toString());
        }
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !Files.readString(mappings).contains(folder.toString()));
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains("disk~space"));
    }

    @Test
    void nothingOutlivesTheNode() throws IOException {
        Path leftOver = Files.createDirectories(folder.resolve("inboxes/old"));
        Inboxes inboxes = inboxes(99_000, 99_000, 2, HOUR);
        assertThat(leftOver).doesNotExist();
        Inbox inbox = inboxes.open("consumer");
        add(inbox, "a", 2);
        assertThat(versions(inbox, "a")).hasSize(1);

        inboxes.close();

        assertThat(versions(inbox, "a")).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }
}
