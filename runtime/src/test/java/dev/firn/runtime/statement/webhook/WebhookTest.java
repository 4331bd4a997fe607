package dev.firn.runtime.statement.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.typesafe.config.ConfigFactory;
import dev.firn.cluster.NodeConfig;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
    @TempDir
    Path folder;

    private final List<String> received = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "https://hooks.invalid/team, true",
        "HTTPS://Hooks.invalid:443/team/a?key=1, true",
        "https://hooks.invalid/teams, false",
        "http://hooks.invalid/team, false",
        "https://hooks.invalid:8443/team, false",
        "https://hooks.invalid.other.invalid/team, false",
        "https://hooks.invalid@other.invalid/team, false",
        "https://hooks.invalid/team/../admin, false",
        "https://hooks.invalid/team/%2E%2e/admin, false",
        "file:///team, false",
        "not a url, false"
    })
    void onlyWhatLiesBelowAnEntryIsAllowed(String url, boolean allowed) {
        List<URI> entries = List.of(URI.create("https://hooks.invalid/team"));
        if (allowed) {
            assertThat(AllowedUrls.check(url, entries)).hasToString(url);
        } else {
            assertThatThrownBy(() -> AllowedUrls.check(url, entries)).isInstanceOf(SqlException.class);
        }
    }

    @Test
    void anAlertPostsItsMessageAsJsonAndFollowsNoRedirect() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            received.add(path + " " + exchange.getRequestHeaders().getFirst("X-Key") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(path.endsWith("moved") ? 307 : 204, -1);
            exchange.close();
        });
        server.start();
        String base = "http://127.0.0.1:" + server.getAddress().getPort() + "/pages/";
        NodeConfig config = NodeConfig.read(ConfigFactory.parseString("firn.webhooks.allow = [\"" + base + "\"]"));
        try (Firn firn = Firn.wrap(() -> Instance.start(() -> Engine.start(DataFolder.open(folder), config)));
                Connection connection = firn.connect()) {
            connection.executeScript("""
                    CREATE NOTIFICATION INTEGRATION pager TYPE = WEBHOOK ENABLED = TRUE WEBHOOK_URL = '%snight'
                      WEBHOOK_BODY_TEMPLATE = '{"text": "SNOWFLAKE_WEBHOOK_MESSAGE"}' WEBHOOK_HEADERS = ('X-Key' = 'k3y');
                    CREATE ALERT wind IF (EXISTS (SELECT 'say "stop"' AS word)) THEN BEGIN
                      LET word := (SELECT word FROM TABLE(RESULT_SCAN(SNOWFLAKE.ALERT.GET_CONDITION_QUERY_UUID())));
                      CALL SYSTEM$SEND_SNOWFLAKE_NOTIFICATION(
                        SNOWFLAKE.NOTIFICATION.TEXT_PLAIN(:word), SNOWFLAKE.NOTIFICATION.INTEGRATION('pager'));
                    END;
                    EXECUTE ALERT wind AWAIT;
                    ALTER NOTIFICATION INTEGRATION pager SET WEBHOOK_URL = '%smoved';
                    EXECUTE ALERT wind AWAIT;
                    ALTER INTEGRATION pager SET ENABLED = FALSE;
                    EXECUTE ALERT wind AWAIT""".formatted(base, base));

            String body = " k3y {\"text\": \"say \\\"stop\\\"\"}";
            assertThat(received).containsExactly("/pages/night" + body, "/pages/moved" + body);
            assertThat(connection
                            .execute(
                                    "SELECT state || ' ' || NVL(sql_error_code, '-') FROM TABLE(INFORMATION_SCHEMA.ALERT_HISTORY())")
                            .rows())
                    .extracting(row -> row.text(0))
                    .containsExactly("ACTION_FAILED 900021", "ACTION_FAILED 900022", "TRIGGERED -");
            assertThat(connection
                            .execute("SELECT query_text FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY())")
                            .toString())
                    .contains("pager")
                    .doesNotContain("k3y", "/pages/");
        } finally {
            server.stop(0);
        }
    }
}
