package dev.firn.loadtests.exact;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** SQLite, which shares no code with Firn, recomputing each table from scratch. */
final class Oracle implements AutoCloseable {
    private final Connection sqlite;

    Oracle() {
        try {
            sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        Scenario.TABLES.forEach(this::createTable);
        execute("CREATE TABLE clock AS SELECT 0 AS now");
    }

    void createTable(String name) {
        execute("CREATE TABLE " + name + " (k INTEGER, v INTEGER, s TEXT)");
    }

    void execute(String sql) {
        try (Statement statement = sqlite.createStatement()) {
            statement.execute(sql.replace("TRUNCATE TABLE", "DELETE FROM"));
        } catch (SQLException e) {
            throw new IllegalStateException("The oracle refused: " + sql, e);
        }
    }

    /** Fills a table with at most so many of a query's rows, and gives them as {@link SystemUnderTest#rows} does. */
    List<String> recompute(String name, GeneratedQuery query, int limit) {
        execute("DELETE FROM " + name);
        execute("INSERT INTO " + name + " SELECT * FROM (" + query.forSqlite() + ") LIMIT " + limit);
        try (Statement statement = sqlite.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + name)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(SystemUnderTest.line(
                        Arrays.asList(result.getString(1), result.getString(2), result.getString(3))));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Takes over Firn's answer to a query that has several, for the tables that read it. */
    void adopt(String name, List<String> rows) {
        execute("DELETE FROM " + name);
        rows.forEach(row -> execute("INSERT INTO " + name + " VALUES ("
                + ("'" + row.replace("|", "', '") + "'").replace("'NULL'", "NULL") + ")"));
    }

    @Override
    public void close() {
        try {
            sqlite.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
