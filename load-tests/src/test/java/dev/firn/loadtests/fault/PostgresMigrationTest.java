package dev.firn.loadtests.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import com.typesafe.config.ConfigFactory;
import dev.firn.actors.time.ManualClock;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.migration.UncheckedJournal;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.table.Tuning;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.Result;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Data of format 1 whose journal is in PostgreSQL. Runs where that is installed. */
class PostgresMigrationTest {
    private static final Path RELEASED = Path.of("../runtime/src/test/released/0.1.0-history/data.zip");

    @TempDir
    Path data;

    private PostgresServer server;

    @BeforeEach
    void start() throws IOException {
        try {
            server = new PostgresServer();
        } catch (SqlException missing) {
            abort(missing.getMessage());
        }
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void itIsMigratedAfterItsFirstNodeHasDied() throws IOException, SQLException {
        String url = PostgresServer.url(server.port());
        unpack();
        NodeConfig config = NodeConfig.read(ConfigFactory.parseMap(Map.of("firn.journal.url", url)));
        try (java.sql.Connection old = DriverManager.getConnection(url);
                java.sql.Statement oldNode = old.createStatement()) {
            moveJournal(old);
            // The journal takes the first few actors, and then fails.
            try (Journal journal = Journal.connect(url, null, null, new UncheckedJournal())) {
                journal.upgrade();
            }
            oldNode.execute("ALTER TABLE snapshots ADD CONSTRAINT failing CHECK (actor < 'table-8') NOT VALID");
            assertThatThrownBy(() -> open(config)).hasMessageContaining("Cannot write to the journal");
            oldNode.execute("ALTER TABLE snapshots DROP CONSTRAINT failing");
            assertThatThrownBy(() -> oldNode.execute("INSERT INTO events VALUES ('table-a', 1, 'started/1', '')"))
                    .hasMessageContaining("checksum");
        }
        try (Firn firn = open(config);
                Connection sql = firn.connect()) {
            assertThat(rows(sql, "SELECT SUM(n) FROM ledger AT(TIMESTAMP => '2030-01-01 00:00:45 Z'::TIMESTAMP_TZ)"))
                    .containsExactly("590");
            assertThat(rows(sql, "SELECT COUNT(*) FROM entries")).containsExactly("15");
            assertThat(rows(sql, "SELECT n FROM second UNION ALL SELECT n FROM third"))
                    .containsExactly("2");
            sql.execute("ALTER DYNAMIC TABLE totals REFRESH").close();
            assertThat(rows(sql, "SELECT SUM(n) FROM totals")).containsExactly("420");
            assertThat(
                            rows(
                                    sql,
                                    "SELECT refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'totals'))"))
                    .containsExactlyInAnyOrder("REINITIALIZE", "INCREMENTAL", "INCREMENTAL");
        }
    }

    private Firn open(NodeConfig config) {
        ManualClock clock = new ManualClock(Micros.of(Instant.parse("2030-01-01T00:20:00Z")));
        return Firn.wrap(
                () -> Instance.start(() -> Engine.start(DataFolder.open(data), config, clock, Tuning.DEFAULT)));
    }

    private static List<String> rows(Connection sql, String query) {
        try (Result result = sql.execute(query)) {
            return Lists.map(result.text(), row -> row.get(0));
        }
    }

    private void unpack() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(RELEASED);
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path file : entries.filter(Files::isRegularFile).toList()) {
                Path copy = data.resolve(file.toString().substring(1));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    /** Into the tables that the release made. */
    private void moveJournal(java.sql.Connection postgres) throws IOException, SQLException {
        try (java.sql.Connection sqlite =
                        DriverManager.getConnection("jdbc:sqlite:" + data.resolve("journal/journal.db"));
                java.sql.Statement from = sqlite.createStatement();
                java.sql.Statement to = postgres.createStatement()) {
            to.execute("""
                    CREATE TABLE journal_format AS SELECT 1 AS version;
                    CREATE TABLE heads (actor text PRIMARY KEY, sequence bigint NOT NULL);
                    CREATE TABLE events (
                      actor text, sequence bigint, format text NOT NULL, payload bytea NOT NULL,
                      PRIMARY KEY (actor, sequence));
                    CREATE TABLE snapshots (
                      actor text PRIMARY KEY, sequence bigint NOT NULL, format text NOT NULL, payload bytea NOT NULL)""");
            for (String table : List.of("events", "snapshots")) {
                try (ResultSet rows = from.executeQuery("SELECT * FROM " + table);
                        PreparedStatement insert =
                                postgres.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?, ?)")) {
                    while (rows.next()) {
                        for (int column = 1; column <= 4; column++) {
                            insert.setObject(column, rows.getObject(column));
                        }
                        insert.addBatch();
                    }
                    insert.executeBatch();
                }
            }
            to.execute("INSERT INTO heads SELECT actor, max(sequence) FROM events GROUP BY actor");
        }
        new FolderStore().drop(data.resolve("journal"));
    }
}
