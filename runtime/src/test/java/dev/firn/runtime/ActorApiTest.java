package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.Done;
import akka.NotUsed;
import akka.actor.testkit.typed.javadsl.ActorTestKit;
import akka.actor.testkit.typed.javadsl.TestProbe;
import akka.actor.typed.ActorRef;
import akka.actor.typed.javadsl.AskPattern;
import akka.pattern.StatusReply;
import akka.stream.javadsl.Sink;
import akka.stream.javadsl.Source;
import com.typesafe.config.ConfigFactory;
import dev.firn.actors.api.Appended;
import dev.firn.actors.api.Command;
import dev.firn.actors.api.Executed;
import dev.firn.actors.api.Lag;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.Subscription.Start;
import dev.firn.actors.api.TableInfo;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a host's actor system, which has none of Firn's configuration. */
class ActorApiTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    static Path folder;

    private static ActorTestKit host;
    private static Firn firn;
    private Connection connection;
    private ActorRef<Command> actor;

    @BeforeAll
    static void start() {
        host = ActorTestKit.create(ConfigFactory.parseString("""
                akka.actor.testkit.typed.single-expect-default = 60s
                akka.actor.testkit.typed.system-shutdown-default = 60s
                akka.coordinated-shutdown.default-phase-timeout = 60s"""));
        firn = Firn.open(folder, host.system());
    }

    /** Also the test that ending the host closes Firn, after the commands that it has been sent. */
    @AfterAll
    static void stop() {
        firn.connect().execute("CREATE TABLE last_words (n INT)");
        for (int n = 0; n < 50; n++) {
            firn.actor()
                    .tell(new Command.Append(
                            "last_words",
                            List.of(List.of(n)),
                            null,
                            host.system().ignoreRef()));
        }
        host.shutdownTestKit();
        try (Firn again = Firn.open(folder)) {
            assertThat(again.connect()
                            .execute("SELECT COUNT(*) FROM last_words")
                            .text())
                    .hasToString("[[50]]");
        }
    }

    @BeforeEach
    void connect() {
        connection = SharedFirn.isolated(firn);
        connection.execute("CREATE TABLE rides (dock VARCHAR, km INT)");
        actor = connection.actor();
    }

    @AfterEach
    void disconnect() {
        connection.close();
    }

    private <T> T ask(akka.japi.function.Function<ActorRef<StatusReply<T>>, Command> command) {
        return AskPattern.askWithStatus(actor, command, PATIENCE, host.scheduler())
                .toCompletableFuture()
                .join();
    }

    private TableInfo define(Lag lag) {
        return ask(replyTo ->
                new Command.Define("totals", lag, "SELECT dock, SUM(km) AS km FROM rides GROUP BY dock", replyTo));
    }

    private Appended append(String dock, int km) {
        return ask(replyTo -> new Command.Append("rides", List.of(List.of(dock, km)), null, replyTo));
    }

    private static List<String> changes(Subscription.Batch batch) {
        return batch.changes().stream()
                .map(change -> (change.deleted() ? "-" : "+") + change.values())
                .toList();
    }

    @Test
    void runsAPipelineByMessages() {
        TableInfo defined = define(Lag.DOWNSTREAM);
        assertThat(define(Lag.DOWNSTREAM).version()).isEqualTo(defined.version());
        Appended first = append("pier", 3);
        assertThatThrownBy(() -> this.<TableInfo>ask(replyTo ->
                        new Command.AwaitWrite("totals", first.committedAt(), Duration.ofMillis(50), replyTo)))
                .hasCauseInstanceOf(FirnException.class)
                .hasMessageContaining("DOWNSTREAM");

        TableInfo refreshed = ask(replyTo -> new Command.Refresh("totals", replyTo));
        TableInfo base = ask(replyTo -> new Command.GetInfo("rides", replyTo));
        assertThat(refreshed.frontier().orElseThrow().inputs()).isEqualTo(Map.of(base.name(), base.version()));
        assertThat(refreshed.rows()).isEqualTo(1);

        assertThatThrownBy(() -> Lag.of(Duration.ofMillis(99))).hasMessageContaining("from 100 up");
        assertThatThrownBy(() -> Lag.of(Duration.ofNanos(100_000_001))).hasMessageContaining("whole number");
        Lag least = Lag.of(Duration.ofMillis(100));
        assertThat(this.<TableInfo>ask(replyTo -> new Command.Alter("totals", least, "compute_wh", replyTo))
                        .schedule())
                .hasValue(new TableInfo.Schedule(least, "COMPUTE_WH", false, Optional.empty()));
        assertThat(this.<TableInfo>ask(replyTo -> new Command.Suspend("totals", replyTo))
                        .schedule()
                        .orElseThrow()
                        .suspended())
                .isTrue();
        Instant written =
                connection.execute("INSERT INTO rides VALUES ('pier', 4)").timestamp();
        TestProbe<StatusReply<TableInfo>> waiter = host.createTestProbe();
        actor.tell(new Command.AwaitWrite("totals", written, PATIENCE, waiter.ref()));
        this.<TableInfo>ask(replyTo -> new Command.Resume("totals", replyTo));

        assertThat(waiter.receiveMessage().getValue().frontier().orElseThrow().dataTimestamp())
                .isAfterOrEqualTo(written);
        Executed read =
                ask(replyTo -> new Command.Execute("SELECT km FROM totals WHERE dock = ?", List.of("pier"), replyTo));
        assertThat(read.rows()).containsExactly(List.of(BigDecimal.valueOf(7)));
    }

    @Test
    void textInAMessageStaysWhatItIs() {
        assertThatThrownBy(() -> this.<TableInfo>ask(
                        replyTo -> new Command.Suspend("x SUSPEND ->> DROP TABLE rides --", replyTo)))
                .hasMessageContaining("is not a name");
        assertThatThrownBy(() -> this.<TableInfo>ask(replyTo ->
                        new Command.Define("x", Lag.DOWNSTREAM, "SELECT * FROM rides ->> DROP TABLE rides", replyTo)))
                .hasMessageContaining("Syntax error");
        assertThatThrownBy(() -> this.<Executed>ask(replyTo -> new Command.Execute("BEGIN", List.of(), replyTo)))
                .hasMessageContaining("cannot outlast");
        assertThat(append("kept", 1).rows()).isEqualTo(1);
    }

    @Test
    void aSubscriberGetsOneVersionForEachAcknowledgementAndHoldsNobodyUp() {
        append("pier", 3);
        define(Lag.DOWNSTREAM);
        TestProbe<Subscription.Event> subscriber = host.createTestProbe();
        actor.tell(new Command.Subscribe("totals", Start.snapshot(), subscriber.ref()));
        Subscription.Started started = subscriber.expectMessageClass(Subscription.Started.class);
        Subscription.Delivered snapshot = subscriber.expectMessageClass(Subscription.Delivered.class);
        for (int km : List.of(10, 100)) {
            append("pier", km);
            this.<TableInfo>ask(replyTo -> new Command.Refresh("totals", replyTo));
        }

        snapshot.acknowledge();
        snapshot.acknowledge();
        Subscription.Delivered next = subscriber.expectMessageClass(Subscription.Delivered.class);
        subscriber.expectNoMessage(Duration.ofMillis(100));
        next.acknowledge();
        Subscription.Delivered last = subscriber.expectMessageClass(Subscription.Delivered.class);

        assertThat(snapshot.batch().snapshot()).isTrue();
        assertThat(changes(snapshot.batch())).containsExactly("+[pier, 3]");
        assertThat(changes(next.batch())).containsExactly("-[pier, 3]", "+[pier, 13]");
        assertThat(changes(last.batch())).containsExactly("-[pier, 13]", "+[pier, 113]");
        assertThat(last.batch().version().number()).isEqualTo(started.version().number() + 2);
        assertThat(last.batch().changes())
                .extracting(Subscription.Change::rowId)
                .containsOnly(snapshot.batch().changes().get(0).rowId());

        connection.execute("DROP DYNAMIC TABLE totals");
        last.acknowledge();
        assertThat(subscriber.expectMessageClass(Subscription.Failed.class).cause())
                .hasMessageContaining("dropped");
    }

    @Test
    void aSubscriptionEndsWithItsSubscriberOrItsConnection() {
        TestProbe<Subscription.Event> leaving = host.createTestProbe();
        TestProbe<Subscription.Event> staying = host.createTestProbe();
        actor.tell(new Command.Subscribe("rides", Start.now(), leaving.ref()));
        actor.tell(new Command.Subscribe("rides", Start.now(), staying.ref()));
        ActorRef<Subscription.Control> subscription =
                leaving.expectMessageClass(Subscription.Started.class).subscription();
        staying.expectMessageClass(Subscription.Started.class);

        leaving.stop();
        staying.expectTerminated(subscription, PATIENCE);
        connection.close();

        assertThat(staying.expectMessageClass(Subscription.Failed.class).cause())
                .hasMessageContaining("closed")
                .isInstanceOfSatisfying(
                        FirnException.class, closed -> assertThat(closed.code()).isEqualTo("900008"));
        staying.expectTerminated(actor, PATIENCE);
    }

    @Test
    void aSourceFollowsEveryCommitAcrossCheckpoints() {
        CompletionStage<List<Subscription.Batch>> live =
                connection.changes("rides", Start.now()).take(41).runWith(Sink.seq(), host.system());
        var late = connection.changes("rides", Start.now()).take(41);
        IntStream.range(0, 40).forEach(km -> append("pier", km));
        Instant deleted = connection.execute("DELETE FROM rides WHERE km = 7").timestamp();

        List<Subscription.Batch> batches = live.toCompletableFuture().join();
        assertThat(batches)
                .extracting(batch -> batch.version().number())
                .isEqualTo(LongStream.rangeClosed(2, 42).boxed().toList());
        assertThat(batches.subList(0, 40))
                .allSatisfy(batch -> assertThat(changes(batch))
                        .containsExactly("+[pier, " + (batch.version().number() - 2) + "]"));
        assertThat(changes(batches.get(40))).containsExactly("-[pier, 7]");
        assertThat(batches.get(40).timestamp()).isEqualTo(deleted);
        assertThat(late.runWith(Sink.seq(), host.system()).toCompletableFuture().join())
                .extracting(ActorApiTest::changes)
                .isEqualTo(batches.stream().map(ActorApiTest::changes).toList());

        connection.execute("CREATE OR REPLACE TABLE rides (dock VARCHAR, km INT)");
        assertThatThrownBy(() ->
                        connection.changes("rides", Start.after(batches.get(0).version())))
                .hasMessageContaining("replaced");
    }

    @Test
    void closingCompletesASourceAndDroppingFailsIt() {
        append("pier", 3);
        connection.execute("CREATE TABLE doomed (n INT)");
        CompletableFuture<Done> dropped =
                connection.changes("doomed", Start.now()).run(host.system()).toCompletableFuture();
        Source<Subscription.Batch, NotUsed> rides = connection.changes("rides", Start.snapshot());
        CompletableFuture<Subscription.Batch> first = new CompletableFuture<>();
        CompletableFuture<Done> closed =
                rides.runForeach(first::complete, host.system()).toCompletableFuture();
        assertThat(changes(first.join())).containsExactly("+[pier, 3]");

        connection.execute("DROP TABLE doomed");
        assertThatThrownBy(dropped::join)
                .hasCauseInstanceOf(FirnException.class)
                .hasMessageContaining("dropped");
        connection.close();

        assertThat(closed.join()).isEqualTo(Done.done());
        assertThat(rides.runWith(Sink.seq(), host.system())
                        .toCompletableFuture()
                        .join())
                .isEmpty();
    }

    @Test
    void aWaitFailsOnceARefreshOfItsWriteHasFailed() {
        this.<TableInfo>ask(
                replyTo -> new Command.Define("pace", Lag.DOWNSTREAM, "SELECT 60 / km AS pace FROM rides", replyTo));
        Instant bad = append("pier", 0).committedAt();
        assertThatThrownBy(() -> connection.execute("ALTER DYNAMIC TABLE pace REFRESH"))
                .hasMessageContaining("zero");
        FirnException failure = awaitFails("pace", bad, Duration.ofDays(1));
        assertThat(failure).hasMessageContaining("zero");
        assertThat(failure.code()).isEqualTo("002753");

        // A later write may be the cure, so the old failure does not count for it, unless no refresh is to come.
        Instant cure = connection.execute("DELETE FROM rides").timestamp();
        assertThat(awaitFails("pace", cure, Duration.ZERO).code()).isEqualTo("000630");
        connection.execute("ALTER DYNAMIC TABLE pace SUSPEND");
        assertThat(awaitFails("pace", cure, Duration.ofDays(1))).hasMessageContaining("suspended");
    }

    private FirnException awaitFails(String table, Instant write, Duration timeout) {
        TestProbe<StatusReply<TableInfo>> waiter = host.createTestProbe();
        actor.tell(new Command.AwaitWrite(table, write, timeout, waiter.ref()));
        return (FirnException) waiter.receiveMessage(Duration.ofSeconds(20)).getError();
    }

    @Test
    void defineLeavesAloneWhatItDoesNotMention() {
        String warehouse = "wh_" + UUID.randomUUID().toString().replace('-', '_');
        connection.execute("CREATE WAREHOUSE " + warehouse);
        connection.execute("""
            CREATE TRANSIENT DYNAMIC TABLE totals (dock COMMENT 'where', km NUMBER(20, 2))
            TARGET_LAG = DOWNSTREAM WAREHOUSE = %s INITIALIZATION_WAREHOUSE = compute_wh REFRESH_MODE = FULL
            DATA_RETENTION_TIME_IN_DAYS = 7 MAX_DATA_EXTENSION_TIME_IN_DAYS = 3 REFRESH_ON_QUERY = TRUE
            COMMENT = 'by dock' CLUSTER BY (km) FROZEN WHERE (dock = 'closed')
            AS SELECT dock, SUM(km) AS km FROM rides GROUP BY dock""".formatted(warehouse));
        connection.execute("ALTER DYNAMIC TABLE totals SUSPEND");
        connection.execute("USE WAREHOUSE compute_wh");
        actor = connection.actor();
        String before = ddl();

        assertThat(define(Lag.DOWNSTREAM).schedule().orElseThrow().suspended()).isTrue();
        assertThat(ddl()).isEqualTo(before);

        String query = "SELECT dock, SUM(km)::NUMBER(20, 2) AS km, 1 AS one FROM rides GROUP BY dock";
        this.<TableInfo>ask(
                replyTo -> new Command.Define("totals", Lag.of(Duration.ofHours(1)), query + "; -- new", replyTo));
        String options = before.substring(before.indexOf(" refresh_mode"), before.indexOf("\nas "));
        assertThat(ddl())
                .contains("transient", "DOCK COMMENT 'where'", "ONE")
                .endsWith("'1 hour'" + options + "\nas " + query + ";");

        assertThatThrownBy(() -> this.<TableInfo>ask(replyTo ->
                        new Command.Define("totals", Lag.DOWNSTREAM, "SELECT dock FROM rides GROUP BY dock", replyTo)))
                .hasMessageContaining("clustering key")
                .hasMessageContaining("KM");
    }

    @Test
    void columnsThatDefineAddsKeepApart() {
        connection.executeScript("""
                CREATE TABLE seeds AS SELECT 1 AS a, 2 AS b;
                CREATE DYNAMIC TABLE grown TARGET_LAG = DOWNSTREAM FROZEN WHERE (a < 0) BACKFILL FROM seeds AS SELECT a, b FROM seeds""");
        for (String added : List.of("3 AS c", "3 AS c, 4 AS d")) {
            this.<TableInfo>ask(replyTo ->
                    new Command.Define("grown", Lag.DOWNSTREAM, "SELECT a, b, " + added + " FROM seeds", replyTo));
            connection.execute("ALTER DYNAMIC TABLE grown REFRESH");
        }
        assertThat(connection.execute("SELECT * FROM grown").text()).hasToString("[[1, 2, 3, 4]]");
    }

    private String ddl() {
        return connection
                .execute("SELECT GET_DDL('DYNAMIC_TABLE', 'totals')")
                .rows()
                .get(0)
                .text(0);
    }

    @Test
    void commandsHaveThePrivilegesAndTheHistoryOfTheirStatements() {
        define(Lag.DOWNSTREAM);
        assertThatThrownBy(() -> this.<TableInfo>ask(
                        replyTo -> new Command.Define("odd", Lag.DOWNSTREAM, "SELECT nothing FROM rides", replyTo)))
                .hasMessageContaining("line 1")
                .hasMessageContaining("NOTHING");
        assertThatThrownBy(() -> this.<TableInfo>ask(
                        replyTo -> new Command.Define("odd", Lag.DOWNSTREAM, "SELECT ? AS n FROM rides", replyTo)))
                .hasMessageContaining("parameter");
        String database =
                connection.execute("SELECT CURRENT_DATABASE()").rows().get(0).text(0);
        String schema = connection.currentSchema().orElseThrow();
        connection.executeScript("""
            CREATE ROLE watcher; GRANT USAGE ON DATABASE %s TO ROLE watcher; GRANT USAGE ON SCHEMA %s TO ROLE watcher;
            GRANT MONITOR ON DYNAMIC TABLE totals TO ROLE watcher; GRANT ROLE watcher TO ROLE sysadmin;
            ALTER SESSION SET QUERY_TAG = 'watching'; USE ROLE watcher; USE SECONDARY ROLES NONE""".formatted(database, schema));
        actor = connection.actor();
        connection.executeScript("ALTER SESSION UNSET QUERY_TAG; USE ROLE accountadmin");

        List<akka.japi.function.Function<ActorRef<StatusReply<TableInfo>>, Command>> commands = List.of(
                replyTo -> new Command.Define("totals", Lag.DOWNSTREAM, "SELECT km FROM rides", replyTo),
                replyTo -> new Command.Alter("totals", Lag.of(Duration.ofMinutes(2)), "compute_wh", replyTo),
                replyTo -> new Command.Refresh("totals", replyTo),
                replyTo -> new Command.Suspend("totals", replyTo),
                replyTo -> new Command.Resume("totals", replyTo));
        commands.forEach(
                command -> assertThatThrownBy(() -> ask(command)).hasMessageContaining("Insufficient privileges"));

        assertThat(connection.execute("""
            SELECT query_type || ': ' || query_text FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY())
            WHERE query_tag = 'watching' AND error_code = 3001 ORDER BY start_time""").text())
                .flatMap(row -> row)
                .containsExactly(
                        "CREATE_DYNAMIC_TABLE: CREATE OR ALTER DYNAMIC TABLE \"TOTALS\" TARGET_LAG = 'DOWNSTREAM' AS\nSELECT km FROM rides",
                        "ALTER_DYNAMIC_TABLE: ALTER DYNAMIC TABLE \"TOTALS\" SET TARGET_LAG = '2 minutes' WAREHOUSE = \"COMPUTE_WH\"",
                        "ALTER_DYNAMIC_TABLE_REFRESH: ALTER DYNAMIC TABLE \"TOTALS\" REFRESH",
                        "ALTER_DYNAMIC_TABLE: ALTER DYNAMIC TABLE \"TOTALS\" SUSPEND",
                        "ALTER_DYNAMIC_TABLE: ALTER DYNAMIC TABLE \"TOTALS\" RESUME");
    }
}
