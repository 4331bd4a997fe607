package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Counts what the histories say that lookups have read of tables of several row groups. */
@ExtendWith(SharedFirn.class)
class PointLookupTest {
    private static final String PARCELS = " AS SELECT SEQ8() * 7919 % 368640 AS code, SEQ8() % 3 AS depot"
            + " FROM TABLE(GENERATOR(ROWCOUNT => 368640))";

    @Test
    void searchOptimizationNarrowsALookupAlsoAfterReclustering(Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            sql.execute("CREATE TABLE parcels" + PARCELS);
            sql.executeScript("""
                    CREATE TABLE depots AS SELECT SEQ8() AS depot FROM TABLE(GENERATOR(ROWCOUNT => 3));
                    CREATE VIEW tracked AS SELECT code AS number, depot FROM parcels;
                    CREATE STREAM moves ON TABLE parcels;
                    CREATE STREAM arrivals ON TABLE parcels APPEND_ONLY = TRUE;
                    CREATE DYNAMIC TABLE few TARGET_LAG = '1 day' AS SELECT * FROM parcels WHERE code < 3;""");
            String byCode = "SELECT COUNT(*) FROM tracked JOIN depots USING (depot) WHERE number = 200000";
            long whole = scanned(sql, byCode, "1");

            sql.execute("ALTER TABLE parcels ADD SEARCH OPTIMIZATION ON EQUALITY(code)");
            assertThat(scanned(sql, byCode, "1")).isLessThan(whole / 20);

            sql.execute("ALTER TABLE parcels CLUSTER BY (depot)");

            // The rows have new positions, so the index is built afresh.
            await().atMost(Duration.ofSeconds(60)).until(() -> scanned(sql, byCode, "1") < whole / 20);
            assertThat(sql.execute("SELECT * FROM moves UNION ALL SELECT * FROM arrivals")
                            .text())
                    .isEmpty();
            sql.executeScript("DELETE FROM parcels WHERE code = 1; ALTER DYNAMIC TABLE few REFRESH");
            assertThat(sql.execute("SELECT code FROM few ORDER BY 1").text())
                    .containsExactly(List.of("0"), List.of("2"));
            assertThat(sql.execute("SELECT code FROM moves").text()).containsExactly(List.of("1"));
            sql.execute("DROP TABLE parcels");
        }
    }

    @Test
    void searchOptimizationOfATableWithoutAFirstLoadRefusesNoIndex(Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            sql.executeScript("""
                    CREATE TABLE tags (code INT);
                    CREATE DYNAMIC TABLE later TARGET_LAG = DOWNSTREAM INITIALIZE = ON_SCHEDULE AS SELECT code FROM tags;
                    ALTER DYNAMIC TABLE later ADD SEARCH OPTIMIZATION ON EQUALITY(code)""");
            assertThat(sql.execute("SELECT state FROM TABLE(information_schema.key_indexes('later'))")
                            .text())
                    .isEmpty();
        }
    }

    @Test
    void aPrimaryKeyServesKeyedStatementsAndRefreshesAndShowsItsUse(Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            sql.execute("CREATE TABLE crates (code INT PRIMARY KEY, depot INT)" + PARCELS);
            sql.executeScript("""
                    CREATE TABLE scans (code INT, depot INT);
                    CREATE DYNAMIC TABLE seen TARGET_LAG = DOWNSTREAM
                      AS SELECT s.code, c.depot FROM scans s JOIN crates c ON c.code = s.code;""");
            long whole = scanned(sql, "SELECT COUNT(*) FROM crates WHERE code = 7", "1");
            String listing = "SELECT \"KEY\", state, \"ROWS\" FROM TABLE(information_schema.key_indexes('"
                    + sql.currentSchema().orElseThrow() + ".crates'))";
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> sql.execute(listing).text().equals(List.of(List.of("CODE", "READY", "368640"))));

            sql.executeScript(
                    "INSERT INTO scans VALUES (5, 50), (90001, 60), (360000, 70); ALTER DYNAMIC TABLE seen REFRESH");
            assertThat(sql.execute("""
                            SELECT indexes[0]:lookups, indexes[0]:rowsFound, rows_read < 20
                            FROM TABLE(information_schema.dynamic_table_refresh_history(NAME => CURRENT_SCHEMA() || '.seen'))
                            WHERE refresh_action = 'INCREMENTAL'""").text()).containsExactly(List.of("3", "3", "true"));
            assertThat(indexesSeenByAMonitor(sql)).containsExactly(List.of("[]"));
            assertThat(sql.execute("EXPLAIN DYNAMIC TABLE seen").text())
                    .anyMatch(line -> String.valueOf(line.get(0)).matches("Index of .*CRATES \\(CODE\\)"));

            for (String statement : List.of(
                    "UPDATE crates SET depot = s.depot FROM scans s WHERE crates.code = s.code",
                    "MERGE INTO crates c USING scans s ON c.code = s.code WHEN MATCHED THEN UPDATE SET depot = c.depot + 1",
                    "UPDATE crates SET depot = depot + 1 WHERE code IN (SELECT code FROM scans)",
                    "DELETE FROM crates WHERE code IN (6, 90002, 360001)")) {
                Result result = sql.execute(statement);
                assertThat(result.text().get(0)).as(statement).contains("3");
                assertThat(scanned(sql, result)).as(statement).isLessThan(whole / 20);
            }
            sql.executeScript("BEGIN; DELETE FROM crates WHERE code = 8");
            assertThat(scanned(sql, "SELECT COUNT(*) FROM crates WHERE code IN (8, 9)", "1"))
                    .isLessThan(whole / 20);
            sql.execute("ROLLBACK");
            assertThat(sql.execute("SELECT code, depot > 50 FROM crates WHERE code IN (5, 6, 8) ORDER BY 1")
                            .text())
                    .containsExactly(List.of("5", "true"), List.of("8", "false"));
            sql.executeScript("DROP DYNAMIC TABLE seen; DROP TABLE crates");
        }
    }

    /** Of the dynamic table alone, and not of its inputs. */
    private static List<List<String>> indexesSeenByAMonitor(Connection sql) {
        String schema = sql.currentSchema().orElseThrow();
        sql.executeScript("""
                CREATE ROLE seen_monitor;
                GRANT USAGE ON DATABASE %s TO ROLE seen_monitor;
                GRANT USAGE ON SCHEMA %s TO ROLE seen_monitor;
                GRANT MONITOR ON DYNAMIC TABLE seen TO ROLE seen_monitor;
                GRANT ROLE seen_monitor TO ROLE sysadmin;
                USE ROLE seen_monitor; USE SECONDARY ROLES NONE""".formatted(schema.substring(0, schema.indexOf('.')), schema));
        List<List<String>> seen = sql.execute("""
                SELECT indexes FROM TABLE(information_schema.dynamic_table_refresh_history())
                WHERE refresh_action = 'INCREMENTAL' AND name = 'SEEN'""").text();
        sql.executeScript("USE ROLE accountadmin; DROP ROLE seen_monitor");
        return seen;
    }

    private static long scanned(Connection sql, String query, String answer) {
        Result result = sql.execute(query);
        assertThat(result.text()).containsExactly(List.of(answer));
        return scanned(sql, result);
    }

    private static long scanned(Connection sql, Result result) {
        return Long.parseLong(
                sql.execute("SELECT bytes_scanned FROM TABLE(information_schema.query_history_by_session())"
                                + " WHERE query_id = '" + result.queryId() + "'")
                        .text()
                        .get(0)
                        .get(0));
    }
}
