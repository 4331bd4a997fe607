package dev.firn.runtime.testkit;

import static dev.firn.runtime.testkit.DamagedFolders.check;
import static dev.firn.runtime.testkit.DamagedFolders.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.actors.metrics.DamageMetrics;
import dev.firn.actors.node.Node;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Firn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.frontend.cli.backup.BackupCommand;
import dev.firn.runtime.frontend.cli.backup.RestoreCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users see of damage, and how they and Firn mend it. */
class DamageTest {
    private static final String REBUILDS = """
            SELECT name, refresh_reason FROM TABLE(information_schema.dynamic_table_refresh_history())
            WHERE refresh_action = 'REINITIALIZE' AND refresh_reason <> 'First load.' ORDER BY name""";

    @TempDir
    Path temporary;

    private Path data;
    private FirnTestKit kit;

    /** Each table gets a checkpoint, and then a tail. */
    @BeforeEach
    void start() {
        data = temporary.resolve("data");
        kit = new FirnTestKit(data, NodeConfig.EMBEDDED, Instant.parse("2030-01-01T00:00:00Z"));
        kit.run("""
                CREATE TABLE sales AS SELECT SEQ4() AS id, SEQ4() % 10 AS shop FROM TABLE(GENERATOR(ROWCOUNT => 100));
                CREATE DYNAMIC TABLE shops TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL
                  AS SELECT shop, COUNT(*) AS n FROM sales GROUP BY shop;
                CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL
                  AS SELECT SUM(n) AS n FROM shops""");
        kit.advance(Duration.ofMinutes(3));
        kit.run("INSERT INTO sales VALUES (100, 1); ALTER DYNAMIC TABLE total REFRESH");
    }

    @AfterEach
    void stop() {
        kit.close();
    }

    private Node node() {
        return TestAccess.instance(kit.firn()).engine().node();
    }

    private String id(String table) {
        return Lists.find(
                        node().catalogs().current().objects(),
                        object -> object.name().equals(table))
                .orElseThrow()
                .id();
    }

    /** Harms all of a table's files of one kind, or its tail, and restarts so that nothing is cached. */
    private void harm(String table, String kind) throws Exception {
        if (kind.equals("tail")) {
            try (var journal = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("journal/journal.db"));
                    var update = journal.prepareStatement("UPDATE commits SET payload = x'00' WHERE owner = ?")) {
                update.setString(1, id(table));
                assertThat(update.executeUpdate()).isPositive();
            }
        } else {
            flip(table, kind);
        }
        kit.restart();
    }

    private void flip(String table, String ending) throws IOException {
        List<Path> files = Lists.filter(
                DamagedFolders.files(data.resolve("tables").resolve(id(table))),
                file -> file.toString().endsWith(ending));
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            DamagedFolders.flip(file, 200);
        }
    }

    private String one(String sql) {
        return kit.query(sql).get(0).get(0);
    }

    private void assertDamaged(String sql, String table) {
        assertThatThrownBy(() -> kit.run(sql))
                .hasMessageContaining("FIRN.PUBLIC." + table + " is damaged")
                .hasMessageContaining("firn check");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "manifest", "tail"})
    void aDynamicTableRebuildsItselfOnceAReaderMeetsItsDamage(String kind) throws Exception {
        kit.run("CREATE STREAM news ON DYNAMIC TABLE shops");
        Instant before = kit.now();
        harm("SHOPS", kind);
        assertThat(check(data).orElseThrow()).contains("FIRN.PUBLIC.SHOPS is damaged");
        assertDamaged("SELECT SUM(n) FROM shops", "SHOPS");

        kit.advance(Duration.ofSeconds(5));
        assertThat(one("SELECT SUM(n) FROM shops")).isEqualTo("101");
        assertThat(kit.query(REBUILDS)).singleElement().asString().contains("SHOPS, The table was damaged");
        assertThatThrownBy(() -> kit.run("SELECT * FROM news")).hasMessageContaining("damage");
        assertThatThrownBy(() -> kit.run("SELECT * FROM shops AT(TIMESTAMP => '" + before + "'::TIMESTAMP_TZ)"))
                .hasMessageContaining("damage");
        assertThat(check(data)).isEmpty();

        kit.restart();
        kit.run("DELETE FROM sales WHERE id < 15; ALTER DYNAMIC TABLE total REFRESH");
        kit.advance(Duration.ofMinutes(3));
        assertThat(one("SELECT n FROM total")).isEqualTo("86");
        assertThat(kit.query("ALTER DYNAMIC TABLE shops VERIFY").get(0)).startsWith("0", "0");
        assertThat(kit.query(REBUILDS)).hasSize(2);
    }

    @Test
    void aReportOfDamageOutlastsARestartAndASuspension() throws Exception {
        kit.run("ALTER DYNAMIC TABLE shops SUSPEND");
        harm("SHOPS", "parquet");
        assertDamaged("SELECT SUM(n) FROM shops", "SHOPS");
        kit.restart();
        kit.run("ALTER DYNAMIC TABLE shops REFRESH");
        assertThat(one("SELECT SUM(n) FROM shops")).isEqualTo("101");
    }

    @Test
    void aTableWhoseFileHasBeenPutBackKeepsItsPast() throws Exception {
        kit.run("CREATE STREAM news ON DYNAMIC TABLE shops; ALTER DYNAMIC TABLE shops SUSPEND");
        harm("SHOPS", "parquet");
        assertDamaged("SELECT SUM(n) FROM shops", "SHOPS");
        flip("SHOPS", "parquet");
        kit.run(
                "ALTER DYNAMIC TABLE shops REFRESH; INSERT INTO sales VALUES (101, 77); ALTER DYNAMIC TABLE shops REFRESH");
        assertThat(kit.query(REBUILDS)).isEmpty();
        assertThat(one("SELECT shop FROM news")).isEqualTo("77");
    }

    @Test
    void aMaterializedViewAndATableThatRecomputesRebuildThemselves() throws Exception {
        kit.run("""
                CREATE MATERIALIZED VIEW large AS SELECT id FROM sales WHERE id > 98;
                CREATE DYNAMIC TABLE whole TARGET_LAG = '1 hour' REFRESH_MODE = FULL AS SELECT id FROM sales WHERE id > 98""");
        for (String table : List.of("LARGE", "WHOLE")) {
            kit.run("SELECT * FROM " + table);
            kit.advance(Duration.ofMinutes(2));
            harm(table, "parquet");
            assertDamaged("SELECT SUM(id) FROM " + table, table);
            kit.advance(Duration.ofSeconds(5));
            assertThat(one("SELECT SUM(id) FROM " + table)).isEqualTo("199");
        }
    }

    @Test
    void aRefreshThatMeetsItsOwnDamageSucceeds() throws Exception {
        harm("SHOPS", "parquet");
        kit.run("DELETE FROM sales WHERE shop = 3; ALTER DYNAMIC TABLE total REFRESH");
        assertThat(one("SELECT n FROM total")).isEqualTo("91");
        assertThat(kit.query(REBUILDS).get(0).toString()).contains("SHOPS, The table was damaged");
    }

    @Test
    void aConsumerThatMeetsAnInputsDamageWaitsForItsRebuild() throws Exception {
        harm("SHOPS", "parquet");
        kit.run("CREATE DYNAMIC TABLE most TARGET_LAG = DOWNSTREAM AS SELECT MAX(n) AS n FROM shops");
        assertThat(one("SELECT n FROM most")).isEqualTo("11");
    }

    @Test
    void aCheckpointThatMeetsDamageHasTheTableRebuilt() throws Exception {
        harm("SHOPS", "tail");
        kit.run("SHOW DYNAMIC TABLES");
        kit.advance(Duration.ofMinutes(2));
        assertThat(node().metrics().damage().scrubPasses().sum())
                .as("the scrub had no part in it")
                .isZero();
        assertThat(one("SELECT SUM(n) FROM shops")).isEqualTo("101");
    }

    @Test
    void theScrubFindsWhatNoOneReadsAndWhatWasSoundAtItsFirstUse() throws Exception {
        kit.advance(Duration.ofMinutes(3));
        DamageMetrics metrics = node().metrics().damage();
        assertThat(metrics.scrubPasses().sum()).isEqualTo(1);
        assertThat(metrics.scrubbedBytes().sum()).isPositive();
        assertThat(metrics.damagedObjects()).hasValue(0);

        flip("TOTAL", "parquet");
        kit.advance(Duration.ofHours(26));
        assertThat(metrics.scrubPasses().sum()).isEqualTo(2);
        assertThat(metrics.damagedObjects()).hasPositiveValue();
        assertThat(kit.query(REBUILDS)).singleElement().asString().contains("TOTAL, The table was damaged");
        kit.advance(Duration.ofHours(26));
        assertThat(metrics.damagedObjects()).hasValue(0);

        assertThat(one("SELECT SUM(id) FROM sales")).isEqualTo("5050");
        flip("SALES", "parquet");
        kit.advance(Duration.ofHours(26));
        assertDamaged("SELECT SUM(id + 1) FROM sales", "SALES");
    }

    @Test
    void theScrubKeepsToItsRateAndGoesOnAfterARestart() throws IOException {
        Path stage = Files.createDirectories(data.resolve("stages/old"));
        for (int i = 0; i < 600; i++) {
            Files.write(stage.resolve(FileChecksum.named(i + ".staged", 0)), new byte[i < 599 ? 0 : 1]);
        }
        kit.skip(Duration.ofHours(26));
        assertThat(node().metrics().damage().scrubPasses().sum())
                .as("one stretch is not enough for a second pass")
                .isEqualTo(1);
        kit.restart();
        kit.advance(Duration.ofSeconds(61));
        assertThat(node().metrics().damage().scrubPasses().sum()).isEqualTo(1);
        assertThat(node().metrics().damage().damagedObjects()).hasValue(1);
    }

    @Test
    void frozenRowsAreNeverThrownAway() throws Exception {
        kit.run("""
                CREATE DYNAMIC TABLE archive TARGET_LAG = DOWNSTREAM FROZEN WHERE (id < 50) AS SELECT id FROM sales;
                DELETE FROM sales WHERE id < 10""");
        kit.advance(Duration.ofMinutes(2));
        harm("ARCHIVE", "parquet");
        assertDamaged("SELECT SUM(id) FROM archive", "ARCHIVE");
        kit.advance(Duration.ofMinutes(1));
        assertDamaged("CREATE DYNAMIC TABLE reader TARGET_LAG = DOWNSTREAM AS SELECT id FROM archive", "ARCHIVE");
        flip("ARCHIVE", "parquet");
        assertThat(one("SELECT SUM(id) FROM archive")).isEqualTo("5050");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "manifest", "tail"})
    void aDamagedBaseTableFailsItsConsumersUntilItIsTruncated(String kind) throws Exception {
        harm("SALES", kind);
        assertDamaged("SELECT SUM(id) FROM sales", "SALES");
        assertDamaged("CREATE DYNAMIC TABLE ids TARGET_LAG = DOWNSTREAM AS SELECT id FROM sales", "SALES");
        kit.run("TRUNCATE TABLE sales; INSERT INTO sales VALUES (1, 1), (2, 2); ALTER DYNAMIC TABLE total REFRESH");
        assertThat(one("SELECT n FROM total")).isEqualTo("2");
        kit.advance(Duration.ofMinutes(3));
        kit.restart();
        assertThat(one("SELECT SUM(id) FROM sales")).isEqualTo("3");
    }

    @Test
    void aTableWhoseEventsAreDamagedCanBeReplacedOrDropped() throws Exception {
        try (var journal = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("journal/journal.db"));
                var update = journal.createStatement()) {
            update.execute("UPDATE events SET payload = x'00' WHERE sequence = 2"
                    + " AND (actor LIKE 'table-%' OR actor LIKE 'dynamic-%')");
        }
        kit.restart();
        assertThatThrownBy(() -> kit.run("SELECT * FROM sales")).hasMessageContainingAll("SALES", "is damaged");
        assertThat(check(data).orElseThrow()).contains("SALES is damaged", "SHOPS is damaged");
        kit.run("""
                CREATE OR REPLACE TABLE sales AS SELECT 1 AS id, 1 AS shop;
                CREATE OR REPLACE DYNAMIC TABLE shops TARGET_LAG = DOWNSTREAM AS SELECT shop FROM sales;
                DROP DYNAMIC TABLE total""");
        assertThat(one("SELECT shop FROM shops")).isEqualTo("1");
    }

    @Test
    void aMergeNeverLaundersDamage() throws Exception {
        assertThat(one("SELECT SUM(id) FROM sales")).isEqualTo("5050");
        flip("SALES", "parquet");
        for (int i = 0; i < 12; i++) {
            kit.run("INSERT INTO sales SELECT SEQ4(), 1 FROM TABLE(GENERATOR(ROWCOUNT => 100))");
            kit.advance(Duration.ofSeconds(61));
        }
        assertThat(node().metrics().damage().reports().sum()).isPositive();
        assertDamaged("SELECT SUM(id) FROM sales", "SALES");
    }

    @Test
    void checkBackupAndRestoreNameWhatIsDamagedOrLost() throws Exception {
        String backup = temporary.resolve("backup").toString();
        assertThat(check(data)).isEmpty();
        flip("SALES", "parquet");
        Path lost = DamagedFolders.files(data.resolve("tables").resolve(id("TOTAL"))).stream()
                .filter(file -> file.toString().endsWith("parquet"))
                .findFirst()
                .orElseThrow();
        Files.delete(lost);
        for (Optional<String> failure : List.of(
                check(data),
                failure(new BackupCommand(), "--data", data.toString(), backup),
                failure(new RestoreCommand(), "--data", temporary.resolve("new").toString(), backup))) {
            assertThat(failure.orElseThrow())
                    .contains("table FIRN.PUBLIC.SALES is damaged", "does not match its checksum")
                    .contains("TOTAL is damaged: the file " + data.relativize(lost) + " is missing");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"format", "deployment", "journal", "journal deployment"})
    void aFolderThatHasLostItsBeginningsIsNeverTakenForANewOne(String lost) throws IOException {
        Path copy = DamagedFolders.copy(data, temporary.resolve("copy"));
        for (String name : lost.split(" ", -1)) {
            new FolderStore().drop(copy.resolve(name));
        }
        assertThat(check(copy)).isPresent();
        assertThatThrownBy(() -> Firn.open(copy).close()).hasMessageContaining("backup");
    }

    @Test
    void checkRaisesNoFalseAlarmBesideMergesAndDrops() {
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 15; i++) {
                kit.run("""
                        UPDATE sales SET shop = shop + 1 WHERE id < 5; ALTER DYNAMIC TABLE total REFRESH;
                        CREATE OR REPLACE TABLE brief CLONE sales; ALTER TABLE brief SET DATA_RETENTION_TIME_IN_DAYS = 0""");
                kit.skip(Duration.ofSeconds(61));
            }
        });
        try {
            do {
                assertThat(check(data)).isEmpty();
            } while (!writer.isDone());
        } finally {
            writer.join();
        }
    }
}
