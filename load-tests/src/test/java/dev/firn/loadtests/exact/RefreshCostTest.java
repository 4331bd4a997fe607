package dev.firn.loadtests.exact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A one-row change to a large table with local keys reads a bounded number of rows and files, whatever the operator. */
class RefreshCostTest {
    private static final int ROWS = 200_000;
    private static final int FILE_ROWS = 4096;
    /** A few scans, each of a file or two. */
    private static final int MOST_ROWS_READ = 8 * FILE_ROWS;

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static Executor executor;
    private static Workbench bench;

    @BeforeAll
    static void load(@TempDir Path folder) {
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 2L << 30, 1));
        bench = new Workbench(
                executor,
                folder.resolve("store"),
                new Tuning(FILE_ROWS, 1, 1000, Width.NARROW, 0, 1024),
                Instant.parse("2031-01-01T08:00:00Z"));
        String rows =
                "SELECT n::INT AS id, FLOOR(n / 4)::INT AS k, (n % 7)::INT AS v, DATEADD(minute, n - 100000, '2031-01-01'::TIMESTAMP_NTZ) AS at"
                        + " FROM (SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => " + ROWS + ")))";
        for (String table : List.of("a", "b")) {
            bench.createTable(table, rows);
            bench.write("INSERT INTO " + table + " " + rows);
        }
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, v + 1 AS w FROM a WHERE v < 100",
                "SELECT id, v FROM a UNION ALL SELECT id, v FROM b",
                "SELECT a.id, a.v, b.v AS w FROM a JOIN b ON b.id = a.id",
                "SELECT a.id, a.v, b.v AS w FROM a LEFT JOIN b ON b.id = a.id AND b.v > a.v",
                "SELECT a.id, a.v, b.v AS w FROM a FULL JOIN b ON b.id = a.id",
                "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v > a.v)",
                "SELECT id, v FROM a WHERE id NOT IN (SELECT id FROM b WHERE v > 3)",
                "SELECT id, v, (SELECT SUM(b.v) FROM b WHERE b.k = a.k) AS total FROM a",
                "SELECT k, SUM(v) AS s, AVG(v) AS m, MIN(v) AS lo, MAX(v) AS hi FROM a GROUP BY k",
                "SELECT SUM(v) AS s, COUNT(*) AS n FROM a",
                "SELECT k, COUNT(DISTINCT v) AS n FROM a GROUP BY k",
                "SELECT k, MEDIAN(v) AS m, SUM(v::FLOAT) AS s FROM a GROUP BY k",
                "SELECT k, SUM(v) AS s FROM a GROUP BY ROLLUP (k)",
                "SELECT DISTINCT k, v FROM a",
                "SELECT k, v FROM a EXCEPT SELECT k, v + 1 FROM b",
                "SELECT k, v FROM a INTERSECT SELECT k, v FROM b",
                "SELECT id, SUM(v) OVER (PARTITION BY k ORDER BY id) AS running FROM a",
                "SELECT a.id, RANK() OVER (PARTITION BY a.k ORDER BY a.v + b.v) AS r FROM a JOIN b ON b.id = a.id",
                "SELECT k, id, v FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY id DESC) = 1",
                "SELECT id, v FROM a ORDER BY id LIMIT 10",
                "SELECT id, f.value FROM a, LATERAL FLATTEN(INPUT => ARRAY_CONSTRUCT(v)) f WHERE id % 4 = 3",
                "SELECT id, v FROM a WHERE at > DATEADD(hour, -1, CURRENT_TIMESTAMP())"
            })
    void oneRowCostsLittle(String query) {
        int id = 1003 + 4 * 1500 * NAMES.incrementAndGet();
        String table = create(query);
        for (String change : List.of(
                "INSERT INTO a VALUES (" + id + ", " + id / 4 + ", 50, NULL)",
                "UPDATE b SET v = v + 9 WHERE id = " + id,
                "UPDATE a SET v = 40 WHERE id = " + id + " AND v = 50",
                "DELETE FROM a WHERE id = " + id)) {
            bench.write(change);
            bench.advance(Duration.ofMinutes(5));
            bench.refresh(table).ifPresent(outcome -> {
                assertThat(outcome.action()).isEqualTo(RefreshOutcome.Action.INCREMENTAL);
                assertThat(outcome.statistics().rowsRead()).as(change).isLessThan(MOST_ROWS_READ);
                assertThat(outcome.statistics().filesRead()).as(change).isLessThan(40);
            });
        }
        assertThat(bench.verify(table)).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT x.k, x.v, y.v AS w FROM %1$s x JOIN %1$s y ON y.k = x.k AND y.v < x.v",
                "SELECT v, k, COUNT(*) AS n FROM %s GROUP BY v, k"
            })
    void aLargeFirstLoadGoesByRangesOfAKeyAndKeepsItsOrder(String query) {
        String input = "t" + CatalogObject.newId();
        bench.createTable(input, "SELECT k, v FROM a");
        bench.write("INSERT INTO " + input + " SELECT IFF(id = 70001, NULL, k), v FROM a");
        // One small file must not make a scattered column look ordered.
        bench.write("INSERT INTO " + input + " SELECT k, 3 FROM a WHERE id < 3000");
        String table = create(query.formatted(input));
        assertThat(bench.verify(table)).isEqualTo(new Verifier.Verdict(0, 0, List.of()));

        bench.write("DELETE FROM " + input + " WHERE k = 30000");
        assertThat(bench.refresh(table).orElseThrow().statistics().rowsRead()).isLessThan(4 * MOST_ROWS_READ);
        assertThat(bench.verify(table)).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM %1$s x WHERE NOT EXISTS (SELECT 1 FROM %2$s y WHERE y.v = x.v AND y.k < x.id)",
                "SELECT COUNT(x.id) AS n FROM %2$s y LEFT JOIN %1$s x ON x.v = y.v AND y.k < 9",
                "SELECT COUNT(*) AS n FROM %1$s x JOIN %1$s z ON z.id = x.id JOIN b ON b.v = x.v AND b.k < z.v"
            })
    void aLargeInputWhoseKeysAreScatteredIsReadOnce(String query) {
        String few = "t" + CatalogObject.newId();
        String many = "t" + CatalogObject.newId();
        bench.createTable(few, "SELECT id, v FROM a");
        bench.write("INSERT INTO " + few + " VALUES (1, 1), (2, 2), (3, 3)");
        bench.createTable(many, "SELECT k, v FROM a");
        bench.write("INSERT INTO " + many + " SELECT k, v FROM a");
        String table = create(query.formatted(few, many));

        bench.write("UPDATE " + few + " SET v = 5 WHERE id = 2");
        bench.write("DELETE FROM " + many + " WHERE k = 0");
        assertThat(bench.refresh(table).orElseThrow().statistics().rowsRead()).isLessThan(ROWS + MOST_ROWS_READ);
        assertThat(bench.verify(table)).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
    }

    @Test
    void theLatestRowPerKeyReadsNoHistoryOnInserts() {
        String table = create("SELECT v, id FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY v ORDER BY id DESC) = 1");
        bench.write("INSERT INTO a VALUES (900000, 0, 3, NULL), (-1, 0, 4, NULL)");
        assertThat(bench.refresh(table).orElseThrow().statistics().rowsRead()).isLessThan(50);
        assertThat(bench.rows("SELECT v FROM " + table + " WHERE id IN (900000, -1)"))
                .containsExactly(List.of(BigDecimal.valueOf(3)));
    }

    @Test
    void norWhenItsLeaderIsUpdatedWithoutFallingBack() {
        String input = "t" + CatalogObject.newId();
        bench.createTable(input, "SELECT id, k, v FROM a");
        bench.write("INSERT INTO " + input + " SELECT id, k, v FROM a WHERE id < 70000");
        String table =
                create("SELECT * FROM " + input + " QUALIFY ROW_NUMBER() OVER (PARTITION BY v ORDER BY id DESC) = 1");

        for (String change : List.of("k = 0 WHERE id = 69999", "id = 70500 WHERE id = 69998")) {
            bench.write("UPDATE " + input + " SET " + change);
            assertThat(bench.refresh(table).orElseThrow().statistics().rowsRead())
                    .as(change)
                    .isLessThan(50);
        }
        bench.write("UPDATE " + input + " SET id = -1 WHERE id = 69997");
        assertThat(bench.refresh(table)).isPresent();
        assertThat(bench.verify(table)).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
    }

    @Test
    void manyKeysAtBothEndsOfATableSpareItsMiddle() {
        String table = create("SELECT SUM(a.v + b.v) AS v FROM a JOIN b ON b.id = a.id");
        bench.write("UPDATE b SET v = v + 1 WHERE id < 400 OR id >= " + (ROWS - 2000));
        assertThat(bench.refresh(table).orElseThrow().statistics().rowsRead()).isLessThan(MOST_ROWS_READ);
        assertThat(bench.verify(table)).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
    }

    @Test
    void aStackOfTenOuterJoinsGrowsGently() {
        String joins = IntStream.rangeClosed(1, 10)
                .mapToObj(i -> " LEFT JOIN b t" + i + " ON t" + i + ".id = t" + (i - 1) + ".id")
                .collect(Collectors.joining());
        String table = create("SELECT t0.id, t5.v, t10.v AS w FROM b t0" + joins);
        bench.write("UPDATE b SET v = 77 WHERE id = 500");
        // Each join reads the ones below it a fixed number of times: quadratic, where the textbook expansion doubles.
        assertThat(bench.refresh(table).orElseThrow().statistics().rowsRead()).isLessThan(300L * FILE_ROWS);
        assertThat(bench.rows("SELECT id FROM " + table + " WHERE v = 77 AND w = 77"))
                .hasSize(1);
    }

    private static String create(String query) {
        String table = "t" + CatalogObject.newId();
        bench.createDynamicTable(table, query, RefreshMode.INCREMENTAL);
        return table;
    }
}
