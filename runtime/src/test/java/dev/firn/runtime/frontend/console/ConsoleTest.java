package dev.firn.runtime.frontend.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.typesafe.config.ConfigFactory;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.server.Server;
import dev.firn.runtime.frontend.server.ServerSettings;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What the server gives the console's pages. The pages themselves are tested in a browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsoleTest {
    private static final String PASSWORD = "bait-and-tackle-3";
    private static final String BASIC =
            "Basic " + Base64.getEncoder().encodeToString(("admin:" + PASSWORD).getBytes(UTF_8));

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Firn firn;
    private Connection sql;
    private Server server;

    @BeforeAll
    void start(@TempDir Path folder) {
        firn = Firn.open(folder);
        TestAccess.instance(firn).logins().setFirstPassword(PASSWORD);
        sql = firn.connect();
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

    private HttpResponse<String> send(String path, @Nullable String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.url() + "/console/" + path));
        if (headers.length > 0) {
            request.headers(headers);
        }
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body));
        }
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private JsonNode call(String path, @Nullable String body) throws IOException {
        return Protocol.JSON.readTree(
                send("api/" + path, body, "Authorization", BASIC).body());
    }

    @Test
    void aPassOpensTheFilesAndNoData() {
        assertThat(send("", null))
                .returns(401, HttpResponse::statusCode)
                .extracting(HttpResponse::body)
                .asString()
                .contains("Sign in");
        assertThat(send("login/login.js", null).statusCode()).isEqualTo(200);
        for (String path : List.of("main.js", "lib/preact.js", "api/graph", "api/user")) {
            assertThat(send(path, null).statusCode()).as(path).isEqualTo(401);
        }
        assertThat(send("api/pass", "").statusCode()).isEqualTo(401);

        String pass = send("api/pass", "", "Authorization", BASIC)
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .replaceFirst(";.*", "");

        for (String path : List.of("", "main.js", "lib/preact.js", "lib/hooks.js", "lib/uplot.js", "lib/uplot.css")) {
            HttpResponse<String> file = send(path, null, "Cookie", pass);
            assertThat(file.statusCode()).as(path).isEqualTo(200);
            assertThat(file.headers().firstValue("Content-Security-Policy"))
                    .get()
                    .asString()
                    .startsWith("default-src 'none'");
        }
        assertThat(send("api/graph", null, "Cookie", pass).statusCode()).isEqualTo(401);
        assertThat(send("main.js", null, "Cookie", pass.replace("=", "=1")).statusCode())
                .isEqualTo(401);
        assertThat(send("login/..%2F..%2Ffirn-server.conf", null).statusCode()).isEqualTo(404);
    }

    @Test
    void theGraphHasEveryKindAndLookingLeavesNoHistory() throws IOException {
        sql.executeScript("""
                CREATE TABLE "nets, old" (fish INT); CREATE TABLE diary (fish INT); CREATE TABLE unused (n INT);
                CREATE DYNAMIC TABLE "it's" TARGET_LAG = DOWNSTREAM AS SELECT SUM(fish) AS fish FROM diary;
                CREATE MATERIALIZED VIEW big AS SELECT fish FROM diary WHERE fish > 1;
                CREATE STREAM hauls ON TABLE "nets, old";
                CREATE TASK diary SCHEDULE = '1 hour' AS INSERT INTO public.diary /* FROM unused */ SELECT fish FROM hauls;
                CREATE TASK later AFTER diary AS ALTER DYNAMIC TABLE "it's" REFRESH""");
        String name = "?name=" + URLEncoder.encode("FIRN.PUBLIC.\"it's\"", UTF_8);

        assertThat(call("graph", null).path("edges"))
                .extracting(edge -> (edge.get(0).asText() + " > " + edge.get(1).asText()).replace("FIRN.PUBLIC.", ""))
                .containsExactlyInAnyOrder(
                        "\"nets, old\" > HAULS",
                        "HAULS > task DIARY",
                        "task DIARY > DIARY",
                        "DIARY > BIG",
                        "DIARY > \"it's\"",
                        "task DIARY > task LATER",
                        "task LATER > \"it's\"");
        JsonNode table = call("table" + name + "&minutes=5", null);
        assertThat(table.at("/refreshes/rows/0/refresh_reason").asText()).isEqualTo("First load.");
        assertThat(List.of(table, call("table/design" + name, null), call("warehouses", null), call("nodes", null)))
                .allSatisfy(page -> assertThat(page.findValues("error")).isEmpty());
        assertThat(call("table/verify" + name, "").at("/rows/0/missing_rows").asInt(-1))
                .isZero();
        assertThat(call("table" + name + "&minutes=5&role=PUBLIC", null)
                        .path("message")
                        .asText())
                .contains("not authorized");
        assertThat(call("table/suspend?name=a%20SUSPEND%3B--", "")
                        .path("message")
                        .asText())
                .contains("is not a name");

        assertThat(sql.execute("SELECT query_text FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY())")
                        .rows())
                .extracting(row -> row.text(0))
                .anyMatch(text -> text.endsWith("VERIFY"))
                .noneMatch(text -> text.startsWith("SHOW"));
    }

    @Test
    void aLayoutRunsFromLeftToRightAndHasLimits() throws IOException {
        JsonNode layout = call("layout", "{\"nodes\": 3, \"edges\": [[2, 0], [0, 1], [1, 1]]}");

        assertThat(Stream.of(2, 0, 1)
                        .map(node -> layout.at("/nodes/" + node + "/0").asInt(-1)))
                .as("%s", layout)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(layout.path("edges")).hasSize(3).allMatch(route -> route.size() >= 2);
        assertThat(call("layout", "{\"nodes\": " + (Layouts.MAX_NODES + 1) + "}")
                        .path("code")
                        .asText())
                .isEqualTo("900002");
        assertThat(call("layout", "{\"nodes\": 1, \"edges\": [[0, 1]]}")
                        .path("message")
                        .asText())
                .contains("must join");
        assertThat(call("layout", "{").path("message").asText()).contains("not JSON");
    }

    @Test
    void aPageSaysWhenItsHistoryIsCut() throws IOException {
        sql.executeScript(
                "CREATE TABLE moon (n INT); CREATE DYNAMIC TABLE tides TARGET_LAG = DOWNSTREAM AS SELECT n FROM moon");
        String page = "table?name=FIRN.PUBLIC.TIDES&minutes=5&all=true";
        assertThat(call(page, null).at("/refreshes/cut").asText()).isEqualTo("false");
        for (int i = 0; i < 100; i++) {
            sql.execute("ALTER DYNAMIC TABLE tides REFRESH");
        }
        assertThat(call(page, null).at("/refreshes/cut").asText()).isEqualTo("true");
        sql.execute("DROP DYNAMIC TABLE tides");
    }
}
