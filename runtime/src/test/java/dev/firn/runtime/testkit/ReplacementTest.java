package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.stream.javadsl.Sink;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.TableVersion;
import dev.firn.cluster.NodeConfig;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What dynamic tables get from an INSERT OVERWRITE or a CREATE OR REPLACE of their input, and what others see of it. */
class ReplacementTest {
    private static final String OVERWRITE = "INSERT OVERWRITE INTO huts ";
    private static final String REPLACE = "CREATE OR REPLACE TABLE huts (id INT, beds INT) AS ";
    private static final String KEYED = "CREATE OR REPLACE TABLE huts (id INT PRIMARY KEY, beds INT) AS ";
    private static final String UNRETAINED =
            "CREATE OR REPLACE TABLE huts (id INT, beds INT) DATA_RETENTION_TIME_IN_DAYS = 0 AS ";
    private static final List<String> CONSUMERS = List.of("copied", "sizes", "largest");

    @TempDir
    Path data;

    private FirnTestKit kit;

    @BeforeEach
    void start() {
        kit = new FirnTestKit(data, NodeConfig.EMBEDDED, Instant.parse("2030-01-01T00:00:00Z"));
    }

    @AfterEach
    void stop() {
        kit.firn().close();
    }

    @ParameterizedTest
    @ValueSource(strings = {OVERWRITE, REPLACE})
    void onlyTheRowsThatDifferAreHandedOn(String write) {
        create(REPLACE + generated(40_000));
        kit.run(write + "SELECT id + 2, IFF(id = 500, 99, (id + 2) % 7) FROM (" + generated(40_000) + ")");
        assertHandedOn(3, 3);
        assertThat(text("SELECT COUNT(*), MIN(id), MAX(beds) FROM huts")).isEqualTo("[[40000, 2, 99]]");

        kit.run(REPLACE + "SELECT * FROM huts");
        assertHandedOn(0, 0);
        kit.run(write + "SELECT * FROM huts; INSERT INTO huts VALUES (-1, 1)");
        assertHandedOn(1, 0);

        kit.run(write + "SELECT 0, 77 WHERE FALSE; " + write + "SELECT 0, 77 WHERE FALSE ORDER BY 1");
        kit.run(write + "SELECT 0, 77");
        assertThat(refresh("sizes", changes())).endsWith("1", "40001");
        assertThat(text("SELECT * FROM sizes")).isEqualTo("[[77, 1]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {OVERWRITE, KEYED})
    void aPrimaryKeyMakesAnUpdateOfARowThatDiffers(String write) {
        create(KEYED + "SELECT * FROM VALUES (1, 1), (2, 2), (2, 2), (2, 3), (3, NULL)");
        kit.run("CREATE DYNAMIC TABLE ids TARGET_LAG = DOWNSTREAM AS SELECT id FROM huts");
        kit.run(write + "SELECT * FROM VALUES (1, 5), (2, 2), (2, 6), (2, 7), (2, 8), (3, 9)");
        assertHandedOn(5, 4);
        assertThat(refresh("ids", "refresh_action, rows_inserted, rows_deleted"))
                .containsExactly("INCREMENTAL", "1", "0");
    }

    @Test
    void severalReplacementsAddUpThoughNothingOfTheOldTablesIsKept() {
        create(UNRETAINED + generated(10_000));
        kit.run("DELETE FROM huts WHERE id = 0");
        for (int rows = 10_001; rows <= 10_003; rows++) {
            kit.run(UNRETAINED + generated(rows) + " WHERE id > 0");
            kit.skip(Duration.ofHours(2));
            kit.skip(Duration.ofHours(2));
        }
        kit.restart();
        assertHandedOn(3, 1);
        assertThat(kit.query("SHOW TABLES HISTORY LIKE 'huts'")).hasSize(1);
        kit.firn().close();
        assertThat(DamagedFolders.check(data)).isEmpty();
    }

    @Test
    void aTableThatIsReplacedOftenIsStillCompacted() throws IOException {
        create(UNRETAINED + generated(1));
        for (int round = 1; round <= 17; round++) {
            kit.run(UNRETAINED + "SELECT * FROM huts UNION ALL " + generated(8200));
            kit.advance(Duration.ZERO);
        }
        String table = Lists.find(
                        kit.engine().node().catalogs().current().objects(),
                        object -> object.name().equals("HUTS"))
                .orElseThrow()
                .id();
        assertThat(Lists.filter(
                        DamagedFolders.files(data.resolve("tables").resolve(table)),
                        file -> file.toString().endsWith(".parquet")))
                .hasSizeLessThan(8);
    }

    @Test
    void randomBagsStayExactAndHandOnTheLeast() {
        long seed = Long.getLong("firn.seed", 19);
        Random random = new Random(seed);
        create(KEYED + "SELECT 0, 0");
        Multiset<String> before = ImmutableMultiset.of("(0, 0)");
        List<String> cells = List.of("0", "1", "2", "NULL");
        for (int round = 0; round < 12; round++) {
            List<String> rows = Lists.generate(
                    random.nextInt(12), i -> "(" + random.nextInt(3) + ", " + cells.get(random.nextInt(4)) + ")");
            Multiset<String> after = ImmutableMultiset.copyOf(Lists.plus(rows, "(0, " + (10 + round) + ")"));
            String sql = List.of(OVERWRITE, REPLACE, KEYED).get(random.nextInt(3)) + "SELECT * FROM VALUES "
                    + String.join(", ", after) + (random.nextBoolean() ? " ORDER BY 2" : "");
            kit.run(sql);
            assertThat(Lists.map(
                            kit.query("SELECT * FROM huts"),
                            row -> ("(" + row.get(0) + ", " + row.get(1) + ")").toUpperCase(Locale.ROOT)))
                    .as("seed %d: %s", seed, sql)
                    .containsExactlyInAnyOrderElementsOf(after);
            assertHandedOn(
                    Multisets.difference(after, before).size(),
                    Multisets.difference(before, after).size());
            before = after;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {OVERWRITE, REPLACE})
    void sortedRowsAreStoredInTheirOrder(String write) {
        create(REPLACE + generated(5));
        kit.run(write + "SELECT * FROM huts ORDER BY id DESC LIMIT 4");
        assertThat(text("SELECT id FROM huts")).isEqualTo("[[4], [3], [2], [1]]");
        assertHandedOn(0, 1);
    }

    @Test
    void valuesThatOnlyCompareEqualAreStillReplaced() {
        String columns = "SELECT 0::FLOAT * %s AS f, '%s'::TIMESTAMP_TZ AS t, 'NaN'::FLOAT AS n, [1] AS a";
        String noon = "2030-01-01 12:00:00.123456789 +00:00";
        kit.run("CREATE TABLE odd AS " + columns.formatted("1", noon));
        kit.run("CREATE DYNAMIC TABLE counted TARGET_LAG = DOWNSTREAM AS SELECT COUNT(*) AS n FROM odd");
        for (String rows : List.of(
                columns.formatted("-1", noon), columns.formatted("-1", "2030-01-01 13:00:00.123456789 +01:00"))) {
            kit.run("INSERT OVERWRITE INTO odd " + rows);
            assertThat(kit.query("SELECT * FROM odd")).isEqualTo(kit.query(rows));
            assertThat(text("SELECT SIGN(ATAN2(f, -1))::INT FROM odd")).isEqualTo("[[-1]]");
            assertThat(refresh("counted", changes())).containsExactly("INCREMENTAL", "1", "1");
        }
        kit.run("INSERT OVERWRITE INTO odd SELECT * FROM odd");
        assertThat(refresh("counted", "refresh_action")).containsExactly("NO_DATA");
    }

    @Test
    void soAreTheyAmongManyRowsThatStay() {
        String rows = "SELECT id, IFF(id %% 2 = 0, 0::FLOAT * %d, 1) AS f FROM ("
                + generated(40_000).replace("%", "%%") + ")";
        kit.run("CREATE TABLE odd AS " + rows.formatted(1));
        kit.run("CREATE DYNAMIC TABLE counted TARGET_LAG = DOWNSTREAM AS SELECT COUNT(*) AS n FROM odd");

        kit.run("INSERT OVERWRITE INTO odd " + rows.formatted(-1));

        assertThat(text("SELECT COUNT_IF(ATAN2(f, -1) < 0), COUNT(*) FROM odd")).isEqualTo("[[20000, 40000]]");
    }

    @Test
    void anOverwriteKeepsItsCountItsTransactionAndWhatAStreamShows() {
        create(KEYED + generated(4));
        kit.run("BEGIN; INSERT INTO huts VALUES (7, 7), (8, 8)");
        assertThat(text(OVERWRITE + "SELECT id, IFF(id = 8, 0, beds) FROM huts WHERE id > 0"))
                .isEqualTo("[[5]]");
        kit.run("ROLLBACK");
        assertThat(text("SELECT COUNT(*) FROM huts")).isEqualTo("[[4]]");

        kit.run("BEGIN; INSERT INTO huts VALUES (7, 7), (8, 8)");
        kit.run(OVERWRITE + "SELECT id, IFF(id = 8, 0, beds) FROM huts WHERE id > 0 ORDER BY 1; COMMIT");
        assertHandedOn(3, 2);

        kit.run("CREATE STREAM arrivals ON TABLE huts APPEND_ONLY = TRUE; " + OVERWRITE + "SELECT * FROM huts");
        assertThat(text("SELECT COUNT(*) FROM arrivals")).isEqualTo("[[5]]");
        assertHandedOn(5, 5);
    }

    @Test
    void theNewTableShowsNothingOfTheOldOneWhichCanComeBack() {
        create(REPLACE + generated(3) + "; CREATE STREAM moves ON TABLE huts");
        kit.skip(Duration.ofSeconds(5));
        kit.run(REPLACE + generated(2) + "; SET replacement = LAST_QUERY_ID()");
        kit.skip(Duration.ofSeconds(1));
        assertThat(text("SELECT COUNT(*) FROM huts AT(STATEMENT => $replacement)"))
                .isEqualTo("[[2]]");
        for (String point : List.of("BEFORE(STATEMENT => $replacement)", "AT(OFFSET => -3)")) {
            assertThatThrownBy(() -> kit.run("SELECT * FROM huts " + point)).hasMessageContaining("was created");
        }
        TableVersion latest = kit.connection()
                .changes("huts", Subscription.Start.snapshot())
                .runWith(Sink.head(), kit.firn().system())
                .toCompletableFuture()
                .join()
                .version();
        assertThatThrownBy(() -> kit.connection()
                        .changes(
                                "huts",
                                Subscription.Start.after(new TableVersion(latest.tableId(), latest.number() - 1))))
                .hasMessageContaining("replaced");
        assertThatThrownBy(() -> kit.run("SELECT * FROM moves")).hasMessageContaining("stale");
        assertHandedOn(0, 1);

        kit.run("ALTER TABLE huts RENAME TO newer; UNDROP TABLE huts");
        assertReinitialized();
        assertThat(text("SELECT COUNT(*) FROM copied")).isEqualTo("[[3]]");

        // Both tables now have a version with the next number, and the two differ.
        kit.run("INSERT INTO huts VALUES (9, 9); ALTER DYNAMIC TABLE copied REFRESH; ALTER TABLE huts SWAP WITH newer");
        assertReinitialized();
        assertThat(text("SELECT COUNT(*) FROM copied")).isEqualTo("[[2]]");
    }

    @Test
    void otherReplacementsReinitializeAndSayWhy() {
        create(REPLACE + generated(3));
        kit.run("CREATE OR REPLACE TABLE huts AS SELECT *, 1 AS stoves FROM huts");
        assertReinitialized();

        // A clone numbers its versions afresh, so it cannot stand in for what its source replaced.
        kit.run("CREATE OR REPLACE TABLE huts AS SELECT * FROM huts WHERE id > 0");
        kit.run("CREATE OR REPLACE TABLE huts CLONE huts");
        assertReinitialized();
    }

    @Test
    void aDroppedColumnsValuesDoNotComeBack() {
        create("CREATE TABLE huts AS SELECT 1::INT AS id, 2::INT AS beds, 3::INT AS stoves");
        kit.run("ALTER TABLE huts DROP COLUMN stoves; " + REPLACE + "SELECT * FROM VALUES (1, 2), (2, 2)");
        kit.run("ALTER TABLE huts ADD COLUMN saunas INT");
        assertThat(text("SELECT COUNT(saunas) FROM huts")).isEqualTo("[[0]]");
        assertHandedOn(1, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {OVERWRITE, REPLACE})
    void aDamagedTableIsWrittenWhole(String write) throws IOException {
        kit.run(REPLACE + generated(10_000));
        List<Path> files = DamagedFolders.files(data.resolve("tables"));
        create("SELECT 1");
        for (Path file : files) {
            DamagedFolders.flip(file, 200);
        }
        kit.run(write + generated(10_000));
        kit.restart();
        assertThat(text("SELECT SUM(id) FROM huts")).isEqualTo("[[49995000]]");
    }

    private static String generated(int rows) {
        return "SELECT SEQ4()::INT AS id, (id % 7)::INT AS beds FROM TABLE(GENERATOR(ROWCOUNT => " + rows + "))";
    }

    private void create(String input) {
        kit.run(input);
        kit.run("""
                CREATE DYNAMIC TABLE copied TARGET_LAG = DOWNSTREAM AS SELECT id, beds FROM huts;
                CREATE DYNAMIC TABLE sizes TARGET_LAG = DOWNSTREAM AS SELECT beds, COUNT(*) AS n FROM huts GROUP BY 1;
                CREATE DYNAMIC TABLE largest TARGET_LAG = DOWNSTREAM AS
                  SELECT id, beds FROM huts QUALIFY ROW_NUMBER() OVER (ORDER BY beds DESC) <= 2""");
    }

    private void assertHandedOn(int inserted, int deleted) {
        for (String table : CONSUMERS) {
            assertThat(refresh(table, changes()))
                    .as(table)
                    .containsExactly("INCREMENTAL", String.valueOf(inserted), String.valueOf(deleted));
            assertThat(kit.query("ALTER DYNAMIC TABLE " + table + " VERIFY").get(0))
                    .startsWith("0", "0");
        }
    }

    private void assertReinitialized() {
        assertThat(refresh("copied", "refresh_action, refresh_reason").toString())
                .contains("REINITIALIZE", "HUTS was replaced");
    }

    private static String changes() {
        return "refresh_action, inputs_with_changed_data[0]:statistics:numRegisteredRows,"
                + " inputs_with_changed_data[0]:statistics:numUnregisteredRows";
    }

    /** Refreshes the table, and gives these columns of the history's row. */
    private List<@Nullable String> refresh(String table, String columns) {
        kit.run("ALTER DYNAMIC TABLE " + table + " REFRESH");
        return kit.query("""
                        SELECT %s FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => '%s'))
                        ORDER BY data_timestamp DESC LIMIT 1""".formatted(columns, table)).get(0);
    }

    private String text(String query) {
        return kit.query(query).toString();
    }
}
