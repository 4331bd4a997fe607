package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.Appender;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which work needs DuckDB, by the count of its statements. The clock stands still, so nothing else runs. */
class InlineStatementsTest {
    /** Enough for the row groups that the work reads to be cached. */
    private static final int FIRST_ROUNDS = 5;

    private static FirnTestKit kit;

    @BeforeAll
    static void start() {
        kit = FirnTestKit.start();
        kit.run("""
                CREATE TABLE snowfall AS
                  SELECT SEQ4()::INT AS id, (SEQ4() % 50)::INT AS station, (SEQ4() % 20)::NUMBER(6, 1) AS cm, 'dry'::VARCHAR AS note
                  FROM TABLE(GENERATOR(ROWCOUNT => 400000)) ORDER BY id;
                CREATE TABLE gusts (station INT, knots NUMBER(5, 1), seen TIMESTAMP_NTZ)""");
    }

    @AfterAll
    static void stop() {
        kit.close();
    }

    @Test
    void smallWritesAndPointQueriesOfALargeTableNeedNone() {
        List<IntFunction<String>> statements = List.of(
                n -> "INSERT INTO snowfall VALUES (" + (500_000 + n) + ", 1, 2.5 * 2, UPPER('wet'))",
                n -> "INSERT INTO snowfall SELECT id + 600000, station, cm, note FROM snowfall WHERE id = " + n,
                n -> "UPDATE snowfall SET cm = cm + 1, note = note || '!' WHERE id = " + (100 + n),
                n -> "DELETE FROM snowfall WHERE id IN (" + (200 + n) + ", " + (300_000 + n) + ")",
                n -> """
                        MERGE INTO snowfall s USING (SELECT * FROM VALUES (%d), (%d)) n (id) ON s.id = n.id
                        WHEN MATCHED THEN UPDATE SET cm = 30 WHEN NOT MATCHED THEN INSERT VALUES (n.id, 3, 12, 'c')""".formatted(300 + n, 700_000 + n),
                n -> "SELECT cm, note FROM snowfall WHERE id = " + (100 + n));
        for (IntFunction<String> statement : statements) {
            assertThat(statementsOnceWarm(n -> kit.run(statement.apply(n))))
                    .as(statement.apply(0))
                    .isZero();
        }
        assertThat(kit.query("SELECT cm, note FROM snowfall WHERE id IN (101, 201, 301, 700001) ORDER BY id"))
                .containsExactly(List.of("2.0", "dry!"), List.of("30.0", "dry"), List.of("12.0", "c"));
    }

    @Test
    void norDoesAnAppendersSmallBatch() {
        try (Appender appender = kit.connection().appender("gusts")) {
            assertThat(statementsOnceWarm(n -> appender.append(List.of(List.of(n, "12.5", "2030-01-01 10:00")))
                            .toCompletableFuture()
                            .join()))
                    .isZero();
        }
        assertThat(kit.query("SELECT SUM(knots) FROM gusts")).containsExactly(List.of("75.0"));
    }

    @Test
    void aBadValueIsWordedAsDuckDbWordsIt() {
        assertThatThrownBy(() -> kit.run("UPDATE snowfall SET cm = note::NUMBER WHERE id = 7"))
                .hasMessageContaining("'dry'");
        assertThatThrownBy(() -> kit.run("SELECT 1 / (cm - 7) FROM snowfall WHERE id = 7"))
                .hasMessageContaining("Division by zero");
    }

    @Test
    void anExpressionWithoutAJavaFormCostsAFewStatementsAndIsNamed() {
        kit.run("""
                CREATE TABLE slopes (id INT, angle FLOAT);
                CREATE DYNAMIC TABLE plain TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT id, angle * 2 AS twice FROM slopes;
                CREATE DYNAMIC TABLE steep TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
                  SELECT id % 2 AS side, COUNT(*) AS n FROM slopes WHERE TAN(angle) > 1 GROUP BY side;
                INSERT INTO slopes VALUES (1, 0.1), (2, 1), (3, 1.2), (4, 1.3);
                ALTER DYNAMIC TABLE plain, steep REFRESH""");
        assertThat(kit.query("SELECT * FROM steep ORDER BY side"))
                .containsExactly(List.of("0", "2"), List.of("1", "1"));
        assertThat(lastRefresh("plain")).containsExactly("INLINE", null, "0");
        assertThat(lastRefresh("steep")).startsWith("MIXED", "TAN");
        assertThat(Integer.parseInt(lastRefresh("steep").get(2))).isBetween(1, 4);
        assertThat(kit.query("EXPLAIN DYNAMIC TABLE steep ->> SELECT DISTINCT \"executor\" FROM $1"))
                .containsExactlyInAnyOrder(List.of("Inline while its rows are few"), List.of("DuckDB, for TAN"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COUNT(*) FROM (SELECT ARRAY_GENERATE_RANGE(0, 300 + id % 2) AS a FROM few), LATERAL FLATTEN(a)",
                "SELECT MAX(REPEAT(note, 20000)) FROM few"
            })
    void fewRowsWithLargeValuesGoToDuckDb(String query) {
        kit.run("CREATE OR REPLACE TABLE few AS SELECT id, note FROM snowfall WHERE id BETWEEN 1000 AND 1499");
        assertThat(statementsOnceWarm(n -> kit.run(query))).isPositive();
    }

    @Test
    void aLargeChangeGoesToDuckDb() {
        kit.run("""
                CREATE TABLE flakes (id INT);
                CREATE DYNAMIC TABLE even TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT id FROM flakes WHERE id % 2 = 0;
                INSERT INTO flakes SELECT SEQ4() FROM TABLE(GENERATOR(ROWCOUNT => 100000));
                ALTER DYNAMIC TABLE even REFRESH""");
        assertThat(lastRefresh("even")).startsWith("DUCKDB", "a large step");
    }

    private static long statementsOnceWarm(IntConsumer work) {
        long before = 0;
        for (int round = 0; round <= FIRST_ROUNDS; round++) {
            kit.advance(Duration.ZERO);
            before = kit.engine().executor().statements();
            work.accept(round);
        }
        return kit.engine().executor().statements() - before;
    }

    private static List<@Nullable String> lastRefresh(String table) {
        return kit.query("""
                        SELECT executor, duckdb_reason, duckdb_statements
                        FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => '%s'))
                        ORDER BY data_timestamp DESC LIMIT 1""".formatted(table)).get(0);
    }
}
