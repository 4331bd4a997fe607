package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class ConnectionTest {
    private static final String ENDLESS =
            "SELECT SUM(HASH(SEQ8()) % 7) FROM TABLE(GENERATOR(ROWCOUNT => 1000000000000))";

    private Connection one;
    private Connection other;

    @BeforeEach
    void connect(Firn firn) {
        one = SharedFirn.isolated(firn);
        other = SharedFirn.beside(firn, one);
    }

    @AfterEach
    void disconnect() {
        one.close();
        other.close();
    }

    private static String cell(Connection connection, String sql) {
        return connection.execute(sql).rows().get(0).text(0);
    }

    private static void assertFails(Connection connection, String sql, String code) {
        assertThatThrownBy(() -> connection.execute(sql))
                .isInstanceOfSatisfying(
                        FirnException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }

    @Test
    void aStatementWithHalfASurrogatePairEndsAsItRan(Firn firn) {
        try (Connection connection = SharedFirn.isolated(firn)) {
            connection.execute("CREATE TABLE halves (t VARCHAR)");
            connection.execute("INSERT INTO halves VALUES ('a' /* \uD83D */)");
            assertThat(connection.execute("SELECT t FROM halves").text()).containsExactly(List.of("a"));
        }
    }

    @Test
    void givesTypedValuesAndText() {
        Result result = one.execute(
                "SELECT 12.5::NUMBER(6,2) AS price, '2031-02-03 04:05:06'::TIMESTAMP_NTZ AS \"seen\", TRUE AS ok, NULL::DATE AS gone");

        Result.Row row = result.rows().get(0);
        assertThat(result.columns().get(0)).isEqualTo(new Result.Column("PRICE", "NUMBER(6,2)"));
        assertThat(row.get("price")).isEqualTo(new BigDecimal("12.50"));
        assertThat(row.get("seen")).isEqualTo(LocalDateTime.of(2031, 2, 3, 4, 5, 6));
        assertThat(row.text()).containsExactly("12.50", "2031-02-03 04:05:06.000", "true", null);
        assertThatThrownBy(() -> row.get("cost")).hasMessageContaining("No column cost");
    }

    @Test
    void aScriptStopsAtItsFirstFailureAndPlacesIt() {
        assertThatThrownBy(() -> one.executeScript("CREATE TABLE a (n INT);\nSELECT * FROM b;\nDROP TABLE a;"))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.sqlState()).isEqualTo("42S02"))
                .hasMessageContaining("line 2, column 15");
        assertThat(cell(one, "SELECT COUNT(*) FROM a")).isEqualTo("0");
    }

    @Test
    void cancelStopsTheStatementAndLeavesTheConnectionUsable() {
        CompletableFuture<Void> running = CompletableFuture.runAsync(() -> assertFails(one, ENDLESS, "000604"));
        await().atMost(Duration.ofMinutes(2)).until(() -> {
            one.cancel();
            return running.isDone();
        });
        running.join();
        assertThat(cell(one, "SELECT 1")).isEqualTo("1");
    }

    @Test
    void aStatementPastItsTimeLimitIsCancelled() {
        one.execute("ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = 1");
        assertFails(one, ENDLESS, "000630");
        assertFails(
                one,
                "BEGIN FOR i IN 1 TO 1e15 DO BEGIN SELECT 1; EXCEPTION WHEN OTHER THEN NULL; END; END FOR; END",
                "000630");
    }

    @Test
    void othersSeeATransactionWholeOrNotAtAll() {
        one.executeScript("CREATE TABLE debit (n INT); CREATE TABLE credit (n INT)");
        String both = "SELECT (SELECT COUNT(*) FROM debit) + (SELECT COUNT(*) FROM credit)";

        one.executeScript("BEGIN; INSERT INTO debit VALUES (1); INSERT INTO credit VALUES (1)");
        assertThat(cell(one, both)).isEqualTo("2");
        assertThat(cell(other, both)).isEqualTo("0");
        one.execute("COMMIT");
        assertThat(cell(other, both)).isEqualTo("2");
    }

    @Test
    void aLongRunOfInsertsCommits() {
        one.executeScript("CREATE TABLE ticks (n INT); BEGIN");
        IntStream.rangeClosed(1, 40).forEach(n -> one.execute("INSERT INTO ticks VALUES (" + n + ")"));
        one.executeScript("DELETE FROM ticks WHERE n IN (1, 40); COMMIT");
        assertThat(cell(other, "SELECT SUM(n) FROM ticks")).isEqualTo("779");
    }

    @Test
    void aLongRunOfUpdatesCommitsAsItsNetChange() {
        one.executeScript("""
                CREATE TABLE bins (id INT, n INT);
                INSERT INTO bins VALUES (1, 0), (2, 0), (3, 0);
                CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT SUM(n) AS n FROM bins;
                BEGIN;
                DELETE FROM bins WHERE id = 3;
                INSERT INTO bins VALUES (4, 100), (5, 0);
                DELETE FROM bins WHERE id = 5
                """);
        other.execute("INSERT INTO bins VALUES (6, 1000)");
        IntStream.range(0, 66).forEach(i -> one.execute("UPDATE bins SET n = n + 1 WHERE id IN (1, 4)"));
        one.executeScript("COMMIT; ALTER DYNAMIC TABLE total REFRESH");

        assertThat(other.execute("SELECT * FROM bins ORDER BY id").text())
                .hasToString("[[1, 66], [2, 0], [4, 166], [6, 1000]]");
        assertThat(cell(other, "SELECT n FROM total")).isEqualTo("1232");
    }

    @Test
    void closingRollsBackAndFreesTheLease() {
        one.executeScript("CREATE TABLE stock (n INT); INSERT INTO stock VALUES (1); BEGIN; UPDATE stock SET n = 2");
        other.execute("ALTER SESSION SET LOCK_TIMEOUT = 0");
        assertFails(other, "DELETE FROM stock", "000625");
        other.executeScript("INSERT INTO stock VALUES (10); ALTER SESSION UNSET LOCK_TIMEOUT");

        one.close();

        other.execute("UPDATE stock SET n = n + 100");
        assertThat(cell(other, "SELECT SUM(n) FROM stock")).isEqualTo("211");
        assertThatThrownBy(() -> one.execute("SELECT 1")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void concurrentUpdatesLoseNothing() {
        one.executeScript("CREATE TABLE tally (n INT); INSERT INTO tally VALUES (0)");
        Consumer<Connection> count =
                connection -> IntStream.range(0, 10).forEach(i -> connection.execute("UPDATE tally SET n = n + 1"));

        CompletableFuture<Void> beside = CompletableFuture.runAsync(() -> count.accept(other));
        count.accept(one);
        beside.join();

        assertThat(cell(one, "SELECT n FROM tally")).isEqualTo("20");
    }

    @Test
    void rowsWrittenBeforeAColumnGotItsDefaultAreRefused() {
        one.executeScript("CREATE TABLE late (n INT); BEGIN; INSERT INTO late VALUES (1)");
        other.execute("ALTER TABLE late ADD COLUMN unit VARCHAR DEFAULT 'kg' NOT NULL");

        assertFails(one, "COMMIT", "900006");
        assertThat(cell(one, "SELECT COUNT(*) FROM late")).isEqualTo("0");
    }

    @Test
    void sessionsDoNotShareTemporaryTablesOrVariables() {
        one.executeScript("CREATE TEMPORARY TABLE mine (n INT); SET x = 1");
        assertFails(other, "SELECT * FROM mine", "002003");
        assertThatThrownBy(() -> other.execute("SELECT $x")).hasMessageContaining("$X");
    }

    @Test
    void aSecondOpenOfTheFolderIsRefused(Firn firn) {
        assertThatThrownBy(() -> Firn.open(firn.dataFolder()))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining("in use");
    }
}
