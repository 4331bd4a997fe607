package dev.firn.loadtests.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.reflect.Reflection;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalConnection;
import dev.firn.persistence.journal.JournalDamage;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.journal.OlderJournal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.journal.StoredCommit;
import dev.firn.persistence.migration.UncheckedJournal;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Journals of the versions 1 and 2, in SQLite, and in PostgreSQL where that is installed. */
@ParameterizedClass
@CsvSource({"false, 1", "false, 2", "true, 1", "true, 2"})
class JournalUpgradeTest {
    private static final byte[] REQUEST = new byte[16];

    private static @Nullable PostgresServer server;

    @Parameter(0)
    boolean postgres;

    @Parameter(1)
    int version;

    @TempDir
    Path folder;

    private String url = "";

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
            server = null;
        }
    }

    private static PostgresServer server() throws IOException {
        try {
            server = server == null ? new PostgresServer() : server;
            return server;
        } catch (SqlException missing) {
            return abort(missing.getMessage());
        }
    }

    @BeforeEach
    void writeAsTheOldReleaseDid() throws IOException, SQLException {
        String schema = "old" + UUID.randomUUID().toString().replace("-", "");
        url = postgres
                ? PostgresServer.url(server().port()) + "&currentSchema=" + schema
                : "jdbc:sqlite:" + Files.createDirectory(folder.resolve("old")).resolve("journal.db");
        run(postgres ? "CREATE SCHEMA " + schema : "PRAGMA journal_mode = WAL");
        String columns = "sequence bigint, format text, payload bytea";
        run("CREATE TABLE events (actor text, " + columns + ", PRIMARY KEY (actor, sequence))");
        run("CREATE TABLE snapshots (actor text PRIMARY KEY, " + columns + ")");
        run("""
                WITH RECURSIVE n (i) AS (SELECT 101 UNION SELECT i + 1 FROM n WHERE i < 700)
                INSERT INTO events SELECT 'a', i, 'event/1', 'payload' FROM n""");
        run("INSERT INTO snapshots VALUES ('a', 200, 'state/1', 'state')");
        if (version == 2) {
            run("CREATE TABLE requests (request bytea PRIMARY KEY, expires bigint, outcome bytea)");
            run("CREATE INDEX " + (postgres ? "" : "requests_by_expiry") + " ON requests (expires)");
            run("INSERT INTO requests VALUES (%s, 1, 'done')"
                    .formatted(postgres ? "decode(repeat('00', 16), 'hex')" : "zeroblob(16)"));
        }
        if (postgres) {
            run("CREATE TABLE heads (actor text PRIMARY KEY, sequence bigint); INSERT INTO heads VALUES ('a', 700)");
            run("CREATE TABLE journal_format AS SELECT " + version + " AS version");
        } else {
            run("PRAGMA user_version = " + version);
        }
    }

    private void run(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** All that an earlier release looks at before it refuses a journal. */
    private int storedVersion() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(postgres ? "TABLE journal_format" : "PRAGMA user_version")) {
            return row.next() ? row.getInt(1) : 0;
        }
    }

    private Journal open(OlderJournal older) {
        return postgres ? Journal.connect(url, null, null, older) : Journal.open(folder.resolve("old"), older);
    }

    private static void assertWhole(Journal journal) {
        List<JournalDamage> found = new ArrayList<>();
        StoredCommit commit = new StoredCommit("t", 1, new byte[3 << 20]);
        journal.append("a", List.of(new JournalEntry(701, "event/1", new byte[1], commit)))
                .join();
        journal.check(found::add, bytes -> {});

        assertThat(found).isEmpty();
        assertThat(journal.events("a", 1, 700))
                .hasSize(600)
                .allMatch(event -> new String(event.payload(), UTF_8).equals("payload"));
        assertThat(journal.snapshot("a").orElseThrow().sequence()).isEqualTo(200);
        assertThat(journal.commits("t", 0, 1).get(0).payload()).hasSize(3 << 20);
    }

    @Test
    void itIsBackedUpAsItIs() throws SQLException {
        try (Journal journal = open(new UncheckedJournal());
                Journal backup = Journal.open(folder.resolve("backup"))) {
            new Register(journal, "hold").update(value -> value.put("n", 1));
            new Register(journal, "hold").update(value -> value.put("m", 2));

            assertThat(journal.copyTo(backup, actor -> true)).isEqualTo(602);
            assertWhole(backup);
            assertThat(new Register(backup, "hold").read()).hasSize(2);
            assertThat(storedVersion()).isEqualTo(version);
        }
    }

    @Test
    void nodesThatStartTogetherUpgradeItOnce() throws SQLException {
        try (Journal first = open(new UncheckedJournal());
                Journal second = open(new UncheckedJournal())) {
            CompletableFuture<Void> other = CompletableFuture.runAsync(second::upgrade);
            first.upgrade();
            other.join();

            assertWhole(second);
            assertThat(first.requests(() -> 0).find(REQUEST).isPresent()).isEqualTo(version == 2);
            assertThat(storedVersion()).isEqualTo(3);
            assertThatThrownBy(() -> run("INSERT INTO events VALUES ('a', 702, 'of an old node', '')"))
                    .isInstanceOf(SQLException.class);
        }
    }

    @Test
    void anUpgradeThatEndsBeforeItsCommitChangesNothing() throws SQLException {
        OlderJournal dying = Reflection.newProxy(OlderJournal.class, (proxy, method, arguments) -> {
            Object result = method.invoke(new UncheckedJournal(), arguments);
            if (method.getName().equals("moveIn")) {
                ((JournalConnection) arguments[0]).close();
            }
            return result;
        });
        try (Journal journal = open(dying)) {
            assertThatThrownBy(journal::upgrade).hasMessageContaining("Cannot upgrade");
        }
        assertThat(storedVersion()).isEqualTo(version);

        try (Journal journal = open(new UncheckedJournal())) {
            journal.upgrade();
            assertWhole(journal);
        }
    }
}
