package dev.firn.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.firn.cluster.ClusterSettings.Endpoint;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ClusterNodeTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir
    Path folder;

    private final AtomicReference<Endpoint> founder = new AtomicReference<>();
    private final Arbiter arbiter = new Arbiter() {
        @Override
        public String deployment() {
            return "test";
        }

        @Override
        public Optional<Endpoint> contact(Endpoint self) {
            return Optional.ofNullable(founder.compareAndExchange(null, self));
        }

        @Override
        public boolean expel(String self, Set<String> others) {
            return true;
        }
    };

    private ClusterNode local(String name) throws IOException {
        return ClusterNode.join(
                ConfigFactory.empty(), ClusterSettings.local(name).withKeyIn(folder), arbiter);
    }

    @Test
    void anEmbeddedNodeListensOnNoPort() throws IOException {
        assumeTrue(Files.exists(Path.of("/proc/self/net/tcp")));
        List<String> before = listeners();
        try (ClusterNode node = ClusterNode.join(ConfigFactory.empty(), ClusterSettings.embedded("a"), null)) {
            assertThat(node.leads()).isTrue();
            assertThat(node.everShared()).isFalse();
            assertThat(listeners()).isSubsetOf(before);
            try (ServerSocket own = new ServerSocket(0, 1, LOOPBACK)) {
                assertThat(listeners()).anyMatch(address -> address.endsWith(":%04X".formatted(own.getLocalPort())));
            }
        }
    }

    /** The addresses at which this process listens. */
    private static List<String> listeners() throws IOException {
        List<String> files;
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            files = descriptors.map(ClusterNodeTest::target).toList();
        }
        List<String> sockets = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"))) {
            sockets.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
        }
        return sockets.stream()
                .map(line -> line.strip().split(" +", -1))
                .filter(cells -> cells[3].equals("0A") && files.contains("socket:[" + cells[9] + "]"))
                .map(cells -> cells[1])
                .toList();
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    @Test
    void aLocalNodeTakesOnlyThoseThatHaveTheKeyOfItsFolder(@TempDir Path elsewhere) throws Exception {
        try (ClusterNode first = local("a")) {
            assertThat(first.address().host()).isEqualTo("127.0.0.1");
            String name;
            try (ClusterNode second = local("b")) {
                name = second.self();
                await().atMost(PATIENCE).until(() -> first.isMember(name) && first.leads() != second.leads());
                assertThat(second.isMember(first.self())).isTrue();
            }
            await().atMost(PATIENCE).until(() -> !first.isMember(name) && first.leads());

            int port = first.address().port();
            try (SSLSocket own = connect(port, ClusterKey.in(folder))) {
                own.startHandshake();
                assertThat(own.getSession().getLocalCertificates())
                        .isEqualTo(own.getSession().getPeerCertificates());
            }
            assertThat(isTurnedAway(port, ClusterKey.in(elsewhere))).isTrue();
            assertThat(isTurnedAway(port, null)).isTrue();
        }
    }

    /** As a client that trusts the folder's key. */
    private SSLSocket connect(int port, @Nullable Tls identity) throws IOException, GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(load(ClusterKey.in(folder)));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                identity == null ? null : load(identity),
                identity == null ? null : identity.password().toCharArray());
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return (SSLSocket) context.getSocketFactory().createSocket(LOOPBACK, port);
    }

    private boolean isTurnedAway(int port, @Nullable Tls identity) throws IOException, GeneralSecurityException {
        try (SSLSocket socket = connect(port, identity)) {
            socket.setSoTimeout(30_000);
            try {
                socket.startHandshake();
            } catch (SocketException cutOff) {
                return true;
            }
            try {
                return socket.getInputStream().read() < 0;
            } catch (SSLException | SocketException cutOff) {
                return true;
            }
        }
    }

    private static KeyStore load(Tls tls) throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(tls.keyStore().toFile(), tls.password().toCharArray());
    }

    @Test
    void theKeyIsPrivateOrIsRefused() throws IOException {
        Path key = ClusterKey.in(folder).keyStore();
        assertThat(Files.getPosixFilePermissions(key)).isEqualTo(PosixFilePermissions.fromString("rw-------"));

        Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(() -> local("a")).hasMessageContaining("others can read it");
    }

    @Test
    void dnsDiscoveryFormsAClusterWithoutAkkasResolverAndProbesOverTls() throws Exception {
        try (DatagramSocket nameServer = new DatagramSocket(0, LOOPBACK)) {
            CompletableFuture<Short> asked = new CompletableFuture<>();
            new Thread(() -> awaitQuery(nameServer, asked)).start();
            Config quick = ConfigFactory.parseString("""
                    akka.io.dns.async-dns.nameservers = ["127.0.0.1:%d"]
                    akka.management.cluster.bootstrap.contact-point-discovery { stable-margin = 100ms, interval = 200ms }
                    """.formatted(nameServer.getLocalPort()));
            int probePort = freePort();
            // In capitals, because Akka's resolver answers for "localhost" without a query.
            ClusterSettings settings = ClusterSettings.read(
                            ConfigFactory.parseString("""
                    firn.cluster {
                      profile = production, host = "127.0.0.1", port = %d
                      discovery { method = dns, service = LOCALHOST, nodes = 1, port = %d }
                    }""".formatted(freePort(), probePort)))
                    .withKeyIn(folder);

            CompletableFuture<ClusterNode> joined =
                    CompletableFuture.supplyAsync(() -> ClusterNode.join(quick, settings, arbiter));
            CompletableFuture.anyOf(asked, joined).join();
            assertThat(asked).as("the id of a query by Akka's resolver").isNotDone();
            try (ClusterNode node = joined.join()) {
                assertThat(node.peers()).extracting(Peer::status).containsExactly("UP");
                assertThat(isTurnedAway(probePort, null)).isTrue();
            }
        }
    }

    private static void awaitQuery(DatagramSocket nameServer, CompletableFuture<Short> id) {
        DatagramPacket query = new DatagramPacket(new byte[512], 512);
        try {
            nameServer.receive(query);
            id.complete(ByteBuffer.wrap(query.getData()).getShort());
        } catch (IOException closed) {
            id.completeExceptionally(closed);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, LOOPBACK)) {
            return probe.getLocalPort();
        }
    }
}
