package dev.firn.loadtests.exact;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.RefreshOutcome;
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

/** A one-row change to an aggregate reads a few rows, though its groups are large and their rows scattered. */
class AggregateCostTest {
    private static final int ROWS = 20_000;
    private static final int MOST_ROWS_READ = 200;
    private static final AtomicInteger NAMES = new AtomicInteger();

    private static Executor executor;
    private static Workbench bench;

    @BeforeAll
    static void start(@TempDir Path folder) {
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 2L << 30, 1));
        bench = new Workbench(
                executor,
                folder.resolve("store"),
                new Tuning(122_880, 8, 1000, Width.NARROW, 8192, 1024),
                Instant.parse("2031-01-01T08:00:00Z"),
                IndexSettings.EAGER);
    }

    @AfterAll
    static void stop() {
        bench.close();
        executor.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT SUM(x) AS s, AVG(x) AS m, STDDEV(x) AS d, CORR(x, tied) AS c FROM %s",
                "SELECT k, SUM(DISTINCT x) AS s, VARIANCE(x) AS d FROM %s GROUP BY k",
                "SELECT k, MIN(id) AS lo, MAX(x) AS hi FROM %s GROUP BY k",
                "SELECT MIN_BY(id, tied) AS lo, MAX_BY(tied, x) AS hi, MAX_BY(id, x) AS other FROM %s",
                "SELECT MEDIAN(tied) AS m FROM %s",
                "SELECT k, PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY x) AS p FROM %s WHERE tied < 2 GROUP BY k",
                "SELECT k, MEDIAN(x) AS m, MAX(x) AS hi, COUNT(DISTINCT id) AS n, AVG(x) AS a FROM %s GROUP BY k"
            })
    void oneRowCostsLittle(String query) {
        String input = "a" + NAMES.incrementAndGet();
        String table = "t" + NAMES.get();
        String rows =
                "SELECT n::INT AS id, (n % 2)::INT AS k, (n % 3)::INT AS tied, NULLIF(n % 10 * n / 7e0, 0)::FLOAT AS x"
                        + " FROM (SELECT SEQ4() * 7919 % " + ROWS + " AS n FROM TABLE(GENERATOR(ROWCOUNT => " + ROWS
                        + ")))";
        bench.createTable(input, rows);
        bench.write("INSERT INTO " + input + " " + rows);
        bench.createDynamicTable(table, query.formatted(input), RefreshMode.INCREMENTAL);
        for (int round = 0; round < 3; round++) {
            for (String change : List.of(
                    "DELETE FROM %1$s WHERE id = (SELECT MIN(id) FROM %1$s WHERE tied = 0)",
                    "DELETE FROM %1$s WHERE x = (SELECT MAX(x) FROM %1$s)",
                    "UPDATE %s SET x = -x, tied = 1 - tied WHERE id = " + (15_007 + 6 * round),
                    "INSERT INTO %s VALUES (" + (ROWS + round) + ", 1, 0, 0.1)")) {
                bench.write(change.formatted(input));
                RefreshOutcome outcome = bench.refresh(table).orElseThrow();
                assertThat(outcome.action()).isEqualTo(RefreshOutcome.Action.INCREMENTAL);
                if (round == 2) {
                    assertThat(outcome.statistics().rowsRead()).as(change).isLessThan(MOST_ROWS_READ);
                    assertThat(requireNonNull(outcome.statistics().executors()).reasons())
                            .as(change)
                            .isEmpty();
                }
                bench.tendIndexes();
            }
        }
        Verifier.Verdict verdict = bench.verify(table);
        assertThat(verdict.missingRows() + verdict.extraRows()).isZero();
    }
}
