package dev.firn.loadtests.exact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Leaders, windows and range joins equal a recompute after random changes full of ties and NULLs. The first have no indexes. */
class OrderedRulesTest {
    private static final long SEED = Long.getLong("firn.seed", 19);
    private static final int ROUNDS = Integer.getInteger("firn.rounds", 8);
    private static final String COLUMNS = "SELECT 1::INT AS id, 1::INT AS k, 1::INT AS t, 1::NUMBER(9, 1) AS v";
    private static final String AT = "DATEADD(hour, 7 * t, '2031-03-01'::TIMESTAMP_LTZ)";

    private static Executor executor;
    private static Path store;

    private final Random random = new Random(SEED);
    private int ids;

    @BeforeAll
    static void start(@TempDir Path folder) {
        store = folder.resolve("store");
        executor = new Executor(new ExecutorSettings(store, folder.resolve("scratch"), 2L << 30, 1));
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    /** Each call stands for itself, with {@code $} for a partition and an order. */
    private static List<String> windows(String... calls) {
        return Lists.generate(
                calls.length,
                i -> "SELECT id, "
                        + calls[i].replace("$", i % 2 == 0 ? "PARTITION BY k ORDER BY t" : "ORDER BY t DESC")
                        + " AS w FROM a");
    }

    static Stream<List<String>> queries() {
        return Stream.of(
                windows(
                        "LAG(v) OVER ($)",
                        "LEAD(v, 3, k) OVER ($) AS u, LAG(v, -1) OVER (ORDER BY v, t)",
                        "AVG(v) OVER ($ ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)",
                        "LAST_VALUE(v) OVER ($ ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING)",
                        "MAX(v) OVER ($ ROWS BETWEEN 2 FOLLOWING AND 3 FOLLOWING) AS u, COUNT(v) OVER ($ RANGE CURRENT ROW)",
                        "SUM(v) OVER ($ RANGE BETWEEN 3 PRECEDING AND 1 FOLLOWING)",
                        "SUM(v) OVER (PARTITION BY k ORDER BY " + AT + " RANGE INTERVAL '1 day' PRECEDING)"),
                windows(
                        "SUM(v) OVER ($) AS u, ROW_NUMBER() OVER ($)",
                        "RANK() OVER ($) AS u, DENSE_RANK() OVER ($)",
                        "MIN(v) OVER ($ ROWS UNBOUNDED PRECEDING) AS u, FIRST_VALUE(v) OVER ($)",
                        "AVG(v) OVER ($ ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING)",
                        "SUM(v) OVER ($ ROWS BETWEEN UNBOUNDED PRECEDING AND 2 FOLLOWING)",
                        "COUNT(v) OVER ($ ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)",
                        "MAX(v) OVER ($) AS u, FIRST_VALUE(v) IGNORE NULLS OVER ($ ROWS UNBOUNDED PRECEDING)",
                        "NTILE(3) OVER ($) AS u, LAG(v) OVER ($)"),
                windows(
                        "SUM(v / 7::FLOAT) OVER ($ ROWS 2 PRECEDING) AS u, MEDIAN(v) OVER ($ ROWS 2 PRECEDING)",
                        "MAX(IFF(v = 8 AND k = 1, 'NaN', v::TEXT)::FLOAT) OVER ($) AS u, MIN(v::TEXT) OVER ($)",
                        "FIRST_VALUE(OBJECT_CONSTRUCT('v', v)) OVER ($) AS u, MAX(v::VARIANT) OVER ($) AS x, LAG(NULL) OVER ($)",
                        "FIRST_VALUE(" + AT + "::TIMESTAMP_TZ) OVER ($) AS u, ARRAY_AGG(v) OVER ($ ROWS 1 PRECEDING)",
                        "CONDITIONAL_CHANGE_EVENT(v) OVER ($) AS u, COUNT(*) OVER (ORDER BY v::VARIANT)"),
                Lists.concat(
                        windows(
                                "LAG(v) IGNORE NULLS OVER ($)",
                                "LAST_VALUE(v) IGNORE NULLS OVER ($ ROWS UNBOUNDED PRECEDING)",
                                "LEAD(v) IGNORE NULLS OVER ($)",
                                "FIRST_VALUE(v) IGNORE NULLS OVER ($ ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)"),
                        List.of(
                                "SELECT a.id, b.v FROM a ASOF JOIN b MATCH_CONDITION (a.t >= b.t) ON a.k = b.k",
                                "SELECT a.id, b.v FROM a ASOF JOIN b MATCH_CONDITION (a.t < b.t)")),
                List.of(
                        "SELECT * FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY t DESC) <= 5",
                        "SELECT * FROM a QUALIFY RANK() OVER (PARTITION BY k ORDER BY v) <= 4",
                        "SELECT * FROM a WHERE v > 1 QUALIFY DENSE_RANK() OVER (ORDER BY t) <= 4",
                        "SELECT k, t, SUM(v) AS s FROM a GROUP BY k, t ORDER BY s DESC NULLS LAST LIMIT 8",
                        "SELECT a.id, b.v FROM a JOIN b ON a.t = b.t AND a.k = b.k ORDER BY a.t LIMIT 4",
                        "SELECT id FROM a WHERE t NOT IN (SELECT t FROM b WHERE t > 0)"
                                + " QUALIFY DENSE_RANK() OVER (PARTITION BY k ORDER BY t) <= 2",
                        "SELECT id FROM (SELECT * FROM a UNION ALL SELECT * FROM b) ORDER BY t LIMIT 9"),
                List.of(
                        "SELECT a.id, b.id AS other FROM a, b WHERE b.t BETWEEN a.t - 1 AND a.t + 1",
                        "SELECT a.id, b.id AS other FROM a FULL JOIN b ON a.k = b.k AND a.v > b.v - 0.25 AND a.v < b.t",
                        "SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.t > a.t)",
                        "SELECT a.id, c.v FROM a JOIN b ON a.t BETWEEN b.t AND b.t + b.k JOIN a c ON c.id = b.id + 1",
                        "SELECT a.id, x.v FROM a LEFT JOIN (SELECT b.t, c.v FROM b JOIN a c ON c.id = b.id + 1) x"
                                + " ON x.t > a.t AND x.t <= a.t + 2",
                        "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM (SELECT " + AT + " AS since, v FROM b) x WHERE "
                                + AT + " BETWEEN since AND DATEADD(hour, v, since))"));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aRefreshEqualsARecompute(List<String> queries) {
        Tuning tuning = new Tuning(4096, 1, 4, Width.NARROW, 8192, 1024);
        Workbench bench = new Workbench(executor, store, tuning, Instant.EPOCH, IndexSettings.EAGER);
        for (String table : List.of("a", "b")) {
            bench.createTable(table, COLUMNS);
        }
        bench.write(insert("a", 150));
        bench.write(insert("b", 40));
        for (int i = 0; i < queries.size(); i++) {
            bench.createDynamicTable("d" + i, queries.get(i), RefreshMode.INCREMENTAL);
        }
        for (int round = 0; round < ROUNDS; round++) {
            for (int writes = 1 + random.nextInt(4); writes > 0; writes--) {
                bench.write(change(random.nextInt(3) == 0 ? "b" : "a"));
            }
            for (int i = 0; i < queries.size(); i++) {
                String where = "seed " + SEED + ", round " + round + ": " + queries.get(i);
                bench.refresh("d" + i)
                        .ifPresent(outcome -> assertThat(outcome.action())
                                .as("%s %s", where, outcome)
                                .isEqualTo(RefreshOutcome.Action.INCREMENTAL));
                Verifier.Verdict verdict = bench.verify("d" + i);
                assertThat(verdict.missingRows() + verdict.extraRows())
                        .as(where)
                        .isZero();
            }
            bench.tendIndexes();
        }
        assertThat(bench.indexes()).anyMatch(index -> index.lookups() > 0);
        bench.close();
    }

    private String change(String table) {
        int t = random.nextInt(3) == 0 ? random.nextInt(4) : random.nextInt(60);
        String rows = random.nextBoolean()
                ? " WHERE id % 23 = " + random.nextInt(23)
                : " WHERE t BETWEEN " + t + " AND " + (t + random.nextInt(3));
        return switch (random.nextInt(5)) {
            case 0 -> "DELETE FROM " + table + rows;
            case 1 -> "UPDATE " + table + " SET v = " + value(9, 2) + rows;
            case 2 -> "UPDATE " + table + " SET t = " + value(60, 12) + ", k = " + value(3, 6) + rows;
            default -> insert(table, 1 + random.nextInt(6));
        };
    }

    private String insert(String table, int rows) {
        return "INSERT INTO " + table + " VALUES "
                + String.join(
                        ", ",
                        Lists.generate(
                                rows,
                                i -> "(" + ids++ + ", " + value(3, 6) + ", " + value(60, 30) + ", " + value(9, 3)
                                        + ")"));
    }

    private String value(int bound, int nullOneIn) {
        return random.nextInt(nullOneIn) == 0 ? "NULL" : Integer.toString(random.nextInt(bound));
    }
}
