package dev.firn.loadtests.exact;

import dev.firn.loadtests.peer.JdbcPeer;
import dev.firn.planner.plan.Lists;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** SQLite, which shares no code with Firn, recomputing each table from scratch. */
final class Oracle extends JdbcPeer {
    /** Nested recursions and joins can make a query of a few rows take SQLite hours. So many steps take it seconds. */
    private static final int MOST_STEPS = 200_000_000;

    Oracle() throws SQLException {
        this(DriverManager.getConnection("jdbc:sqlite::memory:"));
    }

    private Oracle(Connection connection) throws SQLException {
        super(connection);
        ProgressHandler.setHandler(connection, MOST_STEPS, new ProgressHandler() {
            @Override
            protected int progress() {
                return 1;
            }
        });
        for (String table : Scenario.TABLES) {
            createTable(table);
        }
        execute("CREATE TABLE clock AS SELECT 0 AS now");
    }

    /** Whether a query failed only for taking too many steps. */
    static boolean gaveUp(Exception failure) {
        return failure instanceof SQLiteException e && e.getResultCode() == SQLiteErrorCode.SQLITE_INTERRUPT;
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
