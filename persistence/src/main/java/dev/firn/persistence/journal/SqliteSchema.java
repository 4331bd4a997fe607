package dev.firn.persistence.journal;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.sqlite.SQLiteConfig;

/** Opens the SQLite file, and makes its tables. SQLite's {@code user_version} holds the schema's version. */
final class SqliteSchema {
    static final int VERSION = 3;

    private static final int BUSY_MILLIS = 30_000;
    private static final int LOG_BYTES = 64 << 20;

    private SqliteSchema() {}

    static Connection connect(Path file) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        // On macOS a plain fsync stops at the drive's cache.
        config.enableFullSync(true);
        // The log grows while a backup reads, and would otherwise keep that size.
        config.setJournalSizeLimit(LOG_BYTES);
        config.setGetGeneratedKeys(false);
        // As a URI, so that a question mark in a folder's name is not taken for options.
        return config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    static void prepare(Connection connection, Path file) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            int found = version(statement);
            if (found > VERSION) {
                throw JournalDatabase.newer(file, found, VERSION);
            }
            if (found == 0) {
                create(statement);
                upgrade(connection);
            }
        }
    }

    static void upgrade(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (version(statement) < VERSION) {
                statement.execute("BEGIN IMMEDIATE");
                statement.execute("""
        CREATE TABLE IF NOT EXISTS requests (
          request BLOB PRIMARY KEY, expires INTEGER NOT NULL, outcome BLOB NOT NULL) WITHOUT ROWID""");
                statement.execute("CREATE INDEX IF NOT EXISTS requests_by_expiry ON requests (expires)");
                statement.execute("""
                        CREATE TABLE IF NOT EXISTS commits (
                          owner TEXT NOT NULL, sequence INTEGER NOT NULL, format TEXT NOT NULL, payload BLOB NOT NULL,
                          PRIMARY KEY (owner, sequence))""");
                statement.execute("PRAGMA user_version = " + VERSION);
                statement.execute("COMMIT");
            }
        }
    }

    private static int version(Statement statement) throws SQLException {
        try (ResultSet result = statement.executeQuery("PRAGMA user_version")) {
            return result.next() ? result.getInt(1) : 0;
        }
    }

    private static void create(Statement statement) throws SQLException {
        statement.execute("PRAGMA journal_mode = WAL");
        statement.execute("BEGIN IMMEDIATE");
        statement.execute("""
                CREATE TABLE IF NOT EXISTS events (
                  actor TEXT NOT NULL, sequence INTEGER NOT NULL, format TEXT NOT NULL, payload BLOB NOT NULL,
                  PRIMARY KEY (actor, sequence))""");
        statement.execute("""
                CREATE TABLE IF NOT EXISTS snapshots (
                  actor TEXT PRIMARY KEY, sequence INTEGER NOT NULL, format TEXT NOT NULL, payload BLOB NOT NULL)""");
        statement.execute("PRAGMA user_version = 1");
        statement.execute("COMMIT");
    }
}
