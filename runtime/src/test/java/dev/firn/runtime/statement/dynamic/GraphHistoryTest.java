package dev.firn.runtime.statement.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.testkit.FirnTestKit;
import java.util.List;
import org.junit.jupiter.api.Test;

class GraphHistoryTest {
    @Test
    void versionsKeepTheirOrderWhileStampsAreAheadOfTheClock() {
        try (FirnTestKit kit = FirnTestKit.start()) {
            kit.run("CREATE TABLE pots (grams INT); INSERT INTO pots VALUES (1)");
            // A table that has restarted stamps above its seal, which runs a second ahead.
            kit.restart();
            kit.run("""
                    INSERT INTO pots VALUES (2);
                    CREATE DYNAMIC TABLE weights TARGET_LAG = '1 day' AS SELECT grams FROM pots;
                    ALTER DYNAMIC TABLE weights SET TARGET_LAG = '2 days';
                    ALTER DYNAMIC TABLE weights SUSPEND;
                    ALTER DYNAMIC TABLE weights SET TARGET_LAG = '3 days'""");

            assertThat(kit.query("""
                            SELECT alter_trigger[0]::TEXT || ' ' || scheduling_state:state::TEXT
                            FROM INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY(HISTORY_START => DATEADD(hour, -1, CURRENT_TIMESTAMP))
                            ORDER BY valid_from"""))
                    .containsExactly(
                            List.of("CREATE_DYNAMIC_TABLE ACTIVE"),
                            List.of("ALTER_TARGET_LAG ACTIVE"),
                            List.of("SUSPEND SUSPENDED"),
                            List.of("ALTER_TARGET_LAG SUSPENDED"));
        }
    }
}
