package dev.firn.runtime.frontend.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.typesafe.config.ConfigFactory;
import dev.firn.planner.error.ErrorCode;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.testkit.FirnTestKit;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are sent again, with the same id, from a new session. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ResentRequestTest {
    private static final String PASSWORD = "a test's password";

    private final FirnTestKit kit = FirnTestKit.start();
    private Server server;
    private Peer first;
    private Peer second;

    @BeforeAll
    void start() {
        FirstPassword.ensure(TestAccess.instance(kit.firn()), PASSWORD);
        serve();
    }

    private void serve() {
        server = Server.start(
                TestAccess.instance(kit.firn()),
                ServerSettings.of(ConfigFactory.parseString("firn.server.port = 0")),
                kit::now);
        first = logIn();
        second = logIn();
    }

    private Peer logIn() {
        Peer peer = new Peer(server);
        peer.logIn("admin", PASSWORD, "");
        peer.rows("ALTER SESSION SET MULTI_STATEMENT_COUNT = 0");
        return peer;
    }

    @BeforeEach
    void createTable() {
        kit.run("CREATE OR REPLACE TABLE tally (n INT)");
    }

    @AfterAll
    void stop() {
        server.close();
        kit.close();
    }

    private String total() {
        return kit.query("SELECT COALESCE(SUM(n), 0) FROM tally").get(0).get(0);
    }

    private static void assertRepeats(JsonNode again, JsonNode original) {
        assertThat(original.path("success").asBoolean()).as("%s", original).isTrue();
        assertThat(again.at("/data/firn/notices/0").asText())
                .as("%s", again)
                .contains(original.at("/data/queryId").asText());
        for (String part : List.of("rowset", "rowtype", "statementTypeId")) {
            assertThat(again.path("data").path(part))
                    .isEqualTo(original.path("data").path(part));
        }
    }

    private static void assertRefused(JsonNode reply, String why) {
        assertThat(reply.path("code").asText()).as("%s", reply).isEqualTo(ErrorCode.ALREADY_APPLIED.number());
        assertThat(reply.path("message").asText()).contains(why);
    }

    @Test
    void aWriteGetsItsFirstAnswerAfterThousandsOfCommitsAndARestart() {
        String update = "UPDATE tally SET n = n + 100";
        first.rows("INSERT INTO tally VALUES (0)");
        JsonNode original = first.run("busy", update);
        IntStream.range(0, 4400).forEach(i -> first.rows("INSERT INTO tally VALUES (0)"));
        server.close();
        kit.restart();
        serve();

        assertRepeats(second.run("busy", update), original);
        assertThat(total()).isEqualTo("100");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CALL add_one()",
                "BEGIN INSERT INTO tally VALUES (1); RETURN CURRENT_TIMESTAMP; END",
                "CREATE OR REPLACE TABLE tally AS SELECT 1::INT AS n",
                "INSERT INTO tally VALUES (1) ->> TRUNCATE tally ->> INSERT INTO tally VALUES (1)",
                "SELECT 1; BEGIN; INSERT INTO tally VALUES (1); COMMIT",
                "INSERT OVERWRITE INTO tally VALUES (1)"
            })
    void everyKindOfStatementAppliesOnce(String sql) {
        kit.run(
                "CREATE OR REPLACE PROCEDURE add_one() RETURNS INT AS BEGIN INSERT INTO tally VALUES (1); RETURN 7; END");
        JsonNode original = first.run("kind-" + sql.length(), sql);
        kit.run("INSERT INTO tally VALUES (10)");

        JsonNode again = second.run("kind-" + sql.length(), sql);

        assertRepeats(again, original);
        assertThat(again.at("/data/firn/inTransaction").asBoolean()).isFalse();
        assertThat(total()).isEqualTo("11");
    }

    @Test
    void aRepetitionThatWouldFailGetsTheFirstAnswerToo() {
        JsonNode inserted = first.run("insert", "INSERT INTO tally VALUES (1)");
        JsonNode dropped = first.run("drop", "DROP TABLE tally");

        assertRepeats(second.run("insert", "INSERT INTO tally VALUES (1)"), inserted);
        assertRepeats(second.run("drop", "DROP TABLE tally"), dropped);
    }

    @Test
    void aBlockThatFailedHalfWayGivesItsErrorAgain() {
        String block = "BEGIN INSERT INTO tally VALUES (1); SELECT 1 / 0; END";
        JsonNode original = first.run("failing", block);

        assertThat(second.run("failing", block).path("message")).isEqualTo(original.path("message"));
        assertThat(total()).isEqualTo("1");
    }

    @Test
    void aPartOfATransactionIsRefusedAndItsCommitIsAnswered() {
        first.rows("BEGIN");
        first.run("part", "INSERT INTO tally VALUES (1)");
        assertRefused(second.run("part", "INSERT INTO tally VALUES (1)"), "inside a transaction");
        JsonNode committed = first.run("commit", "COMMIT");

        assertRepeats(second.run("commit", "COMMIT"), committed);
        assertThat(total()).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "CREATE TEMPORARY TABLE scratch (n INT) | temporary objects",
                "BEGIN RETURN REPEAT('x', 5000); END | too large"
            })
    void aSuccessThatCannotBeToldAgainIsRefusedByName(String sql, String why) {
        assertThat(first.run(why.replace(' ', '-'), sql).path("success").asBoolean())
                .isTrue();

        assertRefused(second.run(why.replace(' ', '-'), sql), why);
    }

    @Test
    void aRequestThatIsStillRunningIsNotStartedAgain() {
        String block = "BEGIN INSERT INTO tally VALUES (1); DELETE FROM tally WHERE n = 0; END";
        kit.run("BEGIN; DELETE FROM tally");
        JsonNode started = first.post(
                "/queries/v1/query-request?hold=0&requestId=slow",
                Protocol.object().put("sqlText", block));
        await().atMost(Duration.ofMinutes(1)).until(() -> total().equals("1"));

        assertRefused(second.run("slow", block), "has not ended");

        kit.run("ROLLBACK");
        assertThat(first.await(started).path("success").asBoolean()).isTrue();
        assertThat(total()).isEqualTo("1");
    }

    @Test
    void anOutcomeIsForgottenAfterAnHourAndSoLateARetryIsRefused() {
        String insert = "INSERT INTO tally VALUES (1)";
        String retry = "old&retryCount=9&clientStartTime=" + kit.now().toEpochMilli();
        JsonNode original = first.run("old", insert);
        kit.skip(Duration.ofMinutes(59));
        assertRepeats(second.run(retry, insert), original);

        kit.skip(Duration.ofMinutes(2));
        first = logIn();
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            second = logIn();
            assertRefused(second.run(retry, insert), "over an hour ago");
        });
        assertThat(total()).isEqualTo("1");
    }
}
