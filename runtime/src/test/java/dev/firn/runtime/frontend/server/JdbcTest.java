package dev.firn.runtime.frontend.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.Firn;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;
import net.snowflake.client.api.statement.SnowflakeStatement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Snowflake's own JDBC driver, unchanged, against a server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(300)
class JdbcTest {
    private static final String PASSWORD = "glacier; \"blue\"";

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    private Firn firn;
    private Server server;
    private Connection connection;

    @BeforeAll
    void start(@TempDir Path data) throws SQLException {
        firn = Firn.open(data);
        server = Jdbc.serve(firn, PASSWORD, now::get);
        connection = connect(PASSWORD);
    }

    @AfterAll
    void stop() throws SQLException {
        connection.close();
        server.close();
        firn.close();
    }

    private Connection connect(String password) throws SQLException {
        return Jdbc.connect(server, password);
    }

    private static int update(Connection on, String sql) throws SQLException {
        try (Statement statement = on.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    private List<String> query(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return lines(statement.executeQuery(sql));
        }
    }

    /** The named columns, or else all. */
    private static List<String> lines(ResultSet rows, String... columns) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            StringJoiner line = new StringJoiner("|");
            for (int i = 1; columns.length == 0 && i <= rows.getMetaData().getColumnCount(); i++) {
                line.add(rows.getString(i));
            }
            for (String column : columns) {
                line.add(rows.getString(column));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    @Test
    void buildsAPipelineFeedsItInBatchesAndRefreshesIt() throws SQLException {
        update(connection, "CREATE TABLE rides (lift VARCHAR, skiers INT)");
        update(
                connection,
                "CREATE DYNAMIC TABLE traffic TARGET_LAG = DOWNSTREAM AS"
                        + " SELECT lift, SUM(skiers) AS skiers FROM rides GROUP BY lift");
        update(
                connection,
                "CREATE DYNAMIC TABLE busy TARGET_LAG = '1 hour' AS SELECT * FROM traffic WHERE skiers > 600");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO rides VALUES (?, ?)")) {
            for (int i = 0; i < 1000; i++) {
                insert.setString(1, i % 2 == 0 ? "chair" : "gondola's");
                insert.setInt(2, 1 + i % 2);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(1000).containsOnly(1);
        }
        update(connection, "ALTER DYNAMIC TABLE busy REFRESH");
        assertThat(query("SELECT * FROM busy")).containsExactly("gondola's|1000");

        assertThat(update(connection, "UPDATE rides SET skiers = 3 WHERE lift = 'chair'"))
                .isEqualTo(500);
        update(connection, "ALTER DYNAMIC TABLE busy REFRESH");
        try (PreparedStatement select = connection.prepareStatement("SELECT skiers FROM busy WHERE lift = ?")) {
            assertThat(select.getMetaData().getColumnName(1)).isEqualTo("SKIERS");
            select.setString(1, "chair");
            assertThat(lines(select.executeQuery())).containsExactly("1500");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ARROW", "JSON"})
    void everyTypeComesBackAsItWasSent(String format) throws SQLException {
        update(connection, "ALTER SESSION SET JDBC_QUERY_RESULT_FORMAT = '" + format + "'");
        update(connection, """
                CREATE OR REPLACE TABLE kinds (n NUMBER(38,2), i INT, f FLOAT, s VARCHAR(9), ok BOOLEAN, b BINARY, d DATE,
                  t TIME, ntz TIMESTAMP_NTZ, ltz TIMESTAMP_LTZ, tz TIMESTAMP_TZ, v VARIANT, o OBJECT, a ARRAY)""");
        BigDecimal huge = new BigDecimal("-123456789012345678901234567890123456.78");
        Timestamp moment = Timestamp.from(Instant.parse("1999-07-20T20:17:40.123456Z"));
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO kinds SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, PARSE_JSON(?), {'k': 1}, [1, 'x']")) {
            insert.setBigDecimal(1, huge);
            insert.setLong(2, Long.MIN_VALUE);
            insert.setDouble(3, 0.1e-300);
            insert.setString(4, "snø ❄ 🎿");
            insert.setBoolean(5, true);
            insert.setBytes(6, new byte[] {0, -1, 16});
            insert.setDate(7, java.sql.Date.valueOf("1911-12-14"));
            insert.setString(8, "23:59:58.25");
            insert.setString(9, "9999-12-31 23:59:59.999999");
            insert.setTimestamp(10, moment);
            insert.setString(11, "2031-02-03 04:05:06.789 -0330");
            insert.setString(12, "{\"deep\": [null, 2.5]}");
            assertThat(insert.executeUpdate()).isEqualTo(1);
        }
        update(connection, "INSERT INTO kinds (i) VALUES (NULL)");

        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT * FROM kinds ORDER BY i NULLS LAST")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getBigDecimal("N")).isEqualTo(huge);
            assertThat(row.getLong("I")).isEqualTo(Long.MIN_VALUE);
            assertThat(row.getDouble("F")).isEqualTo(0.1e-300);
            assertThat(row.getString("S")).isEqualTo("snø ❄ 🎿");
            assertThat(row.getBoolean("OK")).isTrue();
            assertThat(row.getBytes("B")).containsExactly(0, -1, 16);
            assertThat(row.getString("D")).isEqualTo("1911-12-14");
            assertThat(row.getString("T")).isEqualTo("23:59:58");
            assertThat(row.getTime("T")).hasToString("23:59:58");
            assertThat(row.getDate("D")).hasToString("1911-12-14");
            assertThat(row.getString("NTZ")).isEqualTo("9999-12-31 23:59:59.999");
            assertThat(row.getTimestamp("LTZ").toInstant()).isEqualTo(moment.toInstant());
            assertThat(row.getString("LTZ")).isEqualTo("1999-07-20 22:17:40.123 +0200");
            assertThat(row.getString("TZ")).isEqualTo("2031-02-03 04:05:06.789 -0330");
            assertThat(List.of(row.getString("V"), row.getString("O"), row.getString("A")))
                    .containsExactly("{\"deep\":[null,2.5]}", "{\"k\":1}", "[1,\"x\"]");
            ResultSetMetaData columns = row.getMetaData();
            assertThat(List.of(columns.getPrecision(1), columns.getScale(1), columns.getPrecision(4)))
                    .containsExactly(38, 2, 9);
            assertThat(row.next()).isTrue();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                assertThat(row.getObject(i)).as(columns.getColumnName(i)).isNull();
            }
        }
        assertThat(query("SELECT '01:02:03'::TIME(0), '1950-01-02 03:04:05.678'::TIMESTAMP_NTZ(3),"
                        + " '2031-02-03 04:05:06.5 +0545'::TIMESTAMP_TZ(3), '1969-07-20 21:17:40.125'::TIMESTAMP_LTZ"))
                .containsExactly(
                        "01:02:03|1950-01-02 03:04:05.678|2031-02-03 04:05:06.500 +0545|1969-07-20 21:17:40.125 +0100");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ARROW", "JSON"})
    void aLargeResultArrivesInChunksAndInOrder(String format) throws SQLException {
        update(connection, "ALTER SESSION SET JDBC_QUERY_RESULT_FORMAT = '" + format + "'");
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT SEQ8() AS n, REPEAT('❄', 200) FROM TABLE(GENERATOR(ROWCOUNT => 60000)) ORDER BY n")) {
            long expected = 0;
            while (rows.next()
                    && rows.getLong(1) == expected
                    && rows.getString(2).length() == 200) {
                expected++;
            }
            assertThat(expected).isEqualTo(60_000);
        }
    }

    @Test
    void withoutAutocommitAChangeWaitsForCommitAndAWaiterCanBeCancelled() throws Exception {
        update(connection, "CREATE TABLE passes AS SELECT 1 AS sold");
        try (Connection other = connect(PASSWORD);
                Statement waiter = connection.createStatement()) {
            other.setAutoCommit(false);
            update(other, "UPDATE passes SET sold = 2");
            assertThat(query("SELECT * FROM passes")).containsExactly("1");

            waiter.setQueryTimeout(1);
            assertThatThrownBy(() -> waiter.executeUpdate("DELETE FROM passes"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            e -> assertThat(e.getErrorCode()).isEqualTo(604));

            other.commit();
            update(other, "UPDATE passes SET sold = 3");
            other.rollback();
        }
        assertThat(query("SELECT * FROM passes")).containsExactly("2");
    }

    @Test
    void runsSeveralStatementsAtOnceAndOneInTheBackground() throws SQLException {
        String script = "CREATE TEMP TABLE two (n INT); INSERT INTO two VALUES (1), (2); SELECT SUM(n) FROM two";
        try (Statement statement = connection.createStatement()) {
            assertThatThrownBy(() -> statement.execute(script)).hasMessageContaining("statement count 3");
            statement.unwrap(SnowflakeStatement.class).setParameter("MULTI_STATEMENT_COUNT", 3);
            assertThat(statement.execute(script)).isFalse();
            statement.getMoreResults();
            assertThat(statement.getUpdateCount()).isEqualTo(2);
            assertThat(statement.getMoreResults()).isTrue();
            assertThat(lines(statement.getResultSet())).containsExactly("3");
        }
        try (Statement statement = connection.createStatement()) {
            assertThat(lines(statement.unwrap(SnowflakeStatement.class).executeAsyncQuery("SELECT MAX(n) FROM two")))
                    .containsExactly("2");
        }
    }

    @Test
    void theDriverGetsItsOwnParametersBack() throws SQLException {
        update(connection, "ALTER SESSION SET JDBC_TREAT_DECIMAL_AS_INT = FALSE");
        try (Statement statement = connection.createStatement()) {
            assertThat(statement.executeQuery("SELECT 1").getMetaData().getColumnType(1))
                    .isEqualTo(java.sql.Types.DECIMAL);
        }
        update(connection, "ALTER SESSION SET JDBC_TREAT_DECIMAL_AS_INT = TRUE");
    }

    @Test
    void browsesTheCatalog() throws SQLException {
        update(connection, "CREATE TABLE huts (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL)");
        update(connection, "CREATE TABLE beds (hut INT)");
        update(connection, "CREATE VIEW hut_names AS SELECT name FROM huts");
        DatabaseMetaData catalog = connection.getMetaData();

        assertThat(lines(catalog.getCatalogs())).contains("FIRN");
        assertThat(lines(catalog.getSchemas("FIRN", null))).contains("PUBLIC|FIRN");
        assertThat(lines(catalog.getTables("FIRN", "PUBLIC", "HUT%", null), "TABLE_NAME", "TABLE_TYPE"))
                .containsExactlyInAnyOrder("HUTS|TABLE", "HUT_NAMES|VIEW");
        assertThat(lines(catalog.getTables(null, null, "HUT%", new String[] {"VIEW"}), "TABLE_NAME"))
                .containsExactly("HUT_NAMES");
        assertThat(lines(catalog.getColumns("FIRN", "PUBLIC", "HUTS", null), "COLUMN_NAME", "TYPE_NAME", "COLUMN_SIZE"))
                .containsExactly("ID|NUMBER|38", "NAME|VARCHAR|20");
        assertThat(lines(catalog.getPrimaryKeys("FIRN", "PUBLIC", "HUTS"), "COLUMN_NAME", "KEY_SEQ"))
                .containsExactly("ID|1");
        assertThat(lines(catalog.getImportedKeys("FIRN", "PUBLIC", "BEDS"))).isEmpty();
        assertThat(lines(
                        catalog.getTables("FIRN", "PUBLIC", "HUT%", new String[] {"VIEW"}), "TABLE_CAT", "TABLE_SCHEM"))
                .containsExactly("FIRN|PUBLIC");
        update(connection, "CREATE FUNCTION feet(metres FLOAT) RETURNS FLOAT AS 'metres / 0.3048'");
        assertThat(lines(
                        catalog.getFunctions("FIRN", "PUBLIC", "FEET"),
                        "FUNCTION_CAT",
                        "FUNCTION_SCHEM",
                        "FUNCTION_NAME"))
                .containsExactly("FIRN|PUBLIC|FEET");
        assertThat(lines(catalog.getTables("NOWHERE", "PUBLIC", null, null))).isEmpty();
        assertThat(lines(catalog.getColumns("FIRN", "PUBLIC", "NOTHING", null))).isEmpty();
    }

    @Test
    void renewsAnExpiredTokenAndReportsFailures() throws SQLException {
        now.updateAndGet(time -> time.plus(Duration.ofMinutes(61)));
        assertThat(query("SELECT CURRENT_USER(), CURRENT_ROLE()")).containsExactly("ADMIN|ACCOUNTADMIN");
        assertThat(connection.isValid(60)).isTrue();

        assertThatThrownBy(() -> query("SELECT * FROM nowhere")).isInstanceOfSatisfying(SQLException.class, e -> {
            assertThat(e.getErrorCode()).isEqualTo(2003);
            assertThat(e.getSQLState()).isEqualTo("42S02");
        });
        try (Statement statement = connection.createStatement()) {
            statement.unwrap(SnowflakeStatement.class).setParameter("ROWS_PER_RESULTSET", 1);
            assertThatThrownBy(() -> statement.execute("SELECT 1"))
                    .hasMessageContaining("ROWS_PER_RESULTSET is not supported");
        }
        assertThatThrownBy(() -> connect("guess")).hasMessageContaining("Incorrect username or password");
    }
}
