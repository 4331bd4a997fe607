package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.FirnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Flips a bit in, cuts or deletes one file of a data folder, and asks all that can be asked of it. The number of trials is
 * {@code firn.damage.trials}, and each has its own seed, counted from {@code firn.test.seed}.
 */
class DamageTrialsTest {
    private static final long SEED = Long.getLong("firn.test.seed", 1);
    private static final int TRIALS = Integer.getInteger("firn.damage.trials", 24);
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final String FAILED = "failed";

    /** None depends on another's success. */
    private static final List<String> QUESTIONS = List.of(
            "SELECT COUNT(*), HASH_AGG(*) FROM sales",
            "SELECT * FROM sales WHERE note = 'note 777'",
            "SELECT COUNT(*), HASH_AGG(*) FROM sales AT(TIMESTAMP => '2030-01-01 00:00:30 +00:00'::TIMESTAMP_TZ)",
            "SELECT COUNT(*), HASH_AGG(*) FROM twin",
            "SELECT COUNT(*), HASH_AGG(id, shop, METADATA$ACTION) FROM news",
            "SELECT * FROM wordy",
            "SELECT $1 FROM @post ORDER BY 1",
            "COPY INTO letters FROM @post/first; SELECT * FROM letters ORDER BY 1",
            "UNDROP TABLE gone; SELECT * FROM gone",
            "SELECT next.NEXTVAL > 1",
            "SELECT * FROM shops ORDER BY 1",
            "DELETE FROM sales WHERE id % 1000 = 3; ALTER DYNAMIC TABLE total REFRESH; SELECT * FROM total");

    @TempDir
    Path temporary;

    private final Map<String, Integer> tally = new TreeMap<>();
    private Instant end = START;

    /** One folder as {@code kill -9} leaves it, with SQLite's log, and one that was closed. */
    private List<Path> build() throws IOException {
        Path data = temporary.resolve("data");
        try (FirnTestKit kit = new FirnTestKit(data, NodeConfig.EMBEDDED, START)) {
            kit.run("""
                    CREATE TABLE sales AS SELECT SEQ4() AS id, SEQ4() %% 10 AS shop, 'note ' || SEQ4() AS note
                      FROM TABLE(GENERATOR(ROWCOUNT => 16000));
                    ALTER TABLE sales ADD SEARCH OPTIMIZATION ON EQUALITY(note);
                    CREATE STREAM news ON TABLE sales;
                    CREATE DYNAMIC TABLE shops TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL
                      AS SELECT shop, COUNT(*) AS n, AVG(id) AS mean FROM sales GROUP BY shop;
                    CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL
                      AS SELECT SUM(n) AS n, MAX(mean) AS mean FROM shops;
                    CREATE VIEW wordy AS SELECT HASH('%s') AS h;
                    CREATE STAGE post; CREATE TABLE letters (text VARCHAR);
                    COPY INTO @post/first FROM (SELECT 'one'); COPY INTO @post/second FROM (SELECT 'two');
                    COPY INTO letters FROM @post/first;
                    CREATE SEQUENCE next; SELECT next.NEXTVAL;
                    CREATE TABLE gone AS SELECT 42 AS answer""".formatted("long ".repeat(4000)));
            for (int round = 0; round < 3; round++) {
                kit.advance(Duration.ofSeconds(70));
                kit.run("""
                        UPDATE sales SET shop = shop + 1 WHERE id %% 500 = %1$d;
                        INSERT INTO sales VALUES (-%1$d, 3, 'late');
                        CREATE TABLE IF NOT EXISTS twin CLONE sales; DELETE FROM twin WHERE id = 1%1$d;
                        ALTER DYNAMIC TABLE total REFRESH""".formatted(round));
            }
            kit.run("DROP TABLE gone");
            kit.advance(Duration.ofSeconds(1));
            end = kit.now().plusSeconds(1);
            Path killed = DamagedFolders.copy(data, temporary.resolve("killed"));
            kit.firn().close();
            return List.of(killed, DamagedFolders.copy(data, temporary.resolve("closed")));
        }
    }

    private List<String> answers(Path folder) {
        try (FirnTestKit kit = new FirnTestKit(folder, NodeConfig.EMBEDDED, end)) {
            return Lists.map(QUESTIONS, question -> answer(kit, question));
        } catch (FirnException e) {
            return Collections.nCopies(QUESTIONS.size(), failure(e));
        }
    }

    private static String answer(FirnTestKit kit, String question) {
        int last = question.lastIndexOf(';') + 1;
        try {
            kit.run(question.substring(0, last));
            return kit.query(question.substring(last)).toString();
        } catch (FirnException e) {
            return failure(e);
        }
    }

    /** Any other error would send the user looking in the wrong place. */
    private static String failure(FirnException error) {
        return Set.of(ErrorCode.DAMAGED, ErrorCode.STORAGE, ErrorCode.UPSTREAM_FAILED).stream()
                        .anyMatch(code -> code.number().equals(error.code()))
                ? FAILED
                : error.getMessage();
    }

    @Test
    void damageAnywhereGivesTheRightRowsOrAnErrorAndTheCheckFindsIt() throws IOException {
        List<Path> folders = build();
        List<String> right = answers(DamagedFolders.copy(folders.get(1), temporary.resolve("sound")));
        assertThat(right).allMatch(answer -> answer.startsWith("[["));
        for (Path folder : folders) {
            assertThat(DamagedFolders.check(DamagedFolders.copy(folder, Path.of(folder + "-checked"))))
                    .isEmpty();
        }
        SoftAssertions softly = new SoftAssertions();
        for (long seed = SEED; seed < SEED + TRIALS; seed++) {
            long own = seed;
            assertTimeoutPreemptively(Duration.ofMinutes(1), () -> trial(own, folders, right, softly), "seed " + seed);
        }
        System.out.println("Seeds from " + SEED + ": " + tally);
        softly.assertAll();
    }

    private void trial(long seed, List<Path> folders, List<String> right, SoftAssertions softly) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        Path folder = DamagedFolders.copy(folders.get(random.nextInt(2)), temporary.resolve("trial"));
        // The journal is few files, and most of the structure.
        List<Path> files = DamagedFolders.files(random.nextInt(3) == 0 ? folder.resolve("journal") : folder);
        Path file = files.get(random.nextInt(files.size()));
        String trial = "seed " + seed + ", " + folder.relativize(file) + " " + harm(file, random);

        // Opening a journal changes its files, so the check gets a copy of its own.
        Path checked = DamagedFolders.copy(folder, temporary.resolve("checked"));
        boolean found = DamagedFolders.check(checked).isPresent();
        new FolderStore().drop(checked);
        List<String> answers = answers(folder);
        new FolderStore().drop(folder);

        for (int i = 0; i < right.size(); i++) {
            softly.assertThat(answers.get(i))
                    .as("%s: %s", trial, QUESTIONS.get(i))
                    .isIn(right.get(i), FAILED);
        }
        boolean harmless = answers.equals(right);
        softly.assertThat(found || (harmless && FileChecksum.in(file.toString()).isEmpty()))
                .as("%s: found by the check", trial)
                .isTrue();
        tally.merge((harmless ? "right rows" : "errors") + (found ? ", found" : ""), 1, Integer::sum);
    }

    private static String harm(Path file, SplittableRandom random) throws IOException {
        int size = (int) Files.size(file);
        int way = random.nextInt(4);
        if (size == 0 || way == 0) {
            Files.delete(file);
            return "deleted";
        }
        if (way == 1) {
            int kept = random.nextInt(8) == 0 ? 0 : random.nextInt(size);
            Files.write(file, Arrays.copyOf(Files.readAllBytes(file), kept));
            return "cut to " + kept + " of " + size;
        }
        int bit = random.nextInt(size * 8);
        DamagedFolders.flip(file, bit);
        return "flipped at bit " + bit;
    }
}
