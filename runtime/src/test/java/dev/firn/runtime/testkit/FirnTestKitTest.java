package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import akka.stream.javadsl.Sink;
import dev.firn.actors.api.IdempotencyKey;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.TableVersion;
import dev.firn.runtime.Appender;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Result;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FirnTestKitTest {
    private static FirnTestKit kit;

    @BeforeAll
    static void start() {
        kit = FirnTestKit.start();
    }

    @AfterAll
    static void stop() {
        kit.close();
    }

    private static List<Subscription.Batch> take(String table, Subscription.Start start, int count) {
        return kit.connection()
                .changes(table, start)
                .take(count)
                .runWith(Sink.seq(), kit.firn().system())
                .toCompletableFuture()
                .join();
    }

    @Test
    void aChainRefreshesOnlyAsTheClockMoves() {
        kit.run("""
                CREATE TABLE visits (seen TIMESTAMP_LTZ);
                CREATE DYNAMIC TABLE recent TARGET_LAG = DOWNSTREAM
                  AS SELECT * FROM visits WHERE seen > DATEADD(minute, -10, CURRENT_TIMESTAMP());
                CREATE DYNAMIC TABLE crowd TARGET_LAG = '1 minute' AS SELECT COUNT(*) AS n FROM recent""");
        for (int minute = 1; minute <= 5; minute++) {
            kit.run("INSERT INTO visits SELECT CURRENT_TIMESTAMP()");
            assertThat(kit.query("SELECT n FROM crowd")).hasToString("[[" + (minute - 1) + "]]");
            kit.advance(Duration.ofMinutes(1));
            assertThat(kit.query("SELECT n FROM crowd")).hasToString("[[" + minute + "]]");
        }
        kit.skip(Duration.ofHours(5));
        assertThat(kit.query("SELECT n, CURRENT_TIMESTAMP() >= ? FROM crowd", kit.now()))
                .hasToString("[[0, true]]");
        kit.run("DROP DYNAMIC TABLE crowd; DROP DYNAMIC TABLE recent");
    }

    @Test
    void aLagOfMillisecondsIsKeptShownAndMetAfterAnIdleTime() {
        kit.run("""
                CREATE TABLE bids (amount INT);
                CREATE DYNAMIC TABLE valid TARGET_LAG = DOWNSTREAM AS SELECT * FROM bids WHERE amount > 0;
                CREATE DYNAMIC TABLE best TARGET_LAG = '100ms' AS SELECT MAX(amount) AS amount FROM valid""");
        kit.restart();
        kit.advance(Duration.ofSeconds(31));
        kit.run("INSERT INTO bids VALUES (7)");
        kit.advance(Duration.ofMillis(100));
        assertThat(kit.query("SELECT * FROM best")).hasToString("[[7]]");
        kit.advance(Duration.ofSeconds(3));
        String state = """
                SELECT target_lag, target_lag_sec, target_lag_ms, lag_sec, DATEDIFF(ms, data_timestamp, CURRENT_TIMESTAMP()) < 100
                FROM INFORMATION_SCHEMA.DYNAMIC_TABLES WHERE name IN ('BEST', 'VALID') ORDER BY name""";
        assertThat(kit.query(state))
                .hasToString("[[100 milliseconds, 1, 100, 0.000, true], [DOWNSTREAM, 1, 100, 0.000, true]]");
        assertThat(kit.query("""
                        SELECT lag_before_sec < 0.1, completion_target > refresh_end_time, target_lag_ms
                        FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'best'))
                        WHERE refresh_trigger = 'SCHEDULED' AND refresh_action <> 'NO_DATA'""")).hasToString("[[true, true, 100]]");
        kit.run("ALTER DYNAMIC TABLE best SET TARGET_LAG = '2000 milliseconds'");
        assertThat(kit.query(state).get(0)).startsWith("2 seconds", "2", "2000");
        kit.run("DROP DYNAMIC TABLE best; DROP DYNAMIC TABLE valid");
    }

    @Test
    void aTableThatReadsTheDateIsIdleUntilMidnight() {
        try (FirnTestKit late = FirnTestKit.start(Instant.parse("2030-01-01T23:59:30Z"))) {
            late.run("""
                    ALTER SESSION SET TIMEZONE = 'UTC';
                    CREATE TABLE offers AS SELECT DATE '2030-01-01' AS last_day;
                    CREATE DYNAMIC TABLE open TARGET_LAG = DOWNSTREAM AS SELECT * FROM offers WHERE last_day >= CURRENT_DATE();
                    CREATE DYNAMIC TABLE shown TARGET_LAG = '100 ms' AS SELECT COUNT(*) AS n FROM open""");
            late.advance(Duration.ofMillis(29_990));
            assertThat(late.query("SELECT * FROM shown")).hasToString("[[1]]");
            late.advance(Duration.ofMillis(100));
            assertThat(late.query("SELECT * FROM shown")).hasToString("[[0]]");
            late.advance(Duration.ofMinutes(1));
            assertThat(late.query("""
                            SELECT COUNT(*) < 12, MAX(lag_before_sec) < 0.1
                            FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'shown'))""")).hasToString("[[true, true]]");
        }
    }

    @Test
    void aGraphOfTasksRunsOnceForEachInterval() {
        kit.run("""
                CREATE TABLE rounds (step VARCHAR);
                CREATE TASK patrol SCHEDULE = '10 minutes' AS INSERT INTO rounds VALUES ('out');
                CREATE TASK report AFTER patrol AS INSERT INTO rounds VALUES ('back');
                ALTER TASK report RESUME; ALTER TASK patrol RESUME""");
        kit.advance(Duration.ofMinutes(35));
        assertThat(kit.query("SELECT step, COUNT(*) FROM rounds GROUP BY 1 ORDER BY 1"))
                .hasToString("[[back, 3], [out, 3]]");
        kit.run("ALTER TASK patrol SUSPEND");
    }

    @Test
    void closingDrainsAndKeysAndVersionsOutlastARestart() {
        kit.run("CREATE TABLE meters (n INT)");
        Appender appender = kit.connection().appender("meters");
        appender.append(List.of(List.of(0)), new IdempotencyKey("m", 0))
                .toCompletableFuture()
                .join();
        TableVersion seen =
                take("meters", Subscription.Start.snapshot(), 1).get(0).version();
        IntStream.rangeClosed(1, 20).forEach(n -> appender.append(List.of(List.of(n)), new IdempotencyKey("m", n)));
        Connection busy = kit.firn().connect();
        CompletableFuture<Result> slow = CompletableFuture.supplyAsync(
                () -> busy.execute("SELECT COUNT(DISTINCT SEQ8() % 7) FROM TABLE(GENERATOR(ROWCOUNT => 20000000))"));
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> slow.isDone() || !busy.activity().equals("Idle"));

        kit.restart();

        assertThat(slow.join().text()).hasToString("[[7]]");
        try (Appender again = kit.connection().appender("meters")) {
            assertThat(again.lastSequence("m")).hasValue(20);
            IntStream.rangeClosed(15, 22).forEach(n -> again.append(List.of(List.of(n)), new IdempotencyKey("m", n)));
        }
        long latest = take("meters", Subscription.Start.snapshot(), 1)
                .get(0)
                .version()
                .number();
        assertThat(take("meters", Subscription.Start.after(seen), (int) (latest - seen.number())))
                .flatExtracting(Subscription.Batch::changes)
                .extracting(change -> ((BigDecimal) change.values().get(0)).intValue())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 22).boxed().toList());
    }

    @Test
    void aStartPastTheRetentionIsRefused() {
        kit.run("CREATE TABLE brief (n INT) DATA_RETENTION_TIME_IN_DAYS = 0");
        TableVersion empty =
                take("brief", Subscription.Start.snapshot(), 1).get(0).version();
        try (Appender appender = kit.connection().appender("brief")) {
            IntStream.range(0, 70)
                    .forEach(n -> appender.append(List.of(List.of(n)))
                            .toCompletableFuture()
                            .join());
        }
        kit.skip(Duration.ofHours(2));
        kit.skip(Duration.ofHours(2));

        assertThatThrownBy(() -> kit.connection().changes("brief", Subscription.Start.after(empty)))
                .hasMessageContaining("Start again from a snapshot");
    }
}
