package dev.firn.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeConfigTest {
    private static final String PRODUCTION = """
            firn.cluster { profile = production, host = "10.0.0.5", tls = off }
            firn.journal { url = "jdbc:postgresql://db/firn?password=hush" }
            """;
    private static final String S3 = """
            firn.store.url = "s3://lake/firn"
            firn.s3 { endpoint = "http://127.0.0.1:9000", access-key = id, secret-key = hush }
            """;

    private static NodeConfig read(String text) {
        return NodeConfig.read(ConfigFactory.parseString(text));
    }

    @Test
    void nothingMeansEmbedded() {
        assertThat(read("firn.server.port = 1")).isEqualTo(NodeConfig.EMBEDDED);
    }

    @Test
    void aProductionNodeGetsItsAddressAndTheResolverAndShowsNoSecret() {
        NodeConfig config = read(PRODUCTION + S3 + "firn.cluster { bind-host = \"0.0.0.0\", failure-timeout = 30s }");
        Config akka = config.cluster().akka().getConfig("akka");

        assertThat(config.cluster().name()).isEqualTo("10.0.0.5-25520");
        assertThat(akka.getString("remote.artery.canonical.hostname")).isEqualTo("10.0.0.5");
        assertThat(akka.getString("remote.artery.bind.hostname")).isEqualTo("0.0.0.0");
        assertThat(akka.getString("cluster.split-brain-resolver.active-strategy"))
                .isEqualTo("lease-majority");
        assertThat(akka.getDuration("cluster.split-brain-resolver.stable-after"))
                .hasSeconds(15);
        assertThat(config.toString()).doesNotContain("hush");
    }

    @Test
    void theDeploymentFilesAreValid() {
        Config environment = ConfigFactory.parseString("""
        HOSTNAME = firn-0, POD_IP = "10.0.0.5", TLS_PASSWORD = a, JOURNAL_PASSWORD = b, S3_ACCESS_KEY = c, S3_SECRET_KEY = d
        firn.cluster.tls = off""");
        for (String kind : List.of("compose", "kubernetes")) {
            Config file =
                    ConfigFactory.parseFile(Path.of("deploy", kind, "firn.conf").toFile());

            assertThat(NodeConfig.read(environment.withFallback(file).resolve())
                            .cluster()
                            .name())
                    .isEqualTo("firn-0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            firn.cluster.seed = x                          | 5: firn.cluster.seed is not a setting
            firn.cluster.port = 70000                      | 5: firn.cluster.port must be a number from 1 to 65535
            firn.cluster.port = many                       | firn.cluster.port must be a number
            firn.cluster.seeds = [a]                       | Write each as "host:port"
            firn.cluster.name = "../up"                    | firn.cluster.name must be
            firn.cluster.tls = null                        | firn.cluster.tls is missing
            firn.cluster.tls = on                          | firn.cluster.tls must be a block
            firn.cluster.tls {key-store=a, trust-store=b, password=c} | key-store cannot be read
            firn.cluster.profile = local                   | firn.cluster.host needs firn.cluster.profile = production
            firn.cluster.failure-timeout = 10              | must be at least 2s
            firn.cluster.discovery.method = magic          | must be dns or kubernetes
            firn.cluster {seeds=["a:1"], discovery.nodes=1} | cannot be combined
            firn.journal = null                            | firn.journal.url is missing
            firn.journal.url = "postgres://db"             | jdbc:postgresql://
            firn.s3 = null                                 | firn.s3.endpoint is missing
            firn.s3.stages = ["s3://lake"]                 | overlaps firn.store.url
            firn.s3.stages = ["s3://lake/firn/tables"]     | overlaps firn.store.url
            """)
    void aMistakeIsNamedWithItsLine(String line, String message) {
        assertThatThrownBy(() -> read(PRODUCTION + S3 + line))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }
}
