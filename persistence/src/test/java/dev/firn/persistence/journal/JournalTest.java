package dev.firn.persistence.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    @TempDir
    Path folder;

    private static List<JournalEntry> events(long from, long to) {
        return LongStream.rangeClosed(from, to)
                .mapToObj(sequence -> new JournalEntry(sequence, "event/1", new byte[] {(byte) sequence}))
                .toList();
    }

    @Test
    void twoNodesShareOneFileAndTheSecondWriterIsRefused() {
        Path odd = folder.resolve("what? 100% é#");
        try (Journal first = Journal.open(odd);
                Journal second = Journal.open(odd)) {
            first.append("a", events(1, 2)).join();

            assertThatThrownBy(second.append("a", events(2, 3))::join).hasMessageContaining("taken over");
            assertThat(second.events("a", 1, 9))
                    .extracting(JournalEntry::sequence)
                    .containsExactly(1L, 2L);
            assertThat(odd.resolve("journal.db")).exists();
        }
    }

    @Test
    void aRefusedWriteDoesNotFailThoseThatShareItsSync() {
        try (Journal journal = Journal.open(folder)) {
            List<CompletableFuture<Void>> writes = IntStream.range(0, 100)
                    .mapToObj(i -> journal.append("actor" + i, i % 10 == 0 ? events(5, 5) : events(1, 1)))
                    .toList();

            assertThat(writes.stream()
                            .filter(write -> write.handle((done, failure) -> failure == null)
                                    .join()))
                    .hasSize(90);
        }
    }

    @Test
    void trimmingAndErasingLeaveTheFenceInPlace() {
        try (Journal journal = Journal.open(folder)) {
            journal.append("a", events(1, 10)).join();
            journal.saveSnapshot("a", events(10, 10).get(0)).join();
            journal.saveSnapshot("a", events(4, 4).get(0)).join();
            journal.trim("a", 2).join();

            assertThat(journal.eventsBefore("a", 99, 99))
                    .extracting(JournalEntry::sequence)
                    .containsExactly(10L, 9L, 8L);
            assertThatThrownBy(journal.append("a", events(3, 3))::join).hasMessageContaining("taken over");

            journal.erase("a").join();
            journal.saveSnapshot("a", events(10, 10).get(0)).join();
            assertThatThrownBy(journal.append("a", events(11, 11))::join).hasMessageContaining("taken over");
            assertThat(journal.snapshot("a")).isEmpty();
        }
    }

    @Test
    void aCommitIsStoredWithItsEventOrNotAtAllAndIsTrimmedApart() {
        try (Journal journal = Journal.open(folder.resolve("journal"));
                Journal copy = Journal.open(folder.resolve("copy"))) {
            for (long sequence = 1; sequence <= 4; sequence++) {
                journal.append("a", bringing(sequence, 10 + sequence)).join();
            }
            assertThatThrownBy(journal.append("a", bringing(4, 15))::join).hasCauseInstanceOf(TakenOver.class);
            journal.trimCommits("t", 11).join();
            journal.copyTo(copy, actor -> true);

            assertThat(copy.commits("t", 0, 99))
                    .extracting(StoredCommit::sequence)
                    .containsExactly(12L, 13L, 14L);
            assertThat(copy.commits("t", 12, 13))
                    .extracting(StoredCommit::payload)
                    .containsExactly(new byte[] {13});
            assertThat(copy.events("a", 1, 9)).hasSize(4);
        }
    }

    @Test
    void inSteadyUseOnlyAppendsAreSyncedAndTheFilesStayLevel() throws SQLException, IOException {
        try (Journal journal = Journal.open(folder);
                JournalConnection connection = SqliteSchema.connect(folder.resolve("journal.db"))) {
            for (long sequence = 1; sequence <= 300; sequence++) {
                StoredCommit commit = new StoredCommit("t", sequence, new byte[100_000]);
                JournalEntry event = new JournalEntry(sequence, "event/1", new byte[1], commit);
                journal.append("a", List.of(event)).join();
                if (sequence % 10 == 0) {
                    journal.saveSnapshot("a", event).join();
                    journal.trim("a", 0).join();
                    journal.trimCommits("t", sequence).join();
                }
            }

            assertThat(connection.number("SELECT syncs FROM progress")).isEqualTo(300);
            assertThat(Files.size(folder.resolve("journal.db"))).isLessThan(2 << 20);
            assertThat(Files.size(folder.resolve("journal.db-wal"))).isLessThan(6 << 20);
        }
    }

    @Test
    void anActorIsReplacedWholeUnlessItHasMovedOn() {
        try (Journal journal = Journal.open(folder)) {
            journal.append("a", events(1, 5)).join();

            assertThat(journal.replace("a", 4, null, events(1, 1))).isFalse();
            assertThat(journal.events("a", 1, 9)).hasSize(5);
            assertThat(journal.replace("a", 5, events(6, 6).get(0), events(6, 7)))
                    .isTrue();
            assertThat(journal.events("a", 1, 9))
                    .extracting(JournalEntry::sequence)
                    .containsExactly(6L, 7L);
            assertThat(journal.snapshot("a").orElseThrow().sequence()).isEqualTo(6);
        }
    }

    @Test
    void readersTakeNoTrimForDamage() {
        try (Journal journal = Journal.open(folder)) {
            CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
                for (JournalEntry event : events(1, 300)) {
                    journal.append("a", List.of(event)).join();
                    journal.saveSnapshot("a", event).join();
                    journal.trim("a", 1).join();
                }
            });
            List<JournalDamage> found = new ArrayList<>();
            while (!writing.isDone()) {
                assertThat(journal.eventsBefore("a", Long.MAX_VALUE, 9)).hasSizeLessThan(4);
                journal.check(found::add, bytes -> {});
            }

            writing.join();
            assertThat(found).isEmpty();
        }
    }

    private static List<JournalEntry> bringing(long event, long commit) {
        return List.of(new JournalEntry(
                event, "event/1", new byte[] {1}, new StoredCommit("t", commit, new byte[] {(byte) commit})));
    }

    @Test
    void aNewerSchemaIsRefused() throws SQLException {
        Journal.open(folder).close();
        try (JournalConnection connection = SqliteSchema.connect(folder.resolve("journal.db"))) {
            connection.execute("PRAGMA user_version = " + (JournalDatabase.VERSION + 1));
        }

        assertThatThrownBy(() -> Journal.open(folder)).hasMessageContaining("Use the newer Firn");
    }

    @Test
    void aFileThatIsNoJournalIsNamedAndLeftAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("journal.db"), "not a database, but somebody's notes");

        assertThatThrownBy(() -> Journal.open(folder))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(file.toString());
        assertThat(file).hasContent("not a database, but somebody's notes");
    }

    @Test
    void aRequestIsClaimedOnceAndForgottenAnHourAfterItsOutcome() {
        AtomicLong now = new AtomicLong();
        try (Journal first = Journal.open(folder);
                Journal second = Journal.open(folder)) {
            RequestLog here = first.requests(now::get);
            RequestLog there = second.requests(now::get);
            byte[] ended = {1};
            byte[] running = {2};
            assertThat(here.claim(ended, new byte[] {10})).isEmpty();
            assertThat(here.claim(running, new byte[] {20})).isEmpty();
            here.settle(ended, new byte[] {11});
            assertThat(there.claim(ended, new byte[] {12})).contains(new byte[] {11});

            now.set(TimeUnit.MINUTES.toMicros(61));
            there.forgetExpired();

            assertThat(here.find(ended)).isEmpty();
            assertThat(here.find(running)).contains(new byte[] {20});
        }
    }
}
