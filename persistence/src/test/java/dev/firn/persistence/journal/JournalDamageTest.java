package dev.firn.persistence.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy of an open journal's files is what {@code kill -9} would leave. */
class JournalDamageTest {
    private static final int ROUNDS = Integer.getInteger("firn.damage.rounds", 300);
    private static final List<String> ACTORS = List.of("table-a", "table-b", "table-c");
    private static final int EVENTS = 60;

    @TempDir
    Path folder;

    private int copies;

    private static void fill(Journal journal) {
        Random random = new Random(1);
        for (long sequence = 1; sequence <= EVENTS; sequence++) {
            for (String actor : ACTORS) {
                StoredCommit commit = new StoredCommit(actor, sequence, bytes(random, sequence % 20 == 0 ? 5000 : 20));
                journal.append(actor, List.of(new JournalEntry(sequence, "event/1", bytes(random, 20), commit)))
                        .join();
                if (sequence % 25 == 0) {
                    journal.saveSnapshot(actor, new JournalEntry(sequence, "state/1", bytes(random, 100)))
                            .join();
                    journal.trim(actor, 10).join();
                }
            }
        }
        new Register(journal, "register").update(value -> value.put("n", 1));
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Each read's answer, or nothing where it reports damage. */
    private static List<Optional<String>> answers(Journal journal) {
        List<Supplier<Object>> reads = new ArrayList<>(List.of(() -> new Register(journal, "register").read()));
        for (String actor : ACTORS) {
            reads.add(() -> journal.highest(actor));
            reads.add(() -> text(journal.snapshot(actor).stream().toList()));
            reads.add(() -> text(journal.events(actor, 1, EVENTS)));
            reads.add(() -> text(journal.eventsBefore(actor, Long.MAX_VALUE, 1000)));
            reads.add(() -> {
                List<StoredCommit> commits = journal.commits(actor, 0, EVENTS);
                if (commits.size() < EVENTS) {
                    // Only a table knows which commits it must have.
                    throw new SqlException(ErrorCode.DAMAGED, "A commit is missing.");
                }
                return Lists.map(commits, commit -> commit.sequence() + Arrays.toString(commit.payload()));
            });
        }
        return Lists.map(reads, read -> {
            try {
                return Optional.of(read.get().toString());
            } catch (SqlException e) {
                assertThat(e.code()).as("%s", e.getCause()).isEqualTo(ErrorCode.DAMAGED);
                return Optional.empty();
            }
        });
    }

    private static List<String> text(List<JournalEntry> entries) {
        return Lists.map(entries, entry -> entry.sequence() + entry.format() + Arrays.toString(entry.payload()));
    }

    private static List<JournalDamage> check(Journal journal) {
        List<JournalDamage> found = new ArrayList<>();
        journal.check(found::add, bytes -> {});
        return found;
    }

    private Path copyOf(Path journal) throws IOException {
        Path copy = Files.createDirectory(folder.resolve("copy" + copies++));
        try (Stream<Path> files = Files.list(journal)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName()));
            }
        }
        return copy;
    }

    private Path killed() throws IOException {
        try (Journal journal = Journal.open(folder.resolve("journal"))) {
            fill(journal);
            return copyOf(folder.resolve("journal"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void damageGivesTheRightRowsOrAnErrorAndTheCheckFindsIt(boolean crashed) throws IOException {
        long seed = Long.getLong("firn.damage.seed", 17);
        Random random = new Random(seed);
        Path killed = killed();
        Path original = crashed ? killed : folder.resolve("journal");
        List<Optional<String>> right;
        try (Journal journal = Journal.open(copyOf(original))) {
            right = answers(journal);
            assertThat(right).allMatch(Optional::isPresent);
            assertThat(check(journal)).isEmpty();
        }
        int noticed = 0;
        int rounds = crashed ? ROUNDS / 10 : ROUNDS;
        for (int round = 0; round < rounds; round++) {
            Path copy = copyOf(original);
            String done =
                    "seed " + seed + ": " + damage(copy.resolve(crashed ? "journal.db-wal" : "journal.db"), random);
            noticed += isNoticed(copy, right, done) ? 1 : 0;
            MoreFiles.deleteRecursively(copy, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        assertThat(noticed).isGreaterThan(rounds / 4);
    }

    private static boolean isNoticed(Path copy, List<Optional<String>> right, String done) {
        Journal opened;
        try {
            opened = Journal.open(copy);
        } catch (SqlException refused) {
            return true;
        }
        try (Journal journal = opened) {
            List<Optional<String>> answers = answers(journal);
            for (int i = 0; i < right.size(); i++) {
                assertThat(answers.get(i)).as(done).isIn(right.get(i), Optional.empty());
            }
            boolean found = !check(journal).isEmpty();
            assertThat(found || answers.equals(right)).as(done).isTrue();
            return found;
        }
    }

    /** Half of the flips hit the start of a page, where its header and its pointers are. */
    private static String damage(Path file, Random random) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int kind = random.nextInt(20);
        // Beyond this, a log that has started again holds only its former frames.
        int used = Math.min(bytes.length, 400_000);
        int at = kind < 11 ? random.nextInt(used) : random.nextInt(used / 4096) * 4096 + random.nextInt(48);
        if (kind == 0) {
            Files.delete(file);
        } else if (kind == 1) {
            Files.write(file, Arrays.copyOf(bytes, at));
        } else {
            bytes[at] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, bytes);
        }
        return "damage of kind " + kind + " at " + at;
    }

    @Test
    void aLogWithoutItsLastCommitIsRefusedAndLeftAsItIs() throws IOException {
        Path killed = killed();
        Path log = killed.resolve("journal.db-wal");
        try (Journal journal = Journal.open(folder.resolve("journal"))) {
            journal.append("last", List.of(new JournalEntry(1, "event/1", new byte[1])))
                    .join();
            Path later = copyOf(folder.resolve("journal"));
            Files.copy(later.resolve("high-water"), killed.resolve("high-water"), StandardCopyOption.REPLACE_EXISTING);
        }
        byte[] before = Files.readAllBytes(log);

        assertThatThrownBy(() -> Journal.open(killed)).hasMessageContaining("lost writes that were acknowledged");
        assertThat(Files.readAllBytes(log)).isEqualTo(before);
    }

    @Test
    void whatAPowerCutLeavesRaisesNoAlarm() throws IOException {
        Path live = folder.resolve("journal");
        try (Journal journal = Journal.open(live)) {
            journal.append("a", List.of(new JournalEntry(1, "event/1", new byte[1])))
                    .join();
            byte[] stale = Files.readAllBytes(live.resolve("high-water"));
            journal.append("a", List.of(new JournalEntry(2, "event/1", new byte[1])))
                    .join();
            int synced = (int) Files.size(live.resolve("journal.db-wal"));
            var unused = journal.requests(() -> 0).claim(new byte[] {1}, new byte[] {1});
            byte[] fresh = Files.readAllBytes(live.resolve("high-water"));
            byte[] torn = fresh.clone();
            torn[5] = 1;

            for (byte[] mark : List.of(fresh, stale, torn, new byte[0], new byte[fresh.length])) {
                Path cut = copyOf(live);
                Path log = cut.resolve("journal.db-wal");
                Files.write(log, Arrays.copyOf(Files.readAllBytes(log), synced + 100));
                Files.write(cut.resolve("high-water"), mark);
                try (Journal restarted = Journal.open(cut)) {
                    assertThat(restarted.highest("a")).isEqualTo(2);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DELETE FROM snapshots WHERE actor = 'table-b'                          | the snapshot is missing
            DELETE FROM events WHERE actor = 'table-b' AND sequence = 40           | event 40 is missing
            DELETE FROM events WHERE actor = 'table-b' AND sequence = 60           | the head is at 60 and the last event at 59
            DELETE FROM heads WHERE actor = 'table-b'                              | the head is at 0 and the last event at 60
            UPDATE heads SET trimmed = 45 WHERE actor = 'table-b'                  | the head does not match its checksum
            UPDATE snapshots SET sequence = 51 WHERE actor = 'table-b'             | the snapshot does not match its checksum
            UPDATE events SET format = '' WHERE actor = 'table-b' AND sequence = 55 | event 55 does not match its checksum
            UPDATE commits SET payload = '' WHERE owner = 'table-b' AND sequence = 7 | commit 7 does not match its checksum
            """)
    void damageIsNamedAndNeverCopied(String sql, String what) throws SQLException {
        try (Journal journal = Journal.open(folder.resolve("journal"));
                Journal backup = Journal.open(folder.resolve("backup"));
                JournalConnection connection = SqliteSchema.connect(folder.resolve("journal/journal.db"))) {
            fill(journal);
            connection.execute(sql);

            assertThat(check(journal)).containsExactly(new JournalDamage("table-b", what));
            assertThatThrownBy(() -> journal.copyTo(backup, actor -> true)).hasMessageContaining("table-b, " + what);
            assertThat(backup.isEmpty()).isTrue();
        }
    }

    @Test
    void aDamagedOutcomeIsNotGivenToARetry() throws SQLException {
        try (Journal journal = Journal.open(folder);
                JournalConnection connection = SqliteSchema.connect(folder.resolve("journal.db"))) {
            RequestLog requests = journal.requests(() -> 0);
            assertThat(requests.claim(new byte[] {1}, new byte[] {1})).isEmpty();
            connection.execute("UPDATE requests SET outcome = x'03'");

            assertThatThrownBy(() -> requests.claim(new byte[] {1}, new byte[] {2}))
                    .hasMessageContaining("The journal is damaged");
            assertThat(check(journal)).hasSize(1);
        }
    }
}
