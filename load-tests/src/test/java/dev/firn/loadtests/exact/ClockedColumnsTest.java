package dev.firn.loadtests.exact;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table whose select list reads the clock equals its query, in every version, and a change of one row writes little. */
class ClockedColumnsTest {
    private static final int ROWS = 3000;
    private static final String STAMPED =
            "SELECT id, k, CURRENT_TIMESTAMP() AS seen, DATEDIFF(hour, at, CURRENT_TIMESTAMP()) AS age FROM a";
    private static final String SMALL = "(SELECT k, v, at, CURRENT_TIMESTAMP() AS seen FROM b)";

    private static Executor executor;
    private static Path store;
    private Workbench bench;

    @BeforeAll
    static void start(@TempDir Path folder) {
        store = folder.resolve("store");
        executor = new Executor(ExecutorSettings.defaults(store, folder.resolve("scratch")));
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    @BeforeEach
    void open() {
        bench = new Workbench(
                executor,
                store,
                new Tuning(122_880, 8, 1000, Width.NARROW, 8192, 1024),
                Instant.parse("2031-01-02T07:00:00Z"),
                IndexSettings.EAGER);
    }

    @AfterEach
    void close() {
        bench.close();
    }

    private void load(int rows) {
        for (String table : List.of("a", "b")) {
            String sql =
                    "SELECT n::INT AS id, (n % 1000)::INT AS k, (n % 3)::INT AS v, PARSE_JSON('{\"x\":' || n || '}') AS j,"
                            + " IFF(n = 3, NULL, DATEADD(hour, 7 * n, '2031-01-01'::TIMESTAMP_NTZ)) AS at"
                            + " FROM (SELECT SEQ4() * 7919 % " + rows + " AS n FROM TABLE(GENERATOR(ROWCOUNT => " + rows
                            + ")))";
            bench.createTable(table, sql);
            bench.write("INSERT INTO " + table + " " + sql + (table.equals("b") ? " WHERE n % 2 = 0" : ""));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                STAMPED,
                "SELECT SYSDATE() AS a, CURRENT_TIME AS b, GETDATE()::TIMESTAMP_NTZ(3) AS c, CURRENT_DATE AS d FROM a",
                "SELECT id, CONVERT_TIMEZONE('Asia/Tokyo', CURRENT_TIMESTAMP()) AS a, TO_CHAR(SYSDATE(), 'HH24') || v AS b FROM a",
                "SELECT id, CASE WHEN v = 0 THEN 0 WHEN at < CURRENT_TIMESTAMP() - INTERVAL '9 hours' THEN j:x::INT / v END AS a FROM a",
                "SELECT id, DIV0(v, GREATEST(DATEDIFF(day, at, SYSDATE()), 0)) AS a, NULLIF(CURRENT_DATE - at::DATE, 0) AS b FROM a",
                "SELECT k, CASE ROUND(DATEDIFF(hour, at, seen) / 24) WHEN 1 THEN 'day' ELSE 'other' END AS a FROM "
                        + SMALL,
                "SELECT v, SUM(id) AS s, DATEDIFF(minute, MAX(at), CURRENT_TIMESTAMP()) AS a FROM a GROUP BY v",
                "SELECT v, CURRENT_TIMESTAMP() AS seen, COUNT(*) AS n FROM a GROUP BY ALL",
                "SELECT COUNT(*) AS n, CURRENT_TIMESTAMP() AS seen FROM a",
                "SELECT DISTINCT CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS seen FROM b WHERE id = 2",
                "SELECT v, id, SYSDATE() AS seen FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY v ORDER BY id) = 1",
                "SELECT a.id, x.seen, y.seen AS other FROM a LEFT JOIN " + SMALL + " x ON x.k = a.k FULL JOIN " + SMALL
                        + " y ON y.k = a.k + 1",
                "SELECT id, at::TIMESTAMP_LTZ AS seen FROM a UNION ALL SELECT k, seen FROM " + SMALL
                        + " UNION ALL SELECT id, DATEADD(hour, v, CURRENT_TIMESTAMP()) FROM a",
                "SELECT v, CURRENT_TIMESTAMP() AS seen FROM a UNION SELECT k, seen FROM " + SMALL,
                "WITH n AS (SELECT CURRENT_TIMESTAMP() AS now) SELECT id, now FROM a JOIN n ON a.at < n.now",
                "SELECT f.value AS x, age FROM (" + STAMPED
                        + "), LATERAL FLATTEN(ARRAY_CONSTRUCT(id, k)) f WHERE age > 0"
            })
    void everyVersionEqualsTheQueryAndItsChangesFoldToTheNext(String query) {
        load(12);
        bench.createDynamicTable("t", query, RefreshMode.INCREMENTAL);
        Map<Long, List<List<@Nullable Object>>> versions = new TreeMap<>(Map.of(bench.version("t"), bench.rows(query)));
        for (String change : List.of(
                "INSERT INTO a (id, k, v, at) VALUES (20, 2, 1, '2031-01-02'); DELETE FROM b WHERE id = 2",
                "UPDATE a SET at = DATEADD(day, -3, at), v = 2 WHERE id < 2; UPDATE b SET k = 5 WHERE id = 4",
                "UPDATE a SET j = NULL WHERE id = 9; UPDATE b SET j = NULL")) {
            List.of(change.split("; ")).forEach(bench::write);
            bench.advance(Duration.ofMinutes(40));
            assertThat(bench.refresh("t").orElseThrow().reason()).isNull();
            versions.put(bench.version("t"), bench.rows(query));
            bench.advance(Duration.ofHours(11));
        }
        bench.invalidate("t", true);
        bench.refresh("t");
        versions.put(bench.version("t"), bench.rows(query));
        assertThat(bench.verify("t")).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
        bench.compact();
        bench.restart();
        List<List<@Nullable Object>> folded = new ArrayList<>();
        versions.forEach((version, rows) -> {
            assertThat(bench.rowsAt("t", version)).containsExactlyInAnyOrderElementsOf(rows);
            List<List<@Nullable Object>> changes = bench.changes("t", version - 1, version);
            for (List<@Nullable Object> row : changes) {
                List<@Nullable Object> values = row.subList(0, row.size() - 1);
                assertThat(
                                String.valueOf(row.get(values.size())).equals("1")
                                        ? folded.add(values)
                                        : folded.remove(values))
                        .isTrue();
            }
            assertThat(folded).containsExactlyInAnyOrderElementsOf(rows);
        });
    }

    @Test
    void oneRowWritesOneRowAndOnlyConsumersThatNeedTheValuesPay() {
        load(ROWS);
        Map<String, String> tables = new LinkedHashMap<>();
        tables.put("t", STAMPED);
        tables.put("ignores", "SELECT t.id, b.v FROM t JOIN b ON b.k = t.k AND b.id = t.id");
        tables.put("passes", "SELECT t.*, b.v FROM t LEFT JOIN b ON b.id = t.id");
        tables.put("computes", "SELECT id, k, seen::DATE AS day, IFF(age > 0, 'past', 'ahead') AS phase FROM passes");
        tables.put("stamps", "SELECT id, seen, SYSDATE() AS own FROM t");
        tables.put("filters", "SELECT id FROM t WHERE age > 0");
        tables.put("groups", "SELECT seen, COUNT(*) AS n FROM t GROUP BY seen");
        tables.forEach((name, query) -> bench.createDynamicTable(name, query, RefreshMode.INCREMENTAL));
        for (int round = 1; round <= 3; round++) {
            bench.write("UPDATE a SET k = k + 1 WHERE id = " + 622 * round);
            bench.advance(Duration.ofHours(5));
            for (String name : tables.keySet()) {
                RefreshOutcome outcome = bench.refresh(name).orElseThrow();
                if (round == 3 && List.of("t", "ignores", "passes", "computes").contains(name)) {
                    assertThat(outcome.statistics().rowsRead()).as(name).isLessThan(50);
                    assertThat(requireNonNull(outcome.edit()).inserted()).isEqualTo(name.equals("ignores") ? 0 : 1);
                    assertThat(outcome.edit().deleted()).isEqualTo(1);
                }
                assertSame(name, requireNonNull(tables.get(name)));
            }
            bench.tendIndexes();
        }
        bench.advance(Duration.ofDays(1));
        bench.write("DELETE FROM b WHERE id = 2");
        for (String name : List.of("ignores", "passes", "computes")) {
            assertThat(bench.refresh(name).orElseThrow().reason()).isNull();
            assertSame(name, requireNonNull(tables.get(name)));
        }
        bench.advance(Duration.ofDays(3));
        tables.keySet().forEach(name -> assertThat(bench.refresh(name)).isEmpty());
        tables.keySet()
                .forEach(name -> assertThat(bench.verify(name)).isEqualTo(new Verifier.Verdict(0, 0, List.of())));
    }

    @ParameterizedTest
    @EnumSource(names = {"INCREMENTAL", "FULL"})
    void aRowThatTimeMakesFailFailsTheRefreshAndLeavesTheTableReadable(RefreshMode mode) {
        load(12);
        String query = "SELECT id, 1 / DATEDIFF(hour, at, CURRENT_TIMESTAMP()) AS rate FROM a";
        bench.createDynamicTable("t", query, mode);
        List<List<@Nullable Object>> before = bench.rows(query);
        bench.advance(Duration.ofHours(5));
        bench.write("DELETE FROM a WHERE id = 11");
        assertThatThrownBy(() -> bench.refresh("t")).hasMessageContaining("RATE: Division by zero");
        assertThat(bench.rows("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(before);
        bench.write("DELETE FROM a WHERE id = 4");
        bench.refresh("t");
        assertSame("t", query);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT v, AVG(DATEDIFF(hour, at, CURRENT_TIMESTAMP())) AS age FROM a GROUP BY v",
                "SELECT age, COUNT(*) AS n FROM (" + STAMPED + ") GROUP BY age",
                "SELECT id, RANK() OVER (ORDER BY age) AS place FROM (" + STAMPED + ")",
                "SELECT TRANSFORM([v], x -> x::INT + HOUR(CURRENT_TIMESTAMP())) AS hours FROM a"
            })
    void whatCannotBeLiftedRecomputesAndIsVerifiedAtTheInstantOfThat(String query) {
        load(12);
        assertThat(bench.createDynamicTable("t", query, RefreshMode.AUTO).reason())
                .contains("CURRENT_TIMESTAMP");
        assertSame("t", query);
        bench.advance(Duration.ofDays(2));
        assertThat(bench.refresh("t")).isEmpty();
        assertThat(bench.verify("t")).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
    }

    private void assertSame(String table, String query) {
        assertThat(HashMultiset.create(bench.rows("SELECT * FROM " + table)))
                .as(table)
                .isEqualTo(HashMultiset.create(bench.rows(query)));
    }
}
