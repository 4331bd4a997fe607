package dev.firn.runtime.frontend.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.protocol.Message;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.LocalCluster;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.embedded.Instance;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LongConditionTest {
    private static String condition(int below) {
        return "n < " + below + " AND label <> '" + "x".repeat(2 * Message.MAX_BYTES) + "'";
    }

    @Test
    void aFrozenWhereMayBeLongerThanAMessage(@TempDir Path data) {
        try (Firn firn = LocalCluster.open(data);
                Firn peer =
                        Firn.wrap(() -> Instance.start(TestAccess.instance(firn).engine()::startPeer));
                Connection sql = firn.connect();
                Connection other = peer.connect()) {
            sql.execute("CREATE TABLE t AS SELECT * FROM VALUES (1, 'old'), (5, 'old') AS v (n, label)");
            sql.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM FROZEN WHERE (" + condition(3)
                    + ") AS SELECT n, label FROM t");
            sql.executeScript("""
                    UPDATE t SET label = 'new'; ALTER DYNAMIC TABLE d REFRESH; UPDATE d SET label = 'o' WHERE n = 1;
                    INSERT INTO t VALUES (6, 'new'); ALTER DYNAMIC TABLE d REFRESH""");
            // One of the two changes goes to another node.
            other.execute("UPDATE d SET label = label || '!' WHERE n = 1");
        }
        try (Firn firn = Firn.open(data);
                Connection sql = firn.connect()) {
            // The region grows, which keeps its rows only if the earlier condition is still known.
            sql.execute("ALTER DYNAMIC TABLE d SET FROZEN WHERE (" + condition(4) + ")");
            sql.execute("ALTER DYNAMIC TABLE d REFRESH");
            assertThat(sql.execute("SELECT label FROM d ORDER BY n").text())
                    .containsExactly(List.of("o!"), List.of("new"), List.of("new"));
        }
    }
}
