package dev.firn.loadtests.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.firn.cluster.ClusterSettings;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.journal.RequestLog;
import dev.firn.persistence.journal.TakenOver;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs where PostgreSQL is installed. */
class PostgresJournalTest {
    private static PostgresServer server;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        try {
            server = new PostgresServer();
        } catch (SqlException missing) {
            abort(missing.getMessage());
        }
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    private static Journal connect() {
        return Journal.connect(PostgresServer.url(server.port()), null, null);
    }

    private static List<JournalEntry> events(long from, long to) {
        return LongStream.rangeClosed(from, to)
                .mapToObj(sequence -> new JournalEntry(sequence, "event/1", new byte[] {(byte) sequence}))
                .toList();
    }

    private static boolean succeeds(CompletableFuture<Void> write) {
        return write.handle((done, failure) -> failure == null).join();
    }

    @Test
    void ofTwoWritersThatRaceExactlyOneWins() {
        try (Journal first = connect();
                Journal second = connect()) {
            for (long next = 1; next < 100; next += 2) {
                List<CompletableFuture<Void>> race = List.of(
                        first.append("raced", events(next, next + 1)),
                        first.append("raced", events(next, next + 1)),
                        second.append("raced", events(next, next + 1)));
                CompletableFuture<Void> bystander = first.append("calm", events(next, next + 1));

                assertThat(race.stream().filter(PostgresJournalTest::succeeds)).hasSize(1);
                assertThat(succeeds(bystander)).isTrue();
            }
            assertThat(second.events("raced", 1, 999)).hasSize(100);
        }
    }

    @Test
    void itGoesOnAfterTheServerHasCrashed() throws IOException {
        try (Journal journal = connect()) {
            journal.append("survivor", events(1, 2)).join();
            server.crash();
            server.start();
            await().atMost(Duration.ofMinutes(2))
                    .ignoreExceptionsInstanceOf(SqlException.class)
                    .until(() -> journal.highest("survivor") == 2);
            await().atMost(Duration.ofMinutes(2)).until(() -> succeeds(journal.append("survivor", events(3, 3))));
            // The pool may still hold a connection from before the crash.
            List<JournalEntry> kept = await().atMost(Duration.ofMinutes(2))
                    .ignoreExceptionsInstanceOf(SqlException.class)
                    .until(() -> journal.events("survivor", 1, 9), events -> true);
            assertThat(kept).hasSize(3);
        }
    }

    @ParameterizedTest
    @CsvSource({"off, on", "local, on", "remote_write, on", "on, on", "remote_apply, remote_apply"})
    void aCommitWaitsForTheStandbysDiskWhateverTheServersDefault(String given, String used) throws SQLException {
        String schema = "commits_" + given;
        run("CREATE SCHEMA " + schema);
        String url = PostgresServer.url(server.port()) + "&currentSchema=" + schema
                + "&options=-c%20synchronous_commit=" + given;
        try (Journal journal = Journal.connect(url, null, null)) {
            run("ALTER TABLE %s.events ADD CHECK (current_setting('synchronous_commit') = '%s')"
                    .formatted(schema, used));
            journal.append("a", events(1, 1)).join();
            assertThat(journal.highest("a")).isEqualTo(1);
        }
    }

    @Test
    void aNodeWhoseClockIsFarAheadOfTheJournalsDoesNotStart() throws SQLException {
        run("CREATE SCHEMA skewed");
        run(
                "CREATE FUNCTION skewed.clock_timestamp() RETURNS timestamptz AS $$ SELECT now() - interval '1 hour' $$ LANGUAGE sql");
        NodeConfig.Postgres journal = new NodeConfig.Postgres(
                PostgresServer.url(server.port()) + "&currentSchema=skewed,pg_catalog", null, null);
        NodeConfig config = new NodeConfig(ClusterSettings.local("ahead"), journal, null, null, List.of());
        assertThatThrownBy(() -> Engine.start(DataFolder.open(folder, config.cluster()), config)
                        .close())
                .hasMessageContaining("that of the journal's server says");
    }

    private static void run(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(PostgresServer.url(server.port()));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Test
    void trimmingAndErasingLeaveTheFenceInPlace() {
        try (Journal journal = connect();
                Journal copy = Journal.open(folder)) {
            journal.append("a", events(1, 10)).join();
            journal.saveSnapshot("a", events(10, 10).get(0)).join();
            journal.saveSnapshot("a", events(4, 4).get(0)).join();
            journal.trim("a", 2).join();
            journal.copyTo(copy, "a"::equals);

            assertThat(copy.eventsBefore("a", 99, 99))
                    .extracting(JournalEntry::sequence)
                    .containsExactly(10L, 9L, 8L);
            assertThat(copy.snapshot("a").orElseThrow().payload()).containsExactly(10);
            assertThatThrownBy(journal.append("a", events(1, 1))::join).hasCauseInstanceOf(TakenOver.class);
            assertThatThrownBy(journal.append("a", events(3, 3))::join).hasCauseInstanceOf(TakenOver.class);

            journal.erase("a").join();
            journal.saveSnapshot("a", events(10, 10).get(0)).join();
            assertThatThrownBy(journal.append("a", events(11, 11))::join).hasCauseInstanceOf(TakenOver.class);
            assertThat(journal.snapshot("a")).isEmpty();
        }
    }

    @Test
    void aClaimSurvivesACrashOnceALaterCommitIsAcknowledged() throws IOException {
        byte[] key = {1};
        AtomicLong now = new AtomicLong();
        try (Journal journal = connect()) {
            journal.upgrade();
            assertThat(journal.requests(now::get).claim(key, new byte[] {10})).isEmpty();
            journal.append("claimant", events(1, 1)).join();
        }
        server.crash();
        server.start();

        try (Journal journal = connect()) {
            journal.upgrade();
            RequestLog requests = journal.requests(now::get);
            assertThat(requests.claim(key, new byte[] {11})).contains(new byte[] {10});
            requests.sync(key);
            requests.settle(key, new byte[] {12});
            assertThat(requests.find(key)).contains(new byte[] {12});
            now.set(TimeUnit.MINUTES.toMicros(61));
            requests.forgetExpired();
            assertThat(requests.find(key)).isEmpty();
        }
    }
}
