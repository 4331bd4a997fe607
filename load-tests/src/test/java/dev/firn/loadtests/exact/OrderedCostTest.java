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
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once their indexes are built, ordered operators read a few rows of a large partition that is stored in no order. */
class OrderedCostTest {
    private static final int ROWS = 10_000;
    private static final int MOST_ROWS_READ = 250;
    private static final AtomicInteger NAMES = new AtomicInteger();

    private static Executor executor;
    private static Workbench bench;

    @BeforeAll
    static void load(@TempDir Path folder) {
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 2L << 30, 1));
        Tuning tuning = new Tuning(122_880, 8, 500, Width.NARROW, 512, 1024);
        bench = new Workbench(executor, folder.resolve("store"), tuning, Instant.EPOCH, IndexSettings.EAGER);
        String rows = "SELECT n::INT AS t, (n % 2)::INT AS k, (n % 7)::INT AS v FROM (SELECT SEQ4() * 7919 % " + ROWS
                + " AS n FROM TABLE(GENERATOR(ROWCOUNT => " + ROWS + ")))";
        bench.createTable("a", rows);
        bench.createTable("b", rows);
        bench.write("INSERT INTO a " + rows);
        bench.write("INSERT INTO b " + rows + " WHERE n % 5 = 0");
    }

    @AfterAll
    static void stop() {
        bench.close();
        executor.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t, LAG(v) OVER (ORDER BY t) AS x, LEAD(v, 2) OVER (ORDER BY t) AS y FROM a",
                "SELECT t, AVG(v) OVER (PARTITION BY k ORDER BY t DESC ROWS 3 PRECEDING) AS x FROM a",
                "SELECT t, SUM(v) OVER (ORDER BY DATEADD(day, t, '2000-01-01'::DATE) RANGE INTERVAL '1 week' PRECEDING) AS x FROM a",
                "SELECT t, LAG(NULLIF(v, 0)) IGNORE NULLS OVER (ORDER BY t) AS x FROM a",
                "SELECT a.t, b.v FROM a ASOF JOIN b MATCH_CONDITION (a.t >= b.t) ON a.k = b.k",
                "SELECT a.t, a.v, b.v AS w FROM a JOIN b ON b.t BETWEEN a.t - 5 AND a.t + 5",
                "SELECT a.t, a.v, b.v AS w FROM a LEFT JOIN b ON b.k = a.k AND a.t BETWEEN b.t AND b.t + b.v",
                "SELECT t FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.t > a.t AND b.t < a.t + 3 AND b.v > a.v)"
            })
    void aChangeAnywhereReadsItsNeighbours(String query) {
        check(query, round -> {
            int t = 5 * (67 * round % (ROWS / 5));
            return List.of(
                    "UPDATE a SET v = v + 1 WHERE t = " + t,
                    "DELETE FROM b WHERE t = " + t,
                    "INSERT INTO b VALUES (" + t + ", 0, 3)");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t, SUM(v) OVER (ORDER BY t) AS x, RANK() OVER (ORDER BY t) AS y FROM a",
                "SELECT t, ROW_NUMBER() OVER (PARTITION BY k ORDER BY t) AS x, FIRST_VALUE(v) OVER (PARTITION BY k ORDER BY t) AS y FROM a"
            })
    void aChangeNearTheEndOfARunningFrameReadsTheRest(String query) {
        check(
                query,
                round -> List.of(
                        "INSERT INTO a VALUES (" + (ROWS + round) + ", 0, 1)",
                        "UPDATE a SET v = v + 1 WHERE t = " + (ROWS - 3)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM a QUALIFY RANK() OVER (PARTITION BY k ORDER BY t) <= 3",
                "SELECT t, SUM(v) AS s FROM a GROUP BY t ORDER BY t LIMIT 5",
                "SELECT a.t, x.v FROM a JOIN a x ON x.t = a.t + 1 ORDER BY a.t LIMIT 3"
            })
    void aLeaderThatLeavesReadsTheNext(String query) {
        check(query, round -> List.of("DELETE FROM a WHERE t = (SELECT MIN(t) FROM a)"));
    }

    private static void check(String query, IntFunction<List<String>> changes) {
        int number = NAMES.incrementAndGet();
        String table = "t" + number;
        bench.createDynamicTable(table, query, RefreshMode.INCREMENTAL);
        for (int round = 0; round < 4; round++) {
            for (String change : changes.apply(4 * number + round)) {
                bench.write(change);
                long read = bench.refresh(table)
                        .map(outcome -> outcome.statistics().rowsRead())
                        .orElse(0L);
                if (round == 3) {
                    assertThat(read).as("%s after %s", query, change).isLessThan(MOST_ROWS_READ);
                }
                bench.tendIndexes();
            }
        }
        Verifier.Verdict verdict = bench.verify(table);
        assertThat(verdict.missingRows() + verdict.extraRows()).isZero();
    }
}
