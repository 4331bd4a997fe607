package dev.firn.persistence.journal;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.sqlite.SQLiteConfig;

/** Opens the SQLite file, and makes its tables. SQLite's {@code user_version} holds the schema's version. */
final class SqliteSchema {
    private static final int BUSY_MILLIS = 30_000;

    /** A little more than the 1,000 pages at which SQLite starts the log again. */
    private static final int LOG_BYTES = 5 << 20;

    /** SQLite keeps this text, and each opening compares it. */
    private static final List<String> TABLES = List.of(
            "CREATE TABLE heads (actor TEXT PRIMARY KEY, sequence INTEGER NOT NULL, checksum INTEGER NOT NULL,"
                    + " trimmed INTEGER NOT NULL, trimmed_checksum INTEGER NOT NULL) WITHOUT ROWID",
            "CREATE TABLE events (actor TEXT NOT NULL, sequence INTEGER NOT NULL, format TEXT NOT NULL,"
                    + " payload BLOB NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (actor, sequence))",
            "CREATE TABLE snapshots (actor TEXT PRIMARY KEY, sequence INTEGER NOT NULL, format TEXT NOT NULL,"
                    + " payload BLOB NOT NULL, checksum INTEGER NOT NULL)",
            "CREATE TABLE commits (owner TEXT NOT NULL, sequence INTEGER NOT NULL, payload BLOB NOT NULL,"
                    + " checksum INTEGER NOT NULL, PRIMARY KEY (owner, sequence))",
            "CREATE TABLE requests (request BLOB PRIMARY KEY, expires INTEGER NOT NULL, outcome BLOB NOT NULL,"
                    + " checksum INTEGER NOT NULL) WITHOUT ROWID",
            "CREATE INDEX requests_by_expiry ON requests (expires)",
            "CREATE TABLE progress (syncs INTEGER NOT NULL)");

    private SqliteSchema() {}

    static JournalConnection connect(Path file) throws SQLException {
        return connect(file, false);
    }

    private static JournalConnection connect(Path file, boolean readOnly) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        // On macOS a plain fsync stops at the drive's cache.
        config.enableFullSync(true);
        // The log grows while a backup reads, and would otherwise keep that size.
        config.setJournalSizeLimit(LOG_BYTES);
        config.setGetGeneratedKeys(false);
        // As a URI, so that a question mark in a folder's name is not taken for options.
        return new JournalConnection(config.createConnection("jdbc:sqlite:" + file.toUri()));
    }

    /** Makes the tables of a new journal. It refuses one that is newer, or has lost commits, and leaves it as it is. */
    static JournalConnection open(Path file, HighWaterMark mark) throws SQLException, IOException {
        // Read first, since another process may be moving both on.
        long synced = mark.read();
        if (synced > 0 && isEmpty(file)) {
            throw lost(file, mark);
        }
        if (!isEmpty(file)) {
            // Closing a connection that can write would fold a damaged log into the database.
            try (JournalConnection looking = connect(file, !isEmpty(Path.of(file + "-wal")))) {
                if (verifiedSyncs(looking, file) < synced) {
                    throw lost(file, mark);
                }
            }
        }
        JournalConnection connection = connect(file);
        try {
            if (version(connection) == 0) {
                connection.execute("PRAGMA journal_mode = WAL");
                connection.execute("BEGIN IMMEDIATE");
                if (version(connection) == 0) {
                    create(connection);
                }
                connection.execute("COMMIT");
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static boolean isEmpty(Path file) {
        return file.toFile().length() == 0;
    }

    private static long verifiedSyncs(JournalConnection connection, Path file) throws SQLException {
        connection.execute("BEGIN");
        long version = version(connection);
        if (version > JournalDatabase.VERSION) {
            throw JournalDatabase.newer(file, version);
        }
        List<String> found = connection.query("SELECT sql FROM sqlite_schema", row -> String.valueOf(row.getString(1)));
        boolean current = version == JournalDatabase.VERSION;
        if (current ? !found.containsAll(TABLES) : !Collections.disjoint(found, TABLES.subList(0, 4))) {
            throw new JournalDamage.Found("the tables are not those of its format, " + version);
        }
        return current ? connection.number("SELECT syncs FROM progress") : 0;
    }

    private static SqlException lost(Path file, HighWaterMark mark) {
        return new SqlException(
                ErrorCode.DAMAGED,
                "The journal is damaged: " + file + " or its log (-wal) has lost writes that were acknowledged."
                        + " Restore a backup. To go on without those writes, delete " + mark.file() + ".");
    }

    static long version(JournalConnection connection) throws SQLException {
        return connection.number("SELECT user_version FROM pragma_user_version");
    }

    static void create(JournalConnection connection) throws SQLException {
        for (String table : TABLES) {
            connection.execute(table);
        }
        connection.execute("INSERT INTO progress VALUES (0)");
        connection.execute("PRAGMA user_version = " + JournalDatabase.VERSION);
    }
}
