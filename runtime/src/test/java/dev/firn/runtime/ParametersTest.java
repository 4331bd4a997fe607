package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class ParametersTest {
    private static final List<Object> EVERY_TYPE = List.of(
            new BigDecimal("12345678901234567890123.45"),
            1.5,
            "it's ? :1 \0 \\ ü",
            true,
            LocalDate.of(1, 1, 1),
            LocalTime.of(23, 59, 1, 123_456_000),
            LocalDateTime.of(9999, 12, 31, 1, 2, 3, 4000),
            Instant.parse("1969-07-20T20:17:40.5Z"),
            OffsetDateTime.parse("2031-02-03T04:05:06-03:30"));

    private Connection connection;

    @BeforeEach
    void connect(Firn firn) {
        connection = SharedFirn.isolated(firn);
    }

    @AfterEach
    void disconnect() {
        connection.close();
    }

    private String text(String sql, Object... parameters) {
        return connection.execute(sql, parameters).text().toString();
    }

    private static void assertFails(ThrowingCallable call, String code, String message) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        FirnException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
                .hasMessageContaining(message);
    }

    @Test
    void everyTypeComesBackAloneAndInABatch() {
        connection.execute("CREATE TABLE kinds (n NUMBER(30,2), f FLOAT, s VARCHAR, b BOOLEAN, d DATE, t TIME,"
                + " ntz TIMESTAMP_NTZ, ltz TIMESTAMP_LTZ, tz TIMESTAMP_TZ, x BINARY, v VARIANT)");
        String insert = "INSERT INTO kinds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        List<Object> row = new ArrayList<>(EVERY_TYPE);
        row.addAll(List.of(new byte[] {0, -1}, new Variant("{\"b\": 1, \"a\": [2.50]}")));

        connection.execute(insert, row.toArray());
        connection.executeBatch(insert, List.of(row, Collections.nCopies(row.size(), null)));

        List<Result.Row> rows =
                connection.execute("SELECT * FROM kinds ORDER BY n").rows();
        for (Result.Row stored : rows.subList(0, 2)) {
            assertThat(IntStream.range(0, EVERY_TYPE.size()).mapToObj(stored::get))
                    .containsExactlyElementsOf(EVERY_TYPE);
            assertThat(stored.text().subList(9, 11)).containsExactly("00FF", "{\"a\":[2.5],\"b\":1}");
        }
        assertThat(rows.get(2).text()).containsOnlyNulls();
    }

    @Test
    void parametersAreCountedInTheOrderOfTheText() {
        assertThat(text(
                        "WITH w AS (SELECT ? AS a) SELECT a, '?', ? /* ? */ FROM w ORDER BY ? + a LIMIT ?",
                        1,
                        "x",
                        2,
                        1))
                .isEqualTo("[[1, ?, x]]");
        assertThat(text("SELECT :2, :1 + :1, {'k': :1}:k, :2::VARCHAR", 4, "y")).isEqualTo("[[y, 8, 4, y]]");
        assertThat(text("SELECT ?", (Object[]) null)).isEqualTo("[[null]]");
    }

    @Test
    void aParameterCanNameATableButNotStayInADefinition() {
        connection.execute("CREATE TABLE IDENTIFIER(?) AS SELECT ? AS n", "named", 7);
        connection.execute("CREATE VIEW seen AS SELECT * FROM TABLE(:1)", "named");

        assertThat(text("SELECT * FROM seen")).isEqualTo("[[7]]");
        assertFails(() -> connection.execute("CREATE VIEW v AS SELECT ? AS n", 1), "002049", "cannot hold one");
        assertFails(() -> connection.execute("CREATE TABLE d (n INT DEFAULT ?)", 1), "002049", "in a definition");
    }

    @Test
    void mistakesAreNamed() {
        assertFails(() -> connection.execute("SELECT ?, ?", 1), "002049", "2 bind parameters, and was given 1 value");
        assertFails(() -> connection.execute("SELECT 1", 1), "002049", "0 bind parameters");
        assertFails(() -> connection.execute("SELECT ?, :1", 1), "001003", "every bind parameter");
        assertFails(() -> connection.execute("SELECT :0", 1), "001003", "numbered from :1");
        assertFails(() -> connection.execute("SELECT ?", new Object()), "002023", "Parameter 1: No SQL type");
        assertFails(() -> connection.execute("SELECT ?", new Variant("{")), "100069", "Parameter 1");
        assertFails(() -> connection.executeBatch("SELECT ?", List.of(List.of(1))), "002049", "Only INSERT");
    }

    @Test
    void aBadBatchNamesItsRow() {
        connection.execute("CREATE TABLE bins (id INT, fill NUMBER(2))");
        assertThatThrownBy(() -> connection.executeBatch(
                        "INSERT INTO bins VALUES (?, ? * 10)", List.of(List.of(1, 1), List.of(2, 2), List.of(3, 30))))
                .hasMessageContaining("Row 3 of the batch, column FILL: ");
        connection.execute("INSERT INTO bins VALUES (1, 1)");
        assertThatThrownBy(() -> connection.executeBatch("UPDATE bins SET fill = ?", List.of(List.of(2), List.of(300))))
                .hasMessageContaining("Row 2 of the batch: ");
    }

    @Test
    void aBatchIsWholeOrAbsent() {
        connection.execute("CREATE TABLE visits (id INT AUTOINCREMENT, n NUMBER(5) NOT NULL, day DATE, v VARIANT)");
        String insert = "INSERT INTO visits (n, day, v) SELECT :1, TO_DATE(:2, :3), PARSE_JSON(:1::VARCHAR)";
        List<List<Object>> rows = new ArrayList<>();
        IntStream.range(0, 20_000).forEach(n -> rows.add(List.of(n, (1 + n % 28) + "/2/2031", "DD/MM/YYYY")));

        assertThat(connection.executeBatch(insert, rows).text()).hasToString("[[20000]]");
        rows.add(List.of(100_000, "1/1/2031", "DD/MM/YYYY"));
        assertFails(() -> connection.executeBatch(insert, rows), "100046", "range");
        rows.add(List.of("x", "1/1/2031", "DD/MM/YYYY"));
        assertFails(() -> connection.executeBatch(insert, rows), "002023", "one type throughout");

        assertThat(connection.executeBatch(insert, List.of()).text()).hasToString("[[0]]");
        assertThat(text("SELECT COUNT(*), COUNT(DISTINCT day), COUNT_IF(id = n + 1), SUM(v::INT) FROM visits"))
                .isEqualTo("[[20000, 28, 20000, 199990000]]");
    }

    @Test
    void aBatchOfUpdatesRunsInTurnAsOneCommit() {
        connection.executeScript("CREATE TABLE stock (id INT, n INT); INSERT INTO stock VALUES (1, 10), (2, 20)");
        String update = "UPDATE stock SET n = n / ? WHERE id = ?";

        assertFails(() -> connection.executeBatch(update, List.of(List.of(2, 1), List.of(0, 2))), "100051", "zero");
        Result result = connection.executeBatch(update, List.of(List.of(2, 2), List.of(5, 2), List.of(2, 3)));

        assertThat(result.text()).hasToString("[[2, 0]]");
        assertThat(connection.inTransaction()).isFalse();
        assertThat(text("SELECT n FROM stock ORDER BY id")).isEqualTo("[[10], [2]]");
    }

    @Test
    void describingRunsNothing() {
        connection.execute("CREATE TABLE notes (id NUMBER(9), body VARCHAR(20))");

        assertThat(connection.describe("SELECT id, body FROM notes WHERE id > ? AND body LIKE ? LIMIT ?"))
                .isEqualTo(new Description(
                        List.of(new Result.Column("ID", "NUMBER(9,0)"), new Result.Column("BODY", "VARCHAR(20)")), 3));
        assertThat(connection.describe("INSERT INTO notes VALUES (1, :2)"))
                .isEqualTo(new Description(List.of(new Result.Column("number of rows inserted", "NUMBER(38,0)")), 2));
        assertThat(connection.describe("SELECT ? AS a, ? AS b", 1.5).columns())
                .extracting(Result.Column::type)
                .containsExactly("FLOAT", "VARCHAR(16777216)");
        assertThat(connection.describe("DROP TABLE notes").columns())
                .extracting(Result.Column::name)
                .containsExactly("status");
        assertThat(connection.describe("SHOW TABLES").columns())
                .extracting(Result.Column::name)
                .contains("name");
        assertFails(() -> connection.describe("DELETE FROM notes WHERE nope = ?"), "000904", "NOPE");
        assertThat(text("SELECT COUNT(*) FROM notes")).isEqualTo("[[0]]");
    }
}
