package dev.firn.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterNodeTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Test
    void aNodeStandsAloneOnLoopbackUntilAnotherJoinsAndLeaves() {
        try (ClusterNode first =
                ClusterNode.join(ConfigFactory.empty(), ClusterSettings.embedded("a", List.of()), null)) {
            assertThat(first.address().host()).isEqualTo("127.0.0.1");
            assertThat(first.leads()).isTrue();
            assertThat(first.everShared()).isFalse();

            String name;
            try (ClusterNode second = ClusterNode.join(
                    ConfigFactory.empty(), ClusterSettings.embedded("b", List.of(first.address())), null)) {
                name = second.self();
                await().atMost(PATIENCE)
                        .until(() -> first.isMember(name) && first.everShared() && first.leads() != second.leads());
                assertThat(second.isMember(first.self())).isTrue();
            }

            await().atMost(PATIENCE).until(() -> !first.isMember(name) && first.leads());
        }
    }
}
