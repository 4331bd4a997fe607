package dev.firn.loadtests.exact;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.index.IndexStatus;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The life of an index: when it is built, what it survives, and that losing it costs only time. */
class KeyIndexTest {
    private static final String ROWS = "SELECT (SEQ4() * 7919 % 5000)::INT AS id, (SEQ4() % 3)::INT AS v"
            + " FROM TABLE(GENERATOR(ROWCOUNT => 5000))";

    private static Path store;
    private static Executor executor;
    private Workbench bench;

    @BeforeAll
    static void start(@TempDir Path folder) {
        store = folder.resolve("store");
        executor = new Executor(new ExecutorSettings(store, folder.resolve("scratch"), 1L << 30, 1));
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    @AfterEach
    void close() {
        bench.close();
    }

    private void open(IndexSettings settings, String rows) {
        bench = new Workbench(
                executor, store, new Tuning(122_880, 8, 0, Width.NARROW, 8192, 1024), Instant.EPOCH, settings);
        bench.createTable("a", rows);
        bench.write("INSERT INTO a " + rows);
        bench.compact();
    }

    private static IndexSettings patient() {
        return new IndexSettings(16 << 20, Long.MAX_VALUE, 1, 0, 4, 64, 100, 1024, 64, Duration.ZERO);
    }

    private long count(String condition) {
        long found = bench.rows("SELECT * FROM a WHERE " + condition).size();
        bench.tendIndexes();
        return found;
    }

    private IndexStatus index() {
        return Iterables.getOnlyElement(bench.indexes());
    }

    @Test
    void oneIsBuiltOnceScansHaveCostAsMuch() {
        open(patient(), ROWS);
        for (int scans = 1; scans < 4; scans++) {
            assertThat(count("id = " + scans)).isOne();
            assertThat(index().state()).isEqualTo(IndexStatus.State.WANTED);
        }
        assertThat(count("id = 4")).isOne();
        assertThat(count("id IN (5, 6, 5000)")).isEqualTo(2);
        assertThat(index())
                .extracting(IndexStatus::state, IndexStatus::rows, IndexStatus::lookups, IndexStatus::rowsFound)
                .containsExactly(IndexStatus.State.READY, 5000L, 3L, 2L);
        assertThat(index().bytes()).isPositive();
    }

    @Test
    void aKeyOfFewValuesIsRefused() {
        open(patient(), ROWS);
        IntStream.range(0, 5).forEach(i -> assertThat(count("v = 2")).isEqualTo(1666));
        assertThat(index().reason()).contains("so few values");
    }

    @Test
    void rowsTooLongForTheHeapAreRefused() {
        open(IndexSettings.EAGER, "SELECT id, REPEAT('x', 20000) || id AS note FROM (" + ROWS + ")");
        IntStream.range(0, 2).forEach(i -> assertThat(count("id = 2")).isOne());
        assertThat(index().reason()).contains("too long");
    }

    @Test
    void theDiskBudgetHolds() {
        open(IndexSettings.EAGER, ROWS);
        count("id = 1");
        long one = index().bytes();
        bench.close();

        open(IndexSettings.EAGER.withDiskBytes(one / 2), ROWS);
        count("id = 1");
        assertThat(index().reason()).contains("no room");
        assertThat(count("id = 1")).isOne();
    }

    @Test
    void rowsThatAMergeHasDroppedStayGoneAndTheirEntriesArePurged() {
        open(IndexSettings.EAGER, ROWS);
        count("id = 1");
        bench.write("DELETE FROM a WHERE id % 5 < 2");
        bench.compact();
        assertThat(count("id IN (10, 11, 12)")).isOne();
        assertThat(index().rows()).isEqualTo(4998);
        assertThat(bench.rowsAt("a", 2)).hasSize(5000);

        bench.write("DELETE FROM a WHERE id > 99");
        count("id = 200");
        assertThat(index().rows()).isEqualTo(60);
    }

    @Test
    void oneThatLacksMostRowsIsBuiltAfresh() {
        open(IndexSettings.EAGER, ROWS);
        count("id = 1");
        bench.write("INSERT INTO a SELECT * FROM a UNION ALL SELECT * FROM a");
        assertThat(count("id = 1")).isEqualTo(3);
        assertThat(index()).extracting(IndexStatus::rows, IndexStatus::lookups).containsExactly(15_000L, 0L);
    }

    @Test
    void anOrderlyStopKeepsItAndAnyOtherLosesIt() {
        open(IndexSettings.EAGER, ROWS);
        count("id = 1");
        bench.restart();
        bench.write("UPDATE a SET id = 1 WHERE id + 0 = 2");
        assertThat(count("id = 1")).isEqualTo(2);
        assertThat(index()).extracting(IndexStatus::lookups, IndexStatus::scans).containsExactly(1L, 0L);

        bench.restart(() -> files(".cbor")
                .forEach(file -> assertThat(file.toFile().delete()).isTrue()));
        assertThat(bench.indexes()).isEmpty();
        assertThat(files(".sst")).isEmpty();
    }

    @Test
    void itIsNotTrustedWithATableThatWasRestoredAndWentAnotherWay() {
        open(IndexSettings.EAGER, ROWS);
        Runnable restore = bench.backUp("a");
        bench.write("INSERT INTO a VALUES (7000, 0)");
        count("id = 7000");
        bench.restart(restore);
        bench.advance(Duration.ofSeconds(1));
        bench.write("INSERT INTO a VALUES (8000, 0)");
        assertThat(List.of(count("id = 7000"), count("id = 8000"))).containsExactly(0L, 1L);
    }

    @Test
    void damageToAnyFileCostsOnlyTime() {
        long seed = Long.getLong("firn.seed", ThreadLocalRandom.current().nextLong(1L << 40));
        System.out.println("KeyIndexTest seed " + seed);
        Dice dice = new Dice(seed);
        open(IndexSettings.EAGER, ROWS);
        String all = "id IN (" + Lists.join(", ", Lists.generate(500, i -> i * 10), String::valueOf) + ")";
        for (int round = 0; round < 24; round++) {
            count(all);
            bench.write("UPDATE a SET v = v + 1 WHERE id = " + 20 * round);
            count(all);
            bench.restart(() -> IndexDamage.to(bench.indexFolder(), dice));
            assertThat(count(all)).as("round " + round).isEqualTo(500);
        }
    }

    /** Each column is a key once, and is always covered. */
    @ParameterizedTest
    @CsvSource(
            delimiterString = " | ",
            quoteCharacter = '"',
            value = {
                "NUMBER(38, 0) | 0, -1, 255, 256, -256, -257, 9223372036854775807, 9223372036854775808, -99999999999999999999999999999999999999",
                "NUMBER(20, 3) | 0.001, -0.001, 12345678901234567.891",
                "FLOAT | 0, 'NaN', 'inf', '-inf', 4.9e-324, -1.5",
                "VARCHAR | '', 'a', 'a' || CHR(0), 'a' || CHR(0) || 'b', 'ab', 'é', '😀', REPEAT('x', 999)",
                "BINARY | '', '00', '0000', '0001', 'FF', 'FFFF'",
                "BOOLEAN | TRUE, FALSE",
                "DATE | '0001-01-01', '1969-12-31', '9999-12-31'",
                "TIME | '00:00:00', '12:00:00.000001', '12:00:00.000001001'",
                "TIMESTAMP_NTZ | '1960-01-01 00:00:00.000000001', '1960-01-01', '9999-12-31 23:59:59'",
                "TIMESTAMP_LTZ | '1960-01-01 00:00:00.000000001', '2031-01-01 10:00:00'",
                "TIMESTAMP_TZ | '2031-01-01 10:00:00.000000001 +01:00', '2031-01-01 10:00:00 -05:30'",
                "VARIANT | 1, 'a', TRUE"
            })
    void everyTypeIsFoundAndComesBackUnchanged(String type, String values) {
        List<String> each = Splitter.onPattern(", (?!999)").splitToList(values + ", NULL");
        open(
                IndexSettings.EAGER,
                Lists.join(" UNION ALL ", each, value -> "SELECT (" + value + ")::" + type + " AS x, 1::INT AS n"));
        bench.createTable("b", "SELECT x FROM a");
        bench.createDynamicTable(
                "joined", "SELECT a.x, a.n FROM b JOIN a ON a.x IS NOT DISTINCT FROM b.x", RefreshMode.INCREMENTAL);
        for (String value : Lists.concat(each, each)) {
            bench.write("INSERT INTO b SELECT (" + value + ")::" + type);
            bench.refresh("joined");
            bench.tendIndexes();
        }
        Verifier.Verdict verdict = bench.verify("joined");
        assertThat(verdict.missingRows() + verdict.extraRows()).isZero();
        assertThat(bench.rows("SELECT * FROM joined")).hasSize(2 * each.size());
        assertThat(Lists.sum(bench.indexes(), IndexStatus::rowsFound)).isGreaterThanOrEqualTo(each.size());
    }

    private List<Path> files(String ending) {
        return Streams.stream(MoreFiles.fileTraverser().breadthFirst(bench.indexFolder()))
                .filter(file -> file.toString().endsWith(ending))
                .toList();
    }
}
