package dev.firn.runtime.frontend.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import akka.util.ByteString;
import com.typesafe.config.ConfigFactory;
import dev.firn.runtime.Firn;
import dev.firn.runtime.TestAccess;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Where a request ends. Each is followed by a probe, which is answered only if the server took the first as whole. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FramingTest {
    private static final String HEAD = "POST /session/heartbeat HTTP/1.1\r\nHost: firn\r\n";
    private static final String CHUNKED = HEAD + "Transfer-Encoding: chunked\r\n\r\n";
    private static final String SIXTEEN = "x".repeat(16);
    private static final String PROBE = "GET /health HTTP/1.1\r\nHost: firn\r\nConnection: close\r\n\r\n";

    private Firn firn;
    private Server plain;
    private Server secure;
    private SocketFactory trusting;

    @BeforeAll
    void open(@TempDir Path folder) throws Exception {
        firn = Firn.open(folder.resolve("data"));
        SelfSigned certificate = new SelfSigned(folder);
        trusting = certificate.trusting().getSocketFactory();
        plain = start("");
        secure = start(certificate.setting());
    }

    private Server start(String more) {
        return Server.start(
                TestAccess.instance(firn),
                ServerSettings.of(ConfigFactory.parseString("firn.server { port = 0\n" + more + "}")),
                InstantSource.system());
    }

    @AfterAll
    void stop() {
        plain.close();
        secure.close();
        firn.close();
    }

    static List<String> wellFormed() {
        return List.of(
                CHUNKED + "10\r\n" + SIXTEEN + "\r\n1\r\n\n\r\n0\r\n\r\n",
                CHUNKED
                        + "0000000000000000000A ;a;b=c; d=\"e;\\\"f\"\r\n1 0\r\n\r\n0\r\n\r\n000;last\r\nSum: 1\r\n\r\n",
                HEAD + "TRANSFER-ENCODING:\tChunked \r\n\r\n1\r\nx\r\n0\r\n\r\n",
                HEAD + "Name: \u00c3\u00a9\r\ncontent-length:  16 \r\n\r\n" + SIXTEEN,
                HEAD + "\r\n");
    }

    static List<String> malformed() {
        return List.of(
                CHUNKED + "1 0\r\n" + SIXTEEN + "\r\n0\r\n\r\n",
                CHUNKED + "1\t0\r\n" + SIXTEEN + "\r\n0\r\n\r\n",
                CHUNKED + " 1\r\nx\r\n0\r\n\r\n",
                CHUNKED + " \r\n\r\n",
                CHUNKED + "10000000000000001\r\nx\r\n0\r\n\r\n",
                CHUNKED + "1\nx\r\n0\r\n\r\n",
                CHUNKED + "1;a\nx\r\n0\r\n\r\n",
                CHUNKED + "1;a\rb\r\nx\r\n0\r\n\r\n",
                CHUNKED + "1;a=\"\r\nx\r\n0\r\n\r\n",
                CHUNKED + "1\r\nx\n0\r\n\r\n",
                CHUNKED + "0\r\n\n",
                HEAD + "Content-Length: 1 6\r\n\r\n" + SIXTEEN,
                HEAD + "Content-Length: \r\n\r\n",
                HEAD + "Content-Length: 18446744073709551632\r\n\r\n" + SIXTEEN,
                HEAD + "Name: a\nContent-Length: 16\r\n\r\n" + SIXTEEN,
                HEAD + "Name: a\r\n Content-Length: 16\r\n\r\n",
                HEAD + "Name: \u00e0\r\nContent-Length: 16\r\n\r\n",
                HEAD + "Transfer-Encoding: \"chunked\"\r\n\r\n");
    }

    @ParameterizedTest
    @MethodSource("wellFormed")
    void aWellFormedRequestIsServed(String request) throws IOException {
        assertThat(statuses(SocketFactory.getDefault(), plain, request)).containsExactly("401", "200");
        assertThat(statuses(trusting, secure, request)).containsExactly("401", "200");
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void aMalformedRequestEndsItsConnection(String request) throws IOException {
        assertThat(statuses(SocketFactory.getDefault(), plain, request))
                .singleElement()
                .asString()
                .startsWith("4");
        assertThat(statuses(trusting, secure, request))
                .singleElement()
                .asString()
                .startsWith("4");
    }

    private static List<String> statuses(SocketFactory sockets, Server server, String request) throws IOException {
        try (Socket socket =
                sockets.createSocket(server.url().getHost(), server.url().getPort())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write((request + PROBE).getBytes(ISO_8859_1));
            return Pattern.compile("HTTP/1\\.1 (\\d+)")
                    .matcher(new String(socket.getInputStream().readAllBytes(), ISO_8859_1))
                    .results()
                    .map(status -> status.group(1))
                    .toList();
        }
    }

    @Test
    void howTheBytesAreSplitMakesNoDifference() {
        for (String request :
                Stream.concat(wellFormed().stream(), malformed().stream()).toList()) {
            ByteString whole = ByteString.fromString(request + PROBE, ISO_8859_1);
            RequestFraming framing = new RequestFraming();
            ByteString passed = ByteString.emptyByteString();
            for (int at = 0; at < whole.size(); at++) {
                passed = passed.concat(framing.pass(whole.slice(at, at + 1)));
            }
            assertThat(passed.toArray())
                    .isEqualTo(new RequestFraming().pass(whole).toArray());
            assertThat(passed.equals(whole)).isEqualTo(wellFormed().contains(request));
        }
    }
}
