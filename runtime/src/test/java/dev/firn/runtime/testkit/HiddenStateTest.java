package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cluster.NodeConfig;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table keeps no hidden state that costs more than it saves. */
class HiddenStateTest {
    @TempDir
    Path data;

    private FirnTestKit kit;

    @BeforeEach
    void start() {
        kit = new FirnTestKit(data, NodeConfig.EMBEDDED, Instant.parse("2030-01-01T00:00:00Z"));
    }

    @AfterEach
    void stop() {
        kit.firn().close();
    }

    @Test
    void aRecomputeForCostDropsStateUntilSmallChangesRepayIt() {
        kit.run("""
                CREATE TABLE rides AS SELECT SEQ4()::INT AS id, 1::INT AS km FROM TABLE(GENERATOR(ROWCOUNT => 40000));
                CREATE DYNAMIC TABLE result TARGET_LAG = DOWNSTREAM AS
                  SELECT id % 10 AS dock, COUNT(DISTINCT id) AS rides, SUM(km) AS km FROM rides GROUP BY 1""");
        String large = "UPDATE rides SET km = km + 1";
        String small = "INSERT INTO rides SELECT MAX(id) + 1, 1 FROM rides";

        assertThat(after(large)).contains("FULL", "80,000 rows changed", "No hidden state is kept");
        assertThat(hiddenRows()).isZero();
        kit.restart();
        assertThat(after(small)).contains("FULL", "It was built again");
        assertThat(hiddenRows()).isGreaterThan(40_000);
        assertThat(after(small)).contains("INCREMENTAL, 1, 1");

        // That state did not repay its building, so changes of both sizes in turn no longer bring it back.
        for (int round = 0; round < 2; round++) {
            assertThat(after(large)).contains("No hidden state is kept");
            assertThat(after(small)).contains("FULL", "after 1 more small change");
            assertThat(hiddenRows()).isZero();
        }
        assertThat(after(small)).contains("It was built again");
        assertThat(after(small)).contains("INCREMENTAL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, SUM(km) AS km, CURRENT_TIMESTAMP() AS refreshed_at FROM rides GROUP BY id",
                "SELECT id, SUM(km) OVER (PARTITION BY id % 100 ORDER BY id) AS km FROM rides",
                "SELECT * FROM rides QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY km) = 1",
                "WITH RECURSIVE laps (id, lap) AS (SELECT id, km FROM rides"
                        + " UNION ALL SELECT id, lap + 1 FROM laps WHERE lap < 3) SELECT * FROM laps"
            })
    void rowsKeepTheirIdentityWhileStateGoesAndComes(String query) {
        kit.run("""
                CREATE TABLE rides AS SELECT SEQ4()::INT AS id, 1::INT AS km FROM TABLE(GENERATOR(ROWCOUNT => 40000));
                CREATE DYNAMIC TABLE result TARGET_LAG = DOWNSTREAM AS
                """ + query);

        assertThat(after("UPDATE rides SET km = km")).contains("FULL, 0, 0", "No hidden state is kept");
        assertThat(after("UPDATE rides SET km = km WHERE id = 0")).contains("FULL, 0, 0", "It was built again");
        assertThat(after("UPDATE rides SET km = 2 WHERE id = 39999")).contains("INCREMENTAL");
    }

    @Test
    void aSubqueryKeepsOnlyTheGroupsThatTheOuterFilterWants() {
        kit.run("""
                CREATE TABLE parts AS SELECT SEQ4()::INT AS id, 'b' || id % 100 AS brand FROM TABLE(GENERATOR(ROWCOUNT => 1000));
                CREATE TABLE lines AS SELECT SEQ4()::INT AS n, (n % 1000)::INT AS part FROM TABLE(GENERATOR(ROWCOUNT => 3000));
                CREATE DYNAMIC TABLE result TARGET_LAG = DOWNSTREAM AS
                  SELECT id, (SELECT COUNT(*) FROM lines WHERE part = id) AS n FROM parts WHERE brand = 'b7'""");
        // Ten keys, and ten groups.
        assertThat(hiddenRows()).isEqualTo(20);

        assertThat(after("INSERT INTO lines VALUES (0, 7), (0, 8), (0, NULL)")).contains("INCREMENTAL, 1, 1");
        assertThat(after("UPDATE parts SET brand = 'b7' WHERE id = 8")).contains("INCREMENTAL, 1, 0");
        assertThat(after("INSERT INTO parts VALUES (8, 'b7'), (NULL, 'b7'), (5000, 'b7')"))
                .contains("INCREMENTAL, 3, 0");
        assertThat(after("DELETE FROM parts WHERE id > 100; DELETE FROM lines WHERE n = 8"))
                .contains("INCREMENTAL");
        assertThat(kit.query("SELECT * FROM result ORDER BY id")).hasToString("[[7, 4], [8, 3], [8, 3], [null, 0]]");
        assertThat(hiddenRows()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    parts WHERE brand IN ('b1', 'b2')                                           | 4
                    parts WHERE id IN (SELECT part FROM notes WHERE note LIKE 'w%')             | 2
                    parts JOIN notes ON notes.part = id WHERE note = 'worn'                     | 2
                    parts LEFT JOIN notes ON notes.part = id AND note = 'worn'                  | 3
                    parts WHERE NOT EXISTS (SELECT 1 FROM notes WHERE part = id AND note = 'worn') | 3
                    parts WHERE brand = 'b1' OR id > 1                                          | 3
                    """)
    void onlyAFilterThatEveryOuterRowMeetsReducesTheGroups(String outer, long hidden) {
        String query =
                "SELECT id, (SELECT SUM(n) FROM lines WHERE lines.part = id) AS n FROM (SELECT id FROM " + outer + ")";
        kit.run("""
                CREATE TABLE parts (id INT, brand VARCHAR) AS SELECT * FROM VALUES (1, 'b1'), (2, 'b2'), (3, 'b3');
                CREATE TABLE notes (part INT, note VARCHAR) AS SELECT * FROM VALUES (1, 'worn'), (2, 'new');
                CREATE TABLE lines (part INT, n INT) AS SELECT id, id * 10 FROM parts;
                CREATE DYNAMIC TABLE result TARGET_LAG = DOWNSTREAM AS
                """ + query);

        assertThat(kit.query("SELECT * FROM result")).containsExactlyInAnyOrderElementsOf(kit.query(query));
        assertThat(hiddenRows()).isEqualTo(hidden);
    }

    /** Writes, refreshes, verifies, and gives the history's row. */
    private String after(String write) {
        kit.run(write + "; ALTER DYNAMIC TABLE result REFRESH");
        assertThat(kit.query("ALTER DYNAMIC TABLE result VERIFY").get(0)).startsWith("0", "0");
        return kit.query("""
                        SELECT refresh_action, rows_inserted, rows_deleted, refresh_reason
                        FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'result'))
                        ORDER BY data_timestamp DESC LIMIT 1""").toString();
    }

    private long hiddenRows() {
        return Pattern.compile("(\\d+) rows in ")
                .matcher(kit.query("EXPLAIN DYNAMIC TABLE result").toString())
                .results()
                .mapToLong(size -> Long.parseLong(size.group(1)))
                .sum();
    }
}
