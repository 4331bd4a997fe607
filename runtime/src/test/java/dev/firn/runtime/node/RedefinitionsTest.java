package dev.firn.runtime.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.Result;
import dev.firn.runtime.testkit.FirnTestKit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No table here has a schedule, so only its new definition can refresh it. */
class RedefinitionsTest {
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
                CREATE OR REPLACE DATABASE resort;
                CREATE TABLE lifts AS SELECT 4::INT AS seats;
                CREATE DYNAMIC TABLE mirror TARGET_LAG = DOWNSTREAM AS SELECT * FROM lifts;
                """);
    }

    /** The table's one row and any notices, once the refreshes that the script starts have ended. The clock stands still. */
    private static String after(String script, String table) {
        kit.run(script);
        kit.advance(Duration.ZERO);
        try (Result result = kit.connection().execute("SELECT * FROM " + table)) {
            return result.text().get(0) + String.join("", result.notices());
        }
    }

    private static String alter(String options, String columns) {
        return "CREATE OR ALTER DYNAMIC TABLE mirror " + options + " AS SELECT " + columns + " FROM lifts;";
    }

    @Test
    void aNewQueryIsRefreshedAtOnceAndTheSameOneIsNot() {
        String doubled = alter("TARGET_LAG = DOWNSTREAM", "seats * 2 AS seats");
        assertThat(after(doubled, "mirror")).isEqualTo("[8]");
        assertThat(after("UPDATE lifts SET seats = 5;" + doubled, "mirror")).isEqualTo("[8]");
        assertThat(after("CREATE OR REPLACE TABLE lifts AS SELECT 6 AS seats", "mirror"))
                .isEqualTo("[8]");
        assertThat(after("CREATE DYNAMIC TABLE twin CLONE mirror", "twin")).isEqualTo("[8]");
    }

    @Test
    void aNewColumnUnderAStarIsFilledAllDownTheGraph() {
        assertThat(after("""
                        CREATE DYNAMIC TABLE second TARGET_LAG = DOWNSTREAM AS SELECT * FROM mirror;
                        CREATE DYNAMIC TABLE third TARGET_LAG = DOWNSTREAM AS SELECT * FROM second;
                        ALTER TABLE lifts ADD COLUMN open BOOLEAN DEFAULT TRUE;
                        """, "third")).isEqualTo("[4, true]");
    }

    @Test
    void viewsAndFunctionsBeneathCountAtAnyDepth() {
        kit.run("""
                CREATE FUNCTION spare() RETURNS INT AS '1';
                CREATE FUNCTION padded(n INT) RETURNS INT AS 'n + spare()';
                CREATE VIEW low AS SELECT seats FROM lifts;
                CREATE VIEW high AS SELECT padded(seats) AS seats FROM low;
                CREATE DYNAMIC TABLE viewed TARGET_LAG = DOWNSTREAM AS SELECT seats FROM high;
                """);
        assertThat(after("CREATE OR REPLACE FUNCTION spare() RETURNS INT AS '2'", "viewed"))
                .isEqualTo("[6]");
        assertThat(after("CREATE OR REPLACE VIEW low AS SELECT seats * 10 AS seats FROM lifts", "viewed"))
                .isEqualTo("[42]");
        assertThat(after("DROP VIEW low; CREATE VIEW low AS SELECT -seats AS seats FROM lifts", "viewed"))
                .isEqualTo("[-2]");
        assertThat(after("""
                        DROP DYNAMIC TABLE viewed;
                        CREATE OR REPLACE VIEW low AS SELECT seats FROM lifts;
                        UNDROP DYNAMIC TABLE viewed;
                        """, "viewed")).isEqualTo("[6]");
    }

    @Test
    void aSuspendedTableTellsItsReadersUntilItIsResumed() {
        String doubled = alter("TARGET_LAG = DOWNSTREAM", "seats * 2 AS seats");
        assertThat(after("ALTER DYNAMIC TABLE mirror SUSPEND;" + doubled + doubled, "mirror"))
                .contains("[4]", "RESORT.PUBLIC.MIRROR has been redefined", "It is suspended");
        assertThat(after("CREATE DYNAMIC TABLE twin CLONE mirror", "twin")).contains("[4]", "TWIN has been redefined");
        assertThat(after(alter("TARGET_LAG = DOWNSTREAM", "*"), "mirror")).isEqualTo("[4]");
        assertThat(after(doubled + "ALTER DYNAMIC TABLE mirror RESUME", "mirror"))
                .isEqualTo("[8]");
    }

    @Test
    void aSuspendedInputIsNotRefreshedForIt() {
        assertThat(after("""
                        CREATE DYNAMIC TABLE second TARGET_LAG = DOWNSTREAM AS SELECT * FROM mirror;
                        ALTER DYNAMIC TABLE mirror SUSPEND;
                        ALTER TABLE lifts ADD COLUMN open BOOLEAN DEFAULT TRUE;
                        """, "second")).contains("[4, null]", "It is suspended");
        assertThat(after("ALTER DYNAMIC TABLE mirror RESUME", "second")).isEqualTo("[4, true]");
    }

    @Test
    void withoutItsSchedulerATableWaitsForRefreshAlsoAfterARestart() {
        kit.run(alter("SCHEDULER = DISABLE", "seats * 2 AS seats"));
        kit.restart();
        assertThat(after("USE DATABASE resort", "mirror")).contains("[4]", "SCHEDULER is DISABLE");
        assertThat(after("ALTER DYNAMIC TABLE mirror REFRESH", "mirror")).isEqualTo("[8]");
    }

    @Test
    void aDefinitionThatFailsIsReportedAndRefreshedOnceTheRowIsMended() {
        assertThat(after(alter("TARGET_LAG = DOWNSTREAM", "(8 / (seats - 4))::INT AS seats"), "mirror"))
                .contains("[4]", "Its last refresh failed");
        kit.advance(Duration.ofSeconds(30));
        assertThat(kit.query("SHOW DYNAMIC TABLES ->> SELECT \"scheduling_state\" FROM $1"))
                .containsExactly(List.of("SUSPENDED"));
        kit.run("UPDATE lifts SET seats = 5");
        kit.advance(Duration.ofSeconds(48));
        assertThat(after("SELECT 1", "mirror")).isEqualTo("[8]");
    }
}
