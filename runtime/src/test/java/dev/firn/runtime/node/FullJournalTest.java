package dev.firn.runtime.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A journal that takes no writes, as on a full disk. A statement that got no answer would wait for a minute. */
@Timeout(value = 55, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FullJournalTest {
    private static final String BOTH = "SELECT (SELECT SUM(n) FROM debit), (SELECT SUM(n) FROM credit)";

    @TempDir
    Path data;

    private void inJournal(String sql) throws SQLException {
        try (var journal = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("journal/journal.db"));
                Statement statement = journal.createStatement()) {
            statement.execute("PRAGMA busy_timeout = 30000");
            statement.execute(sql);
        }
    }

    private void refuseEvents(String condition) throws SQLException {
        inJournal("CREATE TRIGGER no_room BEFORE INSERT ON events WHEN " + condition
                + " BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END");
    }

    private static String row(Connection sql, String query) {
        return String.join(" ", sql.execute(query).text().get(0));
    }

    private static void assertRefused(Connection sql, String statement) {
        assertThatThrownBy(() -> sql.execute(statement))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo("900004"))
                .hasMessageContaining("free space");
    }

    private static void createTables(Connection sql) {
        sql.executeScript(
                "CREATE TABLE debit AS SELECT 1 + 0::INT AS n; CREATE TABLE credit AS SELECT 1 + 0::INT AS n");
    }

    @Test
    void readsGoOnWritesFailAndAllRecovers() throws SQLException {
        try (Firn firn = Firn.open(data);
                Connection sql = firn.connect()) {
            createTables(sql);
            sql.executeScript("""
                    CREATE DYNAMIC TABLE total TARGET_LAG = '1 second' AS SELECT SUM(n) AS n FROM debit;
                    CREATE STREAM entries ON TABLE debit SHOW_INITIAL_ROWS = TRUE;
                    ALTER WAREHOUSE SUSPEND""");
        }
        // No actor has started, and none can record that it does.
        refuseEvents("TRUE");
        try (Firn firn = Firn.open(data);
                Connection sql = firn.connect()) {
            assertThat(row(sql, BOTH)).isEqualTo("1 1");
            assertThat(row(sql, "SELECT total.n, entries.n FROM total, entries"))
                    .isEqualTo("1 1");
            assertThat(row(sql, "SELECT state FROM INFORMATION_SCHEMA.DYNAMIC_TABLES"))
                    .isEqualTo("ACTIVE");
            assertThat(sql.execute("SELECT * FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY())")
                            .rows())
                    .isNotEmpty();
            assertRefused(sql, "INSERT INTO debit VALUES (10)");
            assertRefused(sql, "DELETE FROM credit");
            assertRefused(sql, "ALTER DYNAMIC TABLE total REFRESH");
            assertRefused(sql, "DROP TABLE credit");

            inJournal("DROP TRIGGER no_room");
            sql.execute("INSERT INTO debit VALUES (100)");
            await().atMost(Duration.ofSeconds(50))
                    .until(() -> row(sql, "SELECT n FROM total").equals("101"));
            assertThat(row(sql, BOTH)).isEqualTo("101 1");
        }
    }

    /** The disk fills when the transaction is to be decided, or just after. */
    @ParameterizedTest
    @CsvSource({"decided/1, false", "resolved/1, true"})
    void aTransactionThatIsCutShortIsReadWholeOrNotAtAll(String firstRefused, boolean commits) throws SQLException {
        String expected = commits ? "3 3" : "1 1";
        try (Firn firn = Firn.open(data);
                Connection sql = firn.connect()) {
            createTables(sql);
            sql.executeScript("BEGIN; INSERT INTO debit VALUES (2); INSERT INTO credit VALUES (2)");
            refuseEvents("NEW.format IN ('" + firstRefused + "', 'probe/1')");
            if (commits) {
                sql.execute("COMMIT");
            } else {
                assertRefused(sql, "COMMIT");
            }
            assertThat(row(sql, BOTH)).isEqualTo(expected);

            inJournal("DROP TRIGGER no_room");
            sql.execute("INSERT INTO debit VALUES (0)");
            assertThat(row(sql, BOTH)).isEqualTo(expected);
        }
    }
}
