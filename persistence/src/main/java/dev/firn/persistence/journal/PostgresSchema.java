package dev.firn.persistence.journal;

import java.sql.Connection;
import java.sql.SQLException;

/** Makes the journal's tables, in the connection's current schema. The table {@code journal_format} holds their version. */
final class PostgresSchema {
    static final int VERSION = 3;

    /** One statement, so that nodes which start together make the tables once, and a paused one holds no lock. */
    private static final String CREATE = """
            DO $$ BEGIN
              PERFORM pg_advisory_xact_lock(hashtext('firn journal'));
              CREATE TABLE IF NOT EXISTS journal_format (version integer NOT NULL);
              IF NOT EXISTS (SELECT FROM journal_format) THEN
                CREATE TABLE heads (actor text PRIMARY KEY, sequence bigint NOT NULL) WITH (fillfactor = 50);
                CREATE TABLE events (
                  actor text, sequence bigint, format text NOT NULL, payload bytea NOT NULL,
                  PRIMARY KEY (actor, sequence));
                CREATE TABLE snapshots (
                  actor text PRIMARY KEY, sequence bigint NOT NULL, format text NOT NULL, payload bytea NOT NULL);
                INSERT INTO journal_format VALUES (1);
              END IF;
            END $$""";

    private static final String UPGRADE = """
        DO $$ BEGIN
          PERFORM pg_advisory_xact_lock(hashtext('firn journal'));
          IF (SELECT version FROM journal_format) = 1 THEN
            CREATE TABLE requests (request bytea PRIMARY KEY, expires bigint NOT NULL, outcome bytea NOT NULL);
            CREATE INDEX ON requests (expires);
            UPDATE journal_format SET version = 2;
          END IF;
          IF (SELECT version FROM journal_format) = 2 THEN
            CREATE TABLE commits (
              owner text, sequence bigint, format text NOT NULL, payload bytea NOT NULL, PRIMARY KEY (owner, sequence));
            UPDATE journal_format SET version = 3;
          END IF;
        END $$""";

    private PostgresSchema() {}

    static void upgrade(Connection connection) throws SQLException {
        JournalDatabase.update(connection, UPGRADE);
    }

    static void prepare(Connection connection, String name) throws SQLException {

        JournalDatabase.update(connection, CREATE);
        long found = JournalDatabase.number(connection, "SELECT version FROM journal_format");
        if (found > VERSION) {
            throw JournalDatabase.newer(name, found, VERSION);
        }
        if (JournalDatabase.number(connection, "SELECT 1 FROM events LIMIT 1") == 0) {
            upgrade(connection);
        }
    }
}
