package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cluster.NodeConfig;
import dev.firn.runtime.Appender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a small change costs. The clock stands still, so no checkpoint or history is written meanwhile. */
class SmallChangeTest {
    private static final List<String> CONSUMERS = List.of("deep", "totals", "latest");

    @TempDir
    Path data;

    private FirnTestKit kit;

    @BeforeEach
    void start() {
        kit = new FirnTestKit(data, NodeConfig.EMBEDDED, Instant.parse("2030-01-01T00:00:00Z"));
        kit.run("""
                CREATE TABLE snowfall AS
                  SELECT SEQ4()::INT AS id, (SEQ4() % 50)::INT AS station, (SEQ4() % 20)::INT AS cm, RANDSTR(20, RANDOM()) AS note
                  FROM TABLE(GENERATOR(ROWCOUNT => 100000));
                CREATE DYNAMIC TABLE deep TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
                  SELECT * FROM snowfall WHERE cm > 10;
                CREATE DYNAMIC TABLE totals TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
                  SELECT station, SUM(cm) AS cm FROM snowfall GROUP BY station;
                CREATE DYNAMIC TABLE latest TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
                  SELECT * FROM snowfall QUALIFY ROW_NUMBER() OVER (PARTITION BY station ORDER BY id DESC) = 1;
                """);
        settle();
    }

    @AfterEach
    void stop() {
        kit.firn().close();
    }

    @Test
    void eachSmallWriteAndEachRefreshAfterItMakesNoFileAndOneSync() throws IOException, SQLException {
        for (String write : List.of(
                "INSERT INTO snowfall VALUES (200001, 1, 15, 'a'), (200002, 2, 16, 'b')",
                "INSERT INTO snowfall SELECT id + 300000, station, cm, note FROM snowfall WHERE id < 40",
                "UPDATE snowfall SET cm = cm + 1 WHERE id IN (15, 300015)",
                "DELETE FROM snowfall WHERE id IN (16, 300016)",
                """
                MERGE INTO snowfall s USING (SELECT 17 AS id UNION ALL SELECT 400000) n ON s.id = n.id
                WHEN MATCHED THEN UPDATE SET cm = 30 WHEN NOT MATCHED THEN INSERT VALUES (n.id, 3, 12, 'c')""")) {
            assertNoFileAndOneSync(write, () -> kit.run(write));
            for (String table : CONSUMERS) {
                assertNoFileAndOneSync(table + " after " + write, () -> refresh(table));
                assertThat(lastRefresh(table)).containsExactly("INCREMENTAL", "1", "0");
            }
        }
    }

    @Test
    void soDoesAnAppendersSmallBatch() throws IOException, SQLException {
        try (Appender appender = kit.connection().appender("snowfall")) {
            assertNoFileAndOneSync(
                    "a batch",
                    () -> appender.append(List.of(List.of(-1, 1, 15, "a"), List.of(-2, 2, 16, "b")))
                            .toCompletableFuture()
                            .join());
        }
        assertThat(kit.query("SELECT SUM(cm) FROM snowfall WHERE id < 0")).containsExactly(List.of("31"));
    }

    @Test
    void batchesFromInboxCountsOnlyThoseWhoseRowsCameFromIt() {
        kit.run("INSERT INTO snowfall VALUES (-1, 1, 15, 'a'); UPDATE snowfall SET cm = 0 WHERE id = 15");
        kit.run("DELETE FROM snowfall WHERE id = 16");
        refresh("deep");
        assertThat(lastRefresh("deep")).containsExactly("INCREMENTAL", "3", "0");

        // A large commit's rows are in files, whatever the inbox is told of it.
        kit.run("INSERT INTO snowfall SELECT * FROM snowfall; INSERT INTO snowfall VALUES (-2, 1, 15, 'b')");
        refresh("deep");
        assertThat(lastRefresh("deep")).containsExactly("INCREMENTAL", "1", "1");

        kit.run("INSERT INTO snowfall VALUES (-3, 1, 15, 'c'); INSERT INTO snowfall VALUES (-4, 1, 15, 'd')");
        kit.restart();
        refresh("deep");
        assertThat(lastRefresh("deep")).containsExactly("INCREMENTAL", "0", "2");
        assertThat(kit.query("ALTER DYNAMIC TABLE deep VERIFY").get(0)).startsWith("0", "0");
    }

    private void refresh(String table) {
        settle();
        kit.run("ALTER DYNAMIC TABLE " + table + " REFRESH");
    }

    private List<@Nullable String> lastRefresh(String table) {
        return kit.query("""
                        SELECT refresh_action, batches_from_inbox, batches_from_versions
                        FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => '%s'))
                        ORDER BY data_timestamp DESC LIMIT 1""".formatted(table)).get(0);
    }

    private void settle() {
        kit.advance(Duration.ZERO);
    }

    private void assertNoFileAndOneSync(String what, Runnable change) throws IOException, SQLException {
        settle();
        Map<Path, FileTime> files = modificationTimes();
        long syncs = journalSyncs();

        change.run();
        settle();

        assertThat(modificationTimes()).as(what).isEqualTo(files);
        assertThat(journalSyncs() - syncs).as(what).isEqualTo(1);
    }

    /** Of the store and the scratch space. A folder's time also shows a file that came and went. */
    private Map<Path, FileTime> modificationTimes() throws IOException {
        Map<Path, FileTime> times = new TreeMap<>();
        for (String folder : List.of("tables", "catalog", "local/node/scratch")) {
            if (Files.exists(data.resolve(folder))) {
                try (Stream<Path> paths = Files.walk(data.resolve(folder))) {
                    for (Path path : paths.toList()) {
                        times.put(path, Files.getLastModifiedTime(path));
                    }
                }
            }
        }
        return times;
    }

    private long journalSyncs() throws SQLException {
        try (var journal = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("journal/journal.db"));
                var statement = journal.createStatement();
                ResultSet row = statement.executeQuery("SELECT syncs FROM progress")) {
            assertThat(row.next()).isTrue();
            return row.getLong(1);
        }
    }
}
