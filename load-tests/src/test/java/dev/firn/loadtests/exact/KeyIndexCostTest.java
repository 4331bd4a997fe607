package dev.firn.loadtests.exact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once its indexes are built, a one-row change reads a few rows, though no order of the files serves its keys. */
class KeyIndexCostTest {
    private static final int ROWS = 20_000;
    private static final int MOST_ROWS_READ = 200;
    private static final AtomicInteger NAMES = new AtomicInteger();

    private static Executor executor;
    private static Workbench bench;

    @BeforeAll
    static void load(@TempDir Path folder) {
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 2L << 30, 1));
        bench = new Workbench(
                executor,
                folder.resolve("store"),
                new Tuning(122_880, 8, 1000, Width.NARROW, 8192, 1024),
                Instant.parse("2031-01-01T08:00:00Z"),
                IndexSettings.EAGER);
        String rows = "SELECT n::INT AS id, (n % 5000)::INT AS k, (n % 7)::INT AS v, 'c' || n AS code,"
                + " DATEADD(hour, 6 * n, '2020-01-01'::TIMESTAMP_NTZ) AS at"
                + " FROM (SELECT SEQ4() * 7919 % " + ROWS + " AS n FROM TABLE(GENERATOR(ROWCOUNT => " + ROWS + ")))";
        for (String table : List.of("a", "b")) {
            bench.createTable(table, rows);
            bench.write("INSERT INTO " + table + " " + rows);
        }
    }

    @AfterAll
    static void stop() {
        bench.close();
        executor.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, v + 1 AS w FROM a",
                "SELECT a.id, a.v, b.v AS w FROM a JOIN b ON b.k = a.k",
                "SELECT a.id, a.v, b.v AS w FROM a FULL JOIN b ON b.code = a.code AND b.k = a.k",
                "SELECT a.id, a.v, b.v AS w FROM a JOIN b ON DATE(b.at) = DATE(a.at)",
                "SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v > a.v)",
                "SELECT k, SUM(v) AS s, COUNT(DISTINCT code) AS n FROM a GROUP BY k",
                "SELECT DATE(at) AS day, LISTAGG(v) WITHIN GROUP (ORDER BY v) AS s FROM a GROUP BY 1",
                "SELECT k, id, v FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC, id) = 1"
            })
    void oneScatteredRowCostsLittle(String query) {
        String table = "t" + NAMES.incrementAndGet();
        bench.createDynamicTable(table, query, RefreshMode.INCREMENTAL);
        for (int round = 0; round < 3; round++) {
            int id = 311 * (3 * NAMES.get() + round);
            for (String change : List.of(
                    "UPDATE a SET v = v + 20 WHERE id = " + id,
                    "UPDATE b SET v = v + 30 WHERE id = " + id,
                    "DELETE FROM a WHERE id = " + id)) {
                bench.write(change);
                long read = bench.refresh(table)
                        .map(outcome -> outcome.statistics().rowsRead())
                        .orElse(0L);
                if (round == 2) {
                    assertThat(read).as(change).isLessThan(MOST_ROWS_READ);
                }
                bench.tendIndexes();
            }
        }
        Verifier.Verdict verdict = bench.verify(table);
        assertThat(verdict.missingRows() + verdict.extraRows()).isZero();
    }
}
