package dev.firn.runtime.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.testkit.FirnTestKit;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailingRefreshTest {
    private static FirnTestKit kit;

    @BeforeAll
    static void start() {
        kit = FirnTestKit.start();
    }

    @AfterAll
    static void stop() {
        kit.close();
    }

    @BeforeEach
    void createTables() {
        kit.run("""
                USE ROLE ACCOUNTADMIN;
                CREATE OR REPLACE DATABASE snow;
                CREATE TABLE landed (id INT, cm VARCHAR, station VARCHAR);
                INSERT INTO landed VALUES (1, '3', 'base');
                """);
    }

    private static String cell(String sql) {
        return String.valueOf(kit.query(sql).get(0).get(0));
    }

    private static String state(String table) {
        return cell("SELECT scheduling_state FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(NAME => '" + table + "'))");
    }

    /** Every message of the monitoring functions and the query history. */
    private static String reports() {
        return kit.query("""
                SELECT state_message FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY())
                UNION ALL SELECT scheduling_state::TEXT || last_completed_refresh_state_message
                FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES())
                UNION ALL SELECT error_message FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY())
                """).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT cm::INT AS depth FROM landed | Column DEPTH: Numeric value 'deep' | LANDED (ID = 700, CM = 'deep', STATION = 'top')
            SELECT id FROM landed WHERE cm::INT > 1 | column CM | (ID = 700,
            SELECT station, SUM(cm::INT) + 1 AS total FROM landed GROUP BY 1 | Column TOTAL: | (ID = 700,
            SELECT station, 1 / (COUNT(*) - 1) AS r FROM landed GROUP BY 1 | Column R: Division | (STATION = 'base', COUNT
            SELECT a.id / (b.id - 700) AS r FROM landed a JOIN landed b ON a.id = b.id + 1 | (ID = 701, | (ID = 700,
            """)
    void theErrorNamesTheColumnAndTheRow(String query, String first, String second) {
        kit.run("""
                INSERT INTO landed SELECT n, IFF(n IN (5, 700), 'deep', '1'), 'top'
                FROM (SELECT ROW_NUMBER() OVER (ORDER BY 1) + 1 AS n FROM TABLE(GENERATOR(ROWCOUNT => 1000)));
                DELETE FROM landed WHERE id = 5;
                """);
        assertThatThrownBy(() -> kit.run("CREATE DYNAMIC TABLE typed TARGET_LAG = DOWNSTREAM AS " + query))
                .hasMessageContainingAll(first, second);
    }

    @Test
    void aBadRowIsShownOnlyToThoseWhoMayReadItAndMendingItResumesThePipeline() {
        kit.run("""
                CREATE DYNAMIC TABLE typed TARGET_LAG = '1 second' AS SELECT id, cm::INT AS cm FROM landed;
                CREATE DYNAMIC TABLE total TARGET_LAG = '2 seconds' AS SELECT SUM(cm) AS cm FROM typed;
                CREATE ROLE operator;
                GRANT ROLE operator TO ROLE ACCOUNTADMIN;
                GRANT USAGE ON DATABASE snow TO ROLE operator;
                GRANT USAGE ON SCHEMA public TO ROLE operator;
                GRANT USAGE, MONITOR ON WAREHOUSE compute_wh TO ROLE operator;
                GRANT SELECT, OPERATE ON ALL DYNAMIC TABLES IN SCHEMA public TO ROLE operator;
                INSERT INTO landed VALUES (2, 'deep', 'hidden valley');
                """);
        kit.advance(Duration.ofSeconds(4));
        assertThat(state("TOTAL")).contains("UPSTREAM_SUSPENDED_DUE_TO_ERRORS", "Column CM", "hidden valley");
        assertThatThrownBy(() -> kit.run("ALTER DYNAMIC TABLE total REFRESH")).hasMessageContaining("hidden valley");

        kit.run("USE ROLE operator; USE SECONDARY ROLES NONE");
        assertThatThrownBy(() -> kit.run("ALTER DYNAMIC TABLE total REFRESH"))
                .hasMessageContaining("Column CM")
                .hasMessageNotContaining("hidden valley");
        assertThat(reports()).contains("Column CM").doesNotContain("hidden valley");

        kit.run("USE ROLE ACCOUNTADMIN; UPDATE landed SET cm = '4' WHERE id = 2");
        kit.advance(Duration.ofSeconds(2));
        assertThat(cell("SELECT cm FROM total")).isEqualTo("7");
        assertThat(state("TOTAL")).contains("ACTIVE");
    }

    @Test
    void aGrantResumesATableThatLackedIt() {
        kit.run("""
                CREATE ROLE builder;
                GRANT ROLE builder TO ROLE ACCOUNTADMIN;
                GRANT USAGE ON DATABASE snow TO ROLE builder;
                GRANT USAGE, CREATE DYNAMIC TABLE ON SCHEMA public TO ROLE builder;
                GRANT USAGE ON WAREHOUSE compute_wh TO ROLE builder;
                GRANT SELECT ON TABLE landed TO ROLE builder;
                USE ROLE builder;
                CREATE DYNAMIC TABLE copied TARGET_LAG = '1 second' AS SELECT id FROM landed;
                USE ROLE ACCOUNTADMIN;
                REVOKE SELECT ON TABLE landed FROM ROLE builder;
                """);
        kit.advance(Duration.ofSeconds(4));
        assertThat(state("COPIED")).contains("SUSPENDED_DUE_TO_ERRORS");
        kit.run("GRANT SELECT ON TABLE landed TO ROLE builder");
        kit.advance(Duration.ofSeconds(1));
        assertThat(state("COPIED")).contains("ACTIVE");
    }
}
