package dev.firn.loadtests.exact;

import dev.firn.loadtests.peer.JdbcPeer;
import dev.firn.planner.plan.Lists;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** SQLite, which shares no code with Firn, recomputing each table from scratch. */
final class Oracle extends JdbcPeer {
    Oracle() throws SQLException {
        super(DriverManager.getConnection("jdbc:sqlite::memory:"));
        for (String table : Scenario.TABLES) {
            createTable(table);
        }
        execute("CREATE TABLE clock AS SELECT 0 AS now");
    }

    void createTable(String name) throws SQLException {
        execute("CREATE TABLE " + name + " (k INTEGER, v INTEGER, s TEXT)");
    }

    /** Fills a table with at most so many of a query's rows, and gives them as {@link SystemUnderTest#rows} does. */
    List<String> recompute(String name, GeneratedQuery query, int limit) throws SQLException {
        execute("DELETE FROM " + name);
        execute("INSERT INTO " + name + " SELECT * FROM (" + query.forSqlite() + ") LIMIT " + limit);
        return Lists.map(rows("SELECT * FROM " + name), SystemUnderTest::line);
    }

    /** Takes over Firn's answer to a query that has several, for the tables that read it. */
    void adopt(String name, List<String> rows) throws SQLException {
        execute("DELETE FROM " + name);
        for (String row : rows) {
            String values = ("'" + row.replace("|", "', '") + "'").replace("'NULL'", "NULL");
            execute("INSERT INTO " + name + " VALUES (" + values + ")");
        }
    }
}
