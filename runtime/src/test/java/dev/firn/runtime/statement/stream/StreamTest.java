package dev.firn.runtime.statement.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.runtime.Connection;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.testkit.FirnTestKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a script on one connection and the real clock cannot show. */
class StreamTest {
    private static FirnTestKit kit;

    @BeforeAll
    static void start() {
        kit = FirnTestKit.start();
    }

    @AfterAll
    static void stop() {
        kit.close();
    }

    private static String cell(String sql) {
        return String.valueOf(kit.query(sql).get(0).get(0));
    }

    private static long dataFiles(String table) throws IOException {
        Engine engine = TestAccess.instance(kit.firn()).engine();
        String id = engine.node().catalogs().current().objects().stream()
                .filter(object -> object.name().equals(table))
                .findFirst()
                .orElseThrow()
                .id();
        try (Stream<Path> files = Files.walk(engine.store().folder(id))) {
            return files.filter(file -> file.toString().endsWith(".parquet")).count();
        }
    }

    @Test
    void aTableKeepsChangesForItsStreamsUntilTheyAreConsumedOrStale() throws IOException {
        for (String table : List.of("read", "forgotten")) {
            kit.run("""
                    CREATE TABLE %1$s DATA_RETENTION_TIME_IN_DAYS = 0 MAX_DATA_EXTENSION_TIME_IN_DAYS = 2 AS SELECT 0 AS n;
                    CREATE STREAM %1$s_changes ON TABLE %1$s;
                    """.formatted(table));
        }
        kit.skip(Duration.ofDays(5));
        kit.run("BEGIN FOR i IN 1 TO 5 DO UPDATE read SET n = :i; UPDATE forgotten SET n = :i; END FOR; END");
        kit.advance(Duration.ofMinutes(2));
        kit.skip(Duration.ofDays(1));
        kit.restart();
        kit.run("CREATE TABLE seen AS SELECT n, METADATA$ACTION AS action FROM read_changes");
        assertThat(kit.query("SELECT * FROM seen ORDER BY n"))
                .containsExactly(List.of("0", "DELETE"), List.of("5", "INSERT"));
        assertThat(cell("SELECT COUNT(*) FROM forgotten_changes")).isEqualTo("2");
        long held = dataFiles("FORGOTTEN");

        // A file that a sweep is still reading goes some seconds later.
        kit.skip(Duration.ofHours(2));
        kit.advance(Duration.ofMinutes(2));

        assertThat(dataFiles("READ")).isLessThan(held);
        assertThat(dataFiles("FORGOTTEN")).isEqualTo(held);

        kit.skip(Duration.ofDays(2));
        kit.advance(Duration.ofMinutes(2));
        assertThat(dataFiles("FORGOTTEN")).isLessThan(held);
        assertThatThrownBy(() -> kit.run("SELECT * FROM forgotten_changes")).hasMessageContaining("is stale");
        assertThat(cell("SELECT COUNT(*) FROM read_changes")).isEqualTo("0");
    }

    @Test
    void aTransactionOfSeveralMegabytesShowsItsInsertsAsTheyWereMade() {
        kit.run("""
                CREATE TABLE pages (n INT, body VARCHAR);
                CREATE STREAM new_pages ON TABLE pages APPEND_ONLY = TRUE;
                BEGIN;
                INSERT INTO pages SELECT 0, REPEAT('x', 100) FROM TABLE(GENERATOR(ROWCOUNT => 3000));
                """ + "UPDATE pages SET n = n + 1;".repeat(8) + "COMMIT");

        assertThat(kit.query("SELECT n, COUNT(*) FROM new_pages GROUP BY n")).containsExactly(List.of("0", "3000"));
        assertThat(kit.query("SELECT n, COUNT(*) FROM pages GROUP BY n")).containsExactly(List.of("8", "3000"));
    }

    @Test
    void aTransactionSeesOneWindowAndOthersWaitToConsume() {
        kit.run(
                "CREATE TABLE gates (n INT); CREATE TABLE counted (n INT); CREATE STREAM passed ON TABLE gates; INSERT INTO gates VALUES (1)");
        kit.skip(Duration.ofSeconds(5));
        String consume = "INSERT INTO counted SELECT n FROM passed";
        try (Connection first = kit.firn().connect();
                Connection second = kit.firn().connect()) {
            first.execute("BEGIN");
            first.execute(consume);
            kit.run("INSERT INTO gates VALUES (2)");
            CompletableFuture<?> waiting = CompletableFuture.supplyAsync(() -> second.execute(consume));
            await().atMost(Duration.ofSeconds(60)).until(() -> second.activity().contains("stream"));
            assertThat(first.execute("SELECT n FROM passed").text()).containsExactly(List.of("1"));
            first.execute("COMMIT");
            waiting.join();
        }
        assertThat(cell("SELECT LISTAGG(n) WITHIN GROUP (ORDER BY n) FROM counted"))
                .isEqualTo("12");
    }
}
