package dev.firn.runtime.frontend.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.LocalCluster;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.frontend.client.Client;
import dev.firn.runtime.frontend.client.LocalClient;
import dev.firn.runtime.frontend.client.RemoteClient;
import dev.firn.runtime.frontend.client.TextResult;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.session.Identity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server's guards and limits, on a clock that the tests move. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(300)
class ServerTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String MANY = "SELECT SEQ8(), REPEAT('x', 100) FROM TABLE(GENERATOR(ROWCOUNT => 12000))";

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    private Path folder;
    private Path passwordFile;
    private String password;
    private Firn firn;
    private Connection local;
    private Server server;

    @BeforeAll
    void open(@TempDir Path temporary) throws IOException, GeneralSecurityException {
        folder = temporary;
        Files.createDirectory(folder.resolve("offered"));
        firn = LocalCluster.open(folder.resolve("data"));
        local = firn.connect();
        passwordFile = FirstPassword.ensure(TestAccess.instance(firn), null).orElseThrow();
        password = Files.readString(passwordFile).strip();
        cheapen(TestAccess.instance(firn).logins().authenticate(null, "admin", password));
        server = start("");
    }

    /** These tests log in so often that a slow hash would take most of their time. */
    private void cheapen(Identity admin) throws GeneralSecurityException {
        byte[] salt = new byte[1];
        byte[] hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                .generateSecret(new PBEKeySpec(password.toCharArray(), salt, 1, 512))
                .getEncoded();
        Base64.Encoder text = Base64.getEncoder();
        String stored = "pbkdf2-sha512$1$" + text.encodeToString(salt) + "$" + text.encodeToString(hash);
        TestAccess.instance(firn).engine().node().catalogs().update(catalog -> {
            CatalogObject user = admin.userIn(catalog).orElseThrow();
            return catalog.with(
                    user.with(new Definition.User(stored, ((Definition.User) user.definition()).options())));
        });
    }

    private Server start(String more) {
        return Server.start(
                TestAccess.instance(firn), settings("""
                port = 0
                file-folders = ["%s"]
                login.failures = 2
                limits { request-size = 64KiB, upload-size = 4KiB, sessions = 3, queued-statements = 1, retained-results = 2MiB }
                %s""".formatted(folder.resolve("offered"), more)), now::get);
    }

    private static ServerSettings settings(String text) {
        return ServerSettings.of(ConfigFactory.parseString("firn.server { " + text + "\n}"));
    }

    @AfterEach
    void endSessions() {
        pass(Duration.ofDays(1));
    }

    @AfterAll
    void close() {
        server.close();
        firn.close();
    }

    private void pass(Duration time) {
        now.updateAndGet(before -> before.plus(time));
        server.sweep();
    }

    @Test
    void goGetsArrowAndJsonLeavesEmojiUnescaped() {
        Peer go = new Peer(server);
        go.application = "Go";
        go.logIn("admin", password, "");
        assertThat(go.run("SELECT 1").at("/data/queryResultFormat").asText()).isEqualTo("arrow");
        assertThat(go.rows("SELECT 123456789012345678.91")).isEqualTo("[[\"123456789012345678.91\"]]");

        byte[] request = Protocol.object()
                .put("sqlText", "SELECT CHR(127935)")
                .toString()
                .getBytes(UTF_8);
        assertThat(admin().send("/queries/v1/query-request?requestId=emoji", request)
                        .body())
                .contains("[[\"🎿\"]]");
    }

    private Peer admin() {
        Peer peer = new Peer(server);
        assertThat(peer.logIn("admin", password, "").path("message").isNull()).isTrue();
        return peer;
    }

    private static void assertRefused(JsonNode reply, ErrorCode code, String words) {
        assertThat(reply.path("code").asText()).as("%s", reply).isEqualTo(code.number());
        assertThat(reply.path("message").asText()).contains(words);
    }

    /** The server notes that a chunk was fetched a moment after its client has it. */
    private static JsonNode manyOnceThereIsRoom(Peer peer) {
        return await().atMost(PATIENCE)
                .until(() -> peer.run(MANY), reply -> reply.path("success").asBoolean());
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    @Test
    void theFirstPasswordIsPrivateAndIsSetOnce() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(passwordFile)))
                .isEqualTo("rw-------");
        assertThat(FirstPassword.ensure(TestAccess.instance(firn), "another")).isEmpty();
        assertRefused(new Peer(server).logIn("admin", "another", ""), ErrorCode.LOGIN_FAILED, "Incorrect");
    }

    @Test
    void onlyHealthAnswersWithoutCredentials() {
        Peer owner = admin();
        JsonNode reply = owner.run(MANY);
        String id = reply.at("/data/queryId").asText();
        Peer stranger = new Peer(server);

        assertThat(stranger.send("/health", null).statusCode()).isEqualTo(200);
        for (String path : List.of(
                "/", "/metrics", "/queries/" + id + "/result", "/monitoring/queries/" + id, "/results/" + id + "/0")) {
            assertThat(stranger.send(path, null).statusCode()).as(path).isEqualTo(401);
        }
        for (String path : List.of(
                "/queries/v1/query-request",
                "/session/heartbeat",
                "/session/token-request",
                "/telemetry/send",
                "/firn/v1/uploads")) {
            assertThat(stranger.send(path, new byte[1]).statusCode()).as(path).isEqualTo(401);
        }
        assertThat(stranger.fetch(reply, reply.at("/data/chunks/0"))).isEqualTo(200);
        assertThat(stranger.fetch(manyOnceThereIsRoom(owner), reply.at("/data/chunks/0")))
                .isEqualTo(401);
        assertRefused(admin().await(reply), ErrorCode.NOT_FOUND, "this session");

        for (String credentials : List.of(basic("admin:" + password), "Bearer " + owner.token)) {
            assertThat(stranger.send("/nothing", null, "Authorization", credentials)
                            .statusCode())
                    .isEqualTo(404);
        }
        for (String credentials : List.of(basic("admin:"), "Basic !", "Bearer " + owner.masterToken)) {
            assertThat(stranger.send("/nothing", null, "Authorization", credentials)
                            .statusCode())
                    .isEqualTo(401);
        }
    }

    @Test
    void failedLoginsLockOutForAWhile() {
        Peer peer = new Peer(server);
        assertRefused(peer.logIn("admin", "one", ""), ErrorCode.LOGIN_FAILED, "Incorrect");
        assertRefused(peer.logIn("ADMIN", "two", ""), ErrorCode.LOGIN_FAILED, "Incorrect");
        assertRefused(peer.logIn("admin", password, ""), ErrorCode.LOGIN_LOCKED, "60 s");
        pass(Duration.ofSeconds(61));
        assertThat(admin().rows("SELECT 1")).isEqualTo("[[\"1\"]]");
    }

    @Test
    void aLoginChoosesItsRoleAndPlace() {
        local.executeScript("""
                CREATE ROLE guides; CREATE USER ingrid PASSWORD = 'crevasse'; GRANT ROLE guides TO USER ingrid""");
        Peer peer = new Peer(server);
        assertThat(peer.logIn("ingrid", "crevasse", "roleName=accountadmin")
                        .path("success")
                        .asBoolean())
                .isFalse();
        peer.logIn("ingrid", "crevasse", "roleName=guides&databaseName=misspelt");
        assertThat(peer.rows("SELECT CURRENT_USER(), CURRENT_ROLE(), CURRENT_DATABASE()"))
                .isEqualTo("[[\"INGRID\",\"GUIDES\",null]]");
    }

    @Test
    void aTokenExpiresAndOnlyTheMasterTokenRenewsIt() {
        Peer peer = admin();
        pass(Duration.ofMinutes(61));
        assertRefused(peer.run("SELECT 1"), ErrorCode.TOKEN_EXPIRED, "expired");
        assertRefused(peer.post("/session/token-request", Protocol.object()), ErrorCode.SESSION_GONE, "Log in again");
        peer.token = peer.token.replaceFirst("-", "-9");
        assertRefused(peer.run("SELECT 1"), ErrorCode.SESSION_GONE, "Log in again");

        peer.token = peer.masterToken;
        peer.token = peer.post("/session/token-request", Protocol.object())
                .at("/data/sessionToken")
                .asText();
        assertThat(peer.rows("SELECT 1")).isEqualTo("[[\"1\"]]");
    }

    @Test
    void aRetryAppliesOnce() {
        Peer peer = admin();
        peer.rows("CREATE TABLE once (n INT)");
        JsonNode first = peer.run("request-1", "INSERT INTO once VALUES (1), (2)");
        assertThat(peer.run("request-1", "INSERT INTO once VALUES (1), (2)")).isEqualTo(first);

        peer.post("/queries/v1/abort-request", Protocol.object().put("requestId", "request-2"));
        assertRefused(peer.run("request-2", "INSERT INTO once VALUES (3)"), ErrorCode.CANCELLED, "cancelled");
        assertThat(peer.rows("SELECT COUNT(*) FROM once")).isEqualTo("[[\"2\"]]");
    }

    @Test
    void aRetryOnAnotherNodeAppliesOnce() {
        local.execute("CREATE TABLE tally AS SELECT 0::INT AS n");
        List<String> writes = List.of(
                "UPDATE tally SET n = n + 1", "INSERT INTO tally VALUES (10) ->> INSERT INTO tally VALUES (10)");
        Peer here = admin();
        writes.forEach(sql -> here.run("request-" + sql.length(), sql));

        try (Firn node =
                        Firn.wrap(() -> Instance.start(TestAccess.instance(firn).engine()::startPeer));
                Server second = Server.start(TestAccess.instance(node), settings("port = 0"), now::get)) {
            Peer there = new Peer(second);
            there.logIn("admin", password, "");
            for (String sql : writes) {
                assertThat(there.run("request-" + sql.length(), sql)
                                .at("/data/firn/notices/0")
                                .asText())
                        .contains("already been applied");
            }
            assertThat(there.rows("SELECT SUM(n) FROM tally")).isEqualTo("[[\"21\"]]");
        }
    }

    @Test
    void aClientThatVanishesFreesItsTransactionLeaseAndResults() throws IOException {
        local.execute("CREATE TABLE held AS SELECT 1::INT AS n");
        Peer vanishing = admin();
        JsonNode unread = vanishing.run(MANY);
        vanishing.rows("BEGIN");
        vanishing.rows("UPDATE held SET n = 100");
        Peer waiter = admin();
        JsonNode waiting = waiter.start("UPDATE held SET n = n + 1");
        assertThat(waiting.path("code").asText()).isEqualTo(Protocol.RUNNING);

        pass(Duration.ofMinutes(6));
        waiter.post("/session/heartbeat", Protocol.object());
        pass(Duration.ofMinutes(6));

        assertThat(waiter.await(waiting).path("success").asBoolean()).isTrue();
        assertThat(waiter.rows("SELECT n FROM held")).isEqualTo("[[\"2\"]]");
        assertRefused(vanishing.run("COMMIT"), ErrorCode.SESSION_GONE, "rolled back");
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(folder.resolve("data/local/node/server"))
                        .isDirectoryNotContaining(
                                "glob:**" + unread.at("/data/queryId").asText() + "*"));
    }

    @Test
    void sessionsAndQueuedStatementsAreLimited() {
        local.execute("CREATE TABLE contested AS SELECT 1 AS n");
        Peer holder = admin();
        Peer waiter = admin();
        Peer third = admin();
        assertRefused(new Peer(server).logIn("admin", password, ""), ErrorCode.LIMIT_EXCEEDED, "limits.sessions");

        holder.rows("BEGIN");
        holder.rows("DELETE FROM contested");
        JsonNode running = waiter.start("DELETE FROM contested");
        JsonNode queued = waiter.start("SELECT 7");
        assertRefused(waiter.start("SELECT 8"), ErrorCode.LIMIT_EXCEEDED, "limits.queued-statements");
        waiter.post("/queries/" + running.at("/data/queryId").asText() + "/abort-request", Protocol.object());
        assertRefused(waiter.await(running), ErrorCode.CANCELLED, "");
        assertThat(waiter.await(queued).at("/data/rowset/0/0").asText()).isEqualTo("7");

        String session =
                waiter.run("SELECT CURRENT_SESSION()").at("/data/rowset/0/0").asText();
        JsonNode again = waiter.start("DELETE FROM contested");
        third.rows("SELECT SYSTEM$CANCEL_ALL_QUERIES(" + session + ")");
        assertRefused(waiter.await(again), ErrorCode.CANCELLED, "");
    }

    @Test
    void aBodyIsLimitedAsSentAndAsUnpacked() throws IOException {
        Peer peer = admin();
        String path = "/queries/v1/query-request?requestId=big";
        byte[] body = ("{\"sqlText\": \"SELECT 1" + " ".repeat(100_000) + "\"}").getBytes(UTF_8);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(body);
        }
        assertRefused(Peer.json(peer.send(path, body)), ErrorCode.LIMIT_EXCEEDED, "limits.request-size");
        assertRefused(
                Peer.json(peer.send(path, packed.toByteArray(), "Content-Encoding", "gzip")),
                ErrorCode.LIMIT_EXCEEDED,
                "limits.request-size");
        assertRefused(Peer.json(peer.send(path, "{\"sql".getBytes(UTF_8))), ErrorCode.BAD_REQUEST, "JSON");
        assertRefused(peer.run("-- nothing"), ErrorCode.EMPTY_STATEMENT, "Empty SQL statement");
    }

    @Test
    void anUnreadResultIsNeverDroppedForANewOne() {
        Peer peer = admin();
        JsonNode first = peer.run(MANY);
        assertRefused(peer.run(MANY), ErrorCode.LIMIT_EXCEEDED, "limits.retained-results");

        first.at("/data/chunks")
                .forEach(chunk -> assertThat(peer.fetch(first, chunk)).isEqualTo(200));
        manyOnceThereIsRoom(peer);
        assertRefused(peer.await(first), ErrorCode.NOT_FOUND, "no longer holds");
    }

    @Test
    void aCursorOutlastsHoursAndManyRequestsOfItsSession() {
        Peer peer = admin();
        JsonNode cursor = peer.run(MANY);
        JsonNode detached = peer.detach("SELECT 7");
        JsonNode failed = peer.detach("SELECT nothing");
        for (int i = 0; i <= 1000; i++) {
            peer.rows("COMMIT");
        }
        assertThat(peer.await(detached).at("/data/rowset/0/0").asText()).isEqualTo("7");
        assertThat(peer.await(failed).path("message").asText()).contains("Invalid identifier");
        assertThat(peer.rows("SELECT * FROM TABLE(RESULT_SCAN('"
                        + detached.at("/data/queryId").asText() + "'))"))
                .isEqualTo("[[\"7\"]]");

        pass(Duration.ofHours(3));
        assertThat(peer.fetch(cursor, cursor.at("/data/chunks/0"))).isEqualTo(200);
    }

    @Test
    void anUnreadResultGivesWayOnlyOnceNobodyAsksForIt() {
        Peer peer = admin();
        JsonNode abandoned = peer.run(MANY);
        pass(Duration.ofMinutes(40));
        peer.await(abandoned);
        pass(Duration.ofMinutes(40));
        assertRefused(admin().run(MANY), ErrorCode.LIMIT_EXCEEDED, "limits.retained-results");

        pass(Duration.ofMinutes(40));
        assertThat(admin().run(MANY).path("success").asBoolean()).isTrue();
        assertThat(peer.fetch(abandoned, abandoned.at("/data/chunks/0"))).isEqualTo(404);
    }

    @Test
    void fileLocationsReachOnlyTheOfferedFolders() throws IOException {
        Path offered = folder.resolve("offered");
        Path other = Files.createDirectory(folder.resolve("offered-not"));
        Files.writeString(offered.resolve("in.csv"), "yes\n");
        Files.writeString(other.resolve("out.csv"), "no\n");
        Files.createSymbolicLink(offered.resolve("link"), other);
        Peer peer = admin();

        peer.rows("CREATE STAGE landing URL = 'file://" + offered + "/'");
        assertThat(peer.rows("SELECT $1 FROM @landing/in.csv")).isEqualTo("[[\"yes\"]]");
        for (String path : List.of(other + "/", offered + "/../offered-not/", offered + "/link/", offered + "-not")) {
            assertRefused(
                    peer.run("COPY INTO 'file://" + path + "' FROM (SELECT 1)"),
                    ErrorCode.FORBIDDEN_FOLDER,
                    "file-folders");
            assertRefused(
                    peer.run("CREATE STAGE s URL = 'file://" + path + "'"), ErrorCode.FORBIDDEN_FOLDER, "file-folders");
        }
        assertRefused(peer.run("PUT 'file://" + other + "/out.csv' @~"), ErrorCode.UNSUPPORTED, "firn sql --url");
    }

    @Test
    void firnsOwnClientUploadsAndShowsWhatALocalOneDoes() throws IOException {
        Path small = Files.writeString(folder.resolve("a b&c.csv"), "1,é\n");
        Path large = Files.writeString(folder.resolve("large.csv"), "x".repeat(5000));
        try (Client remote = new RemoteClient(server.url(), "admin", password);
                Client embedded = new LocalClient(TestAccess.instance(firn), () -> {})) {
            remote.execute("CREATE TABLE sent (n INT, s VARCHAR)").close();
            remote.execute("PUT 'file://" + small + "' @%sent").close();
            pass(Duration.ofMinutes(61));
            remote.execute("COPY INTO sent").close();
            assertThatThrownBy(() -> remote.execute("PUT 'file://" + large + "' @%sent"))
                    .hasMessageContaining("limits.upload-size");

            for (String sql : List.of(MANY + " ORDER BY 1", """
                    SELECT *, -0.50, 1e300::FLOAT, '-inf'::FLOAT, 'NaN'::FLOAT, FALSE, NULL, X'00FF', '0001-01-01'::DATE,
                      '01:02:03.004'::TIME, '1969-12-31 23:59:59.5'::TIMESTAMP_NTZ, '2031-07-01 12:00'::TIMESTAMP_LTZ,
                      '1960-01-01 00:00 +0530'::TIMESTAMP_TZ(0), {'a': [1]} FROM sent""")) {
                try (TextResult theirs = remote.execute(sql);
                        TextResult ours = embedded.execute(sql)) {
                    assertThat(theirs.columns()).isEqualTo(ours.columns());
                    assertThat(theirs.records()).isNotEmpty().isEqualTo(ours.records());
                }
            }
            assertThatThrownBy(() -> remote.execute("SELECT\n  nothing"))
                    .hasMessageStartingWith("At line 2, column 3: Invalid identifier");
        }
        Peer peer = admin();
        assertRefused(
                Peer.json(peer.send("/firn/v1/uploads?requestId=r&name=..%2Fx", new byte[1])),
                ErrorCode.INVALID_OPTION,
                "plain name");
        assertRefused(
                Peer.json(peer.send("/firn/v1/uploads?requestId=r&name=x", new byte[5000])),
                ErrorCode.LIMIT_EXCEEDED,
                "limits.upload-size");
    }

    @Test
    void drainingLetsATransactionFinishAndRefusesNewWork() {
        local.execute("CREATE TABLE drained (n INT)");
        Peer finishing = admin();
        Peer late = admin();
        finishing.rows("BEGIN");
        finishing.rows("INSERT INTO drained VALUES (1)");

        CompletableFuture<Void> closing = CompletableFuture.runAsync(server::close, work -> new Thread(work).start());
        try {
            await().atMost(PATIENCE).until(() -> late.send("/health", null).statusCode() == 503);
            assertRefused(late.run("INSERT INTO drained VALUES (2)"), ErrorCode.UNAVAILABLE, "stopping");
            finishing.rows("COMMIT");
        } finally {
            closing.join();
            server = start("");
        }
        assertThat(local.execute("SELECT n FROM drained").text()).containsExactly(List.of("1"));
    }

    @Test
    void speaksTlsWhenGivenAKeyStore() throws Exception {
        SelfSigned certificate = new SelfSigned(folder);
        server.close();
        try (Server secure = start(certificate.setting())) {
            HttpRequest health =
                    HttpRequest.newBuilder(secure.url().resolve("/health")).build();
            assertThat(secure.url()).hasScheme("https");
            assertThat(HttpClient.newBuilder()
                            .sslContext(certificate.trusting())
                            .build()
                            .send(health, BodyHandlers.ofString())
                            .body())
                    .isEqualTo("ok\n");
            assertThatThrownBy(() -> new RemoteClient(secure.url(), "admin", password))
                    .hasMessageContaining("trustStore");
        } finally {
            server = start("");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limits.sesions = 3              | Did you mean limits.sessions?
            limits.sessions = 0             | must be from 1
            limits = 3                      | no such setting
            port = eighty                   | port has type STRING
            timeouts.token = 90             | Give a unit
            file-folders = [no-such-folder] | no folder no-such-folder
            public-url = firn               | must look like
            tls.key-store = pom.xml         | PKCS #12
            """)
    void aWrongSettingIsNamed(String text, String complaint) {
        assertThatThrownBy(() -> settings(text))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(complaint);
    }
}
