package dev.firn.persistence.journal;

import java.sql.SQLException;

/** Makes the journal's tables, in the connection's current schema. The table {@code journal_format} holds their version. */
final class PostgresSchema {
    static final String LOCK = "pg_advisory_xact_lock(hashtext('firn journal'))";

    static final String TABLES = """
            CREATE TABLE heads (
              actor text PRIMARY KEY, sequence bigint NOT NULL, checksum integer NOT NULL,
              trimmed bigint NOT NULL, trimmed_checksum integer NOT NULL) WITH (fillfactor = 50);
            CREATE TABLE events (
              actor text, sequence bigint, format text NOT NULL, payload bytea NOT NULL, checksum integer NOT NULL,
              PRIMARY KEY (actor, sequence));
            CREATE TABLE snapshots (
              actor text PRIMARY KEY, sequence bigint NOT NULL, format text NOT NULL, payload bytea NOT NULL,
              checksum integer NOT NULL);
            CREATE TABLE commits (
              owner text, sequence bigint, payload bytea NOT NULL, checksum integer NOT NULL,
              PRIMARY KEY (owner, sequence));
            CREATE TABLE requests (
              request bytea PRIMARY KEY, expires bigint NOT NULL, outcome bytea NOT NULL, checksum integer NOT NULL);
            CREATE INDEX ON requests (expires);
            DELETE FROM journal_format;
            INSERT INTO journal_format VALUES (%s);
            """.formatted(JournalDatabase.VERSION);

    /** One statement, so that nodes which start together make the tables once, and a paused one holds no lock. */
    private static final String CREATE = """
            DO $$ BEGIN
              PERFORM %s;
              CREATE TABLE IF NOT EXISTS journal_format (version integer NOT NULL);
              IF NOT EXISTS (SELECT FROM journal_format) THEN
                %s
              END IF;
            END $$""".formatted(LOCK, TABLES);

    private PostgresSchema() {}

    static void prepare(JournalConnection connection, String name) throws SQLException {
        connection.execute(CREATE);
        long found = version(connection);
        if (found > JournalDatabase.VERSION) {
            throw JournalDatabase.newer(name, found);
        }
    }

    static long version(JournalConnection connection) throws SQLException {
        return connection.number("SELECT version FROM journal_format");
    }
}
