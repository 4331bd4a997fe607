package dev.firn.runtime.frontend.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.typesafe.config.ConfigFactory;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.frontend.protocol.Protocol;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which credentials the server takes, and for how long. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CredentialsTest {
    private static final String PASSWORD = "first";

    private Firn firn;
    private Connection admin;
    private Server server;

    @BeforeAll
    void start(@TempDir Path folder) {
        firn = Firn.open(folder);
        admin = firn.connect();
        server = Server.start(
                TestAccess.instance(firn),
                ServerSettings.of(ConfigFactory.parseString("firn.server.port = 0")),
                InstantSource.system());
    }

    @AfterAll
    void stop() {
        server.close();
        firn.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ALTER USER ada SET PASSWORD = 'second'", "ALTER USER ada SET DISABLED = TRUE", "DROP USER ada"})
    void allThatAPasswordEarnedEndsWithIt(String change) {
        admin.execute("CREATE OR REPLACE USER ada PASSWORD = '" + PASSWORD + "'");
        Peer ada = new Peer(server);
        ada.logIn("ada", PASSWORD, "");
        JsonNode result = ada.run("SELECT 1");
        String pass = ada.send("/console/api/pass", new byte[0])
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .replaceFirst(";.*", "");
        Supplier<List<Boolean>> admitted = () -> List.of(
                opens("/console/main.js", "Authorization", basic("ada")),
                opens("/console/main.js", "Authorization", "Bearer " + ada.token),
                opens("/console/main.js", "Cookie", pass),
                ada.await(result).path("success").asBoolean(),
                ada.run("SELECT 2").path("success").asBoolean());
        assertThat(admitted.get()).containsOnly(true);

        admin.execute(change);

        assertThat(admitted.get()).containsOnly(false);
    }

    @Test
    void aSessionOutlivesThePasswordThatItSetsAndOneThatIsSetAgain() {
        admin.execute("CREATE USER bo PASSWORD = '" + PASSWORD + "'");
        Peer own = new Peer(server);
        Peer other = new Peer(server);
        own.logIn("bo", PASSWORD, "");
        other.logIn("bo", PASSWORD, "");
        admin.execute("ALTER USER bo SET PASSWORD = '" + PASSWORD + "'");
        assertThat(other.rows("SELECT 1")).contains("1");

        own.rows("ALTER USER SET PASSWORD = 'second'");

        assertThat(own.rows("SELECT 1")).contains("1");
        assertThat(other.run("SELECT 1").path("success").asBoolean()).isFalse();
    }

    @Test
    void anUnknownAccountMeansTheFirstOnlyWhileThereIsNoOther() {
        admin.execute("CREATE USER cy PASSWORD = '" + PASSWORD + "'");
        assertThat(logIn("harbor", PASSWORD).path("success").asBoolean()).isTrue();
        admin.execute("CREATE ACCOUNT harbour ADMIN_NAME = cy ADMIN_PASSWORD = '" + PASSWORD + "'");

        assertThat(logIn("harbor", PASSWORD)).isEqualTo(logIn("harbour", "wrong"));
        assertThat(opens("/console/main.js", "Authorization", basic("harbor/cy")))
                .isFalse();
        for (String name : List.of("cy", "firn/cy", "harbour/cy")) {
            assertThat(opens("/console/main.js", "Authorization", basic(name)))
                    .as(name)
                    .isTrue();
        }
    }

    private JsonNode logIn(String account, String password) {
        ObjectNode body = Protocol.object();
        body.putObject("data")
                .put("ACCOUNT_NAME", account)
                .put("LOGIN_NAME", "cy")
                .put("PASSWORD", password);
        return new Peer(server).post("/session/v1/login-request", body);
    }

    private boolean opens(String path, String... headers) {
        return new Peer(server).send(path, null, headers).statusCode() == 200;
    }

    private static String basic(String name) {
        return "Basic " + Base64.getEncoder().encodeToString((name + ":" + PASSWORD).getBytes(UTF_8));
    }
}
