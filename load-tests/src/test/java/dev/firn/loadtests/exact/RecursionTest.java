package dev.firn.loadtests.exact;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.ExecutorUse;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recursive CTEs under random changes, against the same query run afresh by DuckDB's own recursion. */
class RecursionTest {
    private static final long SEED = Long.getLong("firn.seed", 19);
    private static final int CHANGES = Integer.getInteger("firn.changes", 6);
    private static final Instant START = Instant.parse("2031-01-01T08:00:00Z");

    /** An edge leads from a lower number to a higher one in {@code tree}, and anywhere in {@code links}. */
    private static final String WALK =
            "WITH RECURSIVE w (id, n) AS (SELECT id, qty FROM tree WHERE parent < 2 UNION ALL %s) ";

    private static final String CHILDREN = "SELECT t.id, w.n + t.qty FROM w JOIN tree t ON t.parent = w.id";
    private static final String ALL = "SELECT * FROM w";

    private static final List<String> QUERIES = List.of(
            """
            WITH RECURSIVE w (id, depth, path, unused) AS (
              SELECT id, 0, id::VARCHAR, qty FROM tree WHERE parent IS NULL OR parent = 0
              UNION ALL SELECT t.id, depth + 1, path || '/' || t.id, t.qty FROM tree t JOIN w ON t.parent = w.id)
            SELECT id, depth, path FROM w""",
            walk(
                    "SELECT t.id, w.n * t.qty FROM w, tree t WHERE t.parent = w.id",
                    "SELECT id, SUM(n) AS n FROM w GROUP BY id"),
            walk(CHILDREN, "SELECT COUNT(*) AS n FROM w"),
            walk("SELECT t.id, w.n FROM tree t RIGHT JOIN w ON t.parent = w.id WHERE w.id IS NOT NULL", ALL),
            walk("SELECT t.id, x.n FROM tree t, LATERAL (SELECT n + t.qty AS n FROM w WHERE w.id = t.parent) x", ALL),
            walk(
                    CHILDREN
                            + " WHERE t.id < 4 OR EXISTS (SELECT 1 FROM links l WHERE l.parent < t.id AND l.id > t.id)",
                    ALL),
            """
            WITH RECURSIVE w (id, at, doc, nothing) AS (
              SELECT id, '2031-01-01 00:00:00.000000001 +01:00'::TIMESTAMP_TZ, OBJECT_CONSTRUCT('q', qty), NULL
              FROM tree WHERE parent < 2
              UNION ALL SELECT t.id, DATEADD(hour, t.id, w.at), OBJECT_CONSTRUCT('up', doc), NULL
              FROM w JOIN tree t ON t.parent = w.id AND w.at < '2031-01-01 12:00:00 +01:00'::TIMESTAMP_TZ)
            SELECT * FROM w""",
            walk(
                    CHILDREN,
                    "SELECT w.id, l.qty, RANK() OVER (PARTITION BY w.id ORDER BY n) AS r FROM w LEFT JOIN links l ON l.id = w.id"),
            walk(CHILDREN, "SELECT a.id, b.n FROM w a JOIN w b ON a.n = b.id"),
            walk(CHILDREN, "SELECT id, (SELECT MAX(n) FROM w WHERE w.id < links.id) AS n FROM links"),
            walk(CHILDREN + " UNION ALL SELECT w.id + 3, NULL FROM w WHERE w.id < 5", ALL),
            walk(
                    "SELECT t.id, l.qty FROM w JOIN tree t ON t.parent = w.id LEFT JOIN links l ON l.id = t.id AND l.qty <> w.n",
                    ALL),
            walk("SELECT COALESCE(t.id, 9), t.qty FROM w LEFT JOIN tree t ON t.parent = w.id WHERE w.id < 9", ALL),
            walk(CHILDREN + " WHERE NOT EXISTS (SELECT 1 FROM links l WHERE l.id = t.id AND l.qty = w.n)", ALL),
            walk(CHILDREN + " WHERE w.id NOT IN (SELECT id FROM links WHERE qty = 2)", ALL),
            walk(
                    "SELECT t.id, (SELECT COUNT(*) FROM links l WHERE l.parent = w.id) FROM w JOIN tree t ON t.parent = w.id",
                    ALL),
            walk("SELECT (SELECT MIN(l.id) FROM links l WHERE l.id > w.id), n FROM w WHERE id IS NOT NULL", ALL),
            walk(
                    "SELECT id + 2, (SELECT l.qty FROM links l WHERE l.id <= w.id ORDER BY l.id DESC, l.qty LIMIT 1) FROM w WHERE id < 7",
                    ALL),
            walk(
                    "SELECT g.id, g.n FROM w JOIN (SELECT parent, MAX(id) AS id, SUM(qty) AS n FROM tree GROUP BY 1) g ON g.parent = w.id",
                    ALL),
            walk(
                    "SELECT id + f.value::INT, n FROM w, LATERAL FLATTEN(INPUT => ARRAY_CONSTRUCT(2, 3)) f WHERE id < 5",
                    ALL),
            walk(CHILDREN, """
                    , v (id, hops) AS (SELECT id, 0 FROM w WHERE n = 2
                      UNION ALL SELECT l.id, hops + 1 FROM v JOIN links l ON l.parent = v.id JOIN w ON w.id = l.id WHERE hops < 2)
                    SELECT * FROM v"""),
            """
            WITH RECURSIVE w (id, seen, cost) AS (
              SELECT id, ARRAY_CONSTRUCT(id), 0::FLOAT FROM tree WHERE parent < 3
              UNION ALL SELECT l.id, ARRAY_APPEND(seen, l.id), cost + l.qty / 3 FROM w JOIN links l ON l.parent = w.id
              WHERE NOT ARRAY_CONTAINS(l.id::VARIANT, seen))
            SELECT * FROM w""",
            """
            WITH RECURSIVE w (n) AS (
              SELECT MIN(id) FROM tree UNION ALL SELECT n + 1 FROM w WHERE n < (SELECT SUM(qty) FROM links))
            SELECT n, COUNT(l.id) AS links FROM w LEFT JOIN links l ON l.id = n GROUP BY n""",
            """
            WITH RECURSIVE w (day) AS (
              SELECT DATEADD(day, -MAX(id), '2031-01-01'::DATE) FROM links
              UNION ALL SELECT DATEADD(day, 1, day) FROM w WHERE day < CURRENT_DATE())
            SELECT * FROM w""");

    private static Executor executor;
    private static Path store;

    private static String walk(String step, String reader) {
        return WALK.formatted(step) + reader;
    }

    @BeforeAll
    static void start(@TempDir Path folder) {
        store = folder.resolve("store");
        executor = new Executor(ExecutorSettings.defaults(store, folder.resolve("scratch")));
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    static IntStream queries() {
        return IntStream.range(0, QUERIES.size());
    }

    @ParameterizedTest
    @MethodSource("queries")
    void followsRandomChanges(int number) {
        String query = QUERIES.get(number);
        long seed = SEED + number;
        Dice dice = new Dice(seed);
        Workbench bench = bench(dice.oneIn(4) ? ExecutorMix.of(seed).of(executor, seed) : executor, dice.oneIn(2));
        bench.write(insert(dice, "tree", 10));
        bench.write(insert(dice, "links", 8));
        bench.createDynamicTable("d", query, RefreshMode.INCREMENTAL);
        for (int i = 0; i < CHANGES; i++) {
            List<String> changes = Lists.generate(1 + dice.below(3), any -> change(dice));
            changes.forEach(bench::write);
            bench.advance(Duration.ofHours(9));
            String context = "seed " + SEED + ": " + query + " after " + changes;
            bench.refresh("d").ifPresent(outcome -> {
                assertThat(outcome.reason()).as(context).isNull();
                assertThat(requireNonNull(outcome.statistics().executors()).reasons())
                        .as(context)
                        .doesNotContain(ExecutorUse.FAULT);
            });
            assertThat(bench.rows("SELECT * FROM d"))
                    .as(context)
                    .containsExactlyInAnyOrderElementsOf(bench.rows(query));
        }
        long version = bench.version("d");
        bench.invalidate("d", false);
        bench.refresh("d");
        assertThat(bench.version("d")).as("A recompute finds the same keys").isEqualTo(version);
    }

    private static String change(Dice dice) {
        String table = dice.pick(List.of("tree", "links"));
        int id = 1 + dice.below(8);
        return switch (dice.below(5)) {
            case 0 -> "DELETE FROM " + table + " WHERE id = " + id;
            case 1 -> "UPDATE " + table + " SET qty = " + dice.expand("«1|2|3|NULL»") + " WHERE id = " + id;
            case 2 -> "UPDATE " + table + " SET parent = " + parent(dice, table, id) + " WHERE id = " + id;
            default -> insert(dice, table, 1 + dice.below(2));
        };
    }

    private static String insert(Dice dice, String table, int rows) {
        return "INSERT INTO " + table + " VALUES "
                + Lists.join(
                        ", ",
                        Lists.generate(rows, any -> 1 + dice.below(8)),
                        id -> "(" + id + ", " + parent(dice, table, id) + ", " + dice.expand("«1|1|2|2|NULL»") + ")");
    }

    private static String parent(Dice dice, String table, int id) {
        return dice.oneIn(10) ? "NULL" : String.valueOf(dice.below(table.equals("tree") ? id : 9));
    }

    @Test
    void aCycleFailsTheRefreshAsItDoesARecomputeUntilItIsRemoved() {
        Workbench bench = bench(executor, false);
        bench.write("INSERT INTO tree VALUES (1, 0, 1), (2, 1, 1), (3, 2, 1), (4, 3, 1)");
        bench.createDynamicTable("d", walk(CHILDREN, ALL), RefreshMode.INCREMENTAL);
        bench.createDynamicTable("whole", walk(CHILDREN, ALL), RefreshMode.FULL);

        // Two ways back, so the rows double with each lap.
        bench.write("INSERT INTO tree VALUES (2, 4, 7), (2, 3, 7)");
        for (String table : List.of("d", "whole")) {
            assertThatThrownBy(() -> bench.refresh(table))
                    .isInstanceOfSatisfying(
                            SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CYCLE))
                    .hasMessageContaining("never ends");
        }
        bench.write("UPDATE tree SET id = 5 WHERE qty = 7");
        assertFollows(bench, walk(CHILDREN, ALL));

        // A cycle that the same change cuts off from the anchor is no part of the result.
        bench.write("UPDATE tree SET parent = 4 WHERE id = 2");
        assertFollows(bench, walk(CHILDREN, ALL));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE tree SET qty = 2 WHERE id = 3", "DELETE FROM tree WHERE id = 3"})
    void aDeepChangeTakesFewerStepsThanItHasRounds(String change) {
        Workbench bench = bench(executor, false);
        bench.write(
                "INSERT INTO tree SELECT n + 2, n + 1, 1 FROM (SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 600)))");
        bench.createDynamicTable("d", walk(CHILDREN, ALL), RefreshMode.INCREMENTAL);
        bench.write(change);
        ExecutorUse use = requireNonNull(
                assertFollows(bench, walk(CHILDREN, ALL)).statistics().executors());
        assertThat(use.inlineSteps() + use.statements()).isLessThan(150);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    SELECT DISTINCT t.id, 1 FROM w JOIN tree t ON t.parent = w.id | has an aggregate or DISTINCT
                    SELECT t.id, RANK() OVER (ORDER BY t.id) FROM w JOIN tree t ON t.parent = w.id | has a window function
                    SELECT id + 1, n FROM (SELECT * FROM w ORDER BY id LIMIT 1) WHERE id < 3 | has a LIMIT
                    SELECT id, qty FROM tree WHERE parent IN (SELECT id FROM w) | reads the CTE in a subquery
                    SELECT a.id + 1, b.n FROM w a JOIN w b ON a.id = b.id AND a.id < 3 | joins the CTE with itself
                    SELECT t.id, n FROM tree t LEFT JOIN w ON t.parent = w.id WHERE n > 0 | padded side of an outer join
                    """)
    void aStepThatIsNotLinearIsRecomputedAndNamed(String step, String form) {
        Workbench bench = bench(executor, false);
        bench.createDynamicTable("d", walk(step, ALL), RefreshMode.AUTO);
        bench.write("INSERT INTO tree VALUES (2, 1, 1), (3, 2, 1), (4, 3, 1)");
        RefreshOutcome outcome = bench.refresh("d").orElseThrow();
        assertThat(outcome.action()).isEqualTo(RefreshOutcome.Action.FULL);
        assertThat(outcome.reason()).contains(form);
        assertThat(bench.rows("SELECT * FROM d")).containsExactlyInAnyOrderElementsOf(bench.rows(walk(step, ALL)));
    }

    private static RefreshOutcome assertFollows(Workbench bench, String query) {
        RefreshOutcome outcome = bench.refresh("d").orElseThrow();
        assertThat(outcome.action()).isEqualTo(RefreshOutcome.Action.INCREMENTAL);
        assertThat(bench.rows("SELECT * FROM d")).containsExactlyInAnyOrderElementsOf(bench.rows(query));
        return outcome;
    }

    /** If {@code restricted}, its few rows are looked up as those of large tables are. */
    private static Workbench bench(Executor on, boolean restricted) {
        Tuning tuning = restricted ? new Tuning(4096, 1, -1, Width.NARROW, 8192, 1024) : Tuning.DEFAULT;
        Workbench bench = new Workbench(on, store, tuning, START);
        List.of("tree", "links")
                .forEach(table -> bench.createTable(table, "SELECT 0::INT AS id, 0::INT AS parent, 0::INT AS qty"));
        return bench;
    }
}
