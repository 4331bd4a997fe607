package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Counts what QUERY_HISTORY says that lookups have read of a table of eight row groups. */
@ExtendWith(SharedFirn.class)
class PointLookupTest {
    @Test
    void searchOptimizationAndClusteringNarrowALookup(Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            sql.executeScript("""
                    CREATE TABLE parcels AS SELECT SEQ8() * 7919 % 983040 AS code, SEQ8() % 8 AS depot
                        FROM TABLE(GENERATOR(ROWCOUNT => 983040));
                    CREATE TABLE depots AS SELECT SEQ8() AS depot FROM TABLE(GENERATOR(ROWCOUNT => 8));
                    CREATE VIEW tracked AS SELECT code AS number, depot FROM parcels;
                    CREATE STREAM moves ON TABLE parcels;
                    CREATE STREAM arrivals ON TABLE parcels APPEND_ONLY = TRUE;
                    CREATE DYNAMIC TABLE few TARGET_LAG = '1 day' AS SELECT * FROM parcels WHERE code < 3;""");
            String byCode = "SELECT COUNT(*) FROM tracked JOIN depots USING (depot) WHERE number = 500000";
            String byDepot = "SELECT COUNT(*) / 122880 = 1 FROM parcels WHERE depot = 3";
            long whole = scanned(sql, byCode, "1");

            sql.execute("ALTER TABLE parcels ADD SEARCH OPTIMIZATION ON EQUALITY(code)");
            assertThat(scanned(sql, byCode, "1")).isLessThan(whole / 3);
            assertThat(scanned(sql, byDepot, "true")).isGreaterThan(whole * 9 / 10);
            sql.execute("ALTER TABLE parcels DROP SEARCH OPTIMIZATION");
            assertThat(scanned(sql, byCode, "1")).isEqualTo(whole);

            sql.execute("ALTER TABLE parcels CLUSTER BY (depot)");
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> scanned(sql, byDepot, "true") < scanned(sql, byCode, "1") / 3);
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

    private static long scanned(Connection sql, String query, String answer) {
        Result result = sql.execute(query);
        assertThat(result.text()).containsExactly(List.of(answer));
        return Long.parseLong(
                sql.execute("SELECT bytes_scanned FROM TABLE(information_schema.query_history_by_session())"
                                + " WHERE query_id = '" + result.queryId() + "'")
                        .text()
                        .get(0)
                        .get(0));
    }
}
