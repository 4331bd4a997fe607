package dev.firn.runtime.frontend.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.LocalCluster;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.embedded.Instance;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One pipeline on two nodes, so that nothing assumes that an actor, a cache or an inbox is close by. */
class TwoNodesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final List<String> PIPELINE = List.of("wet", "by_station", "by_region", "wettest");

    @TempDir
    Path folder;

    private static List<String> rows(Connection connection, String sql) {
        return Lists.map(connection.execute(sql).rows(), row -> String.join("|", row.text()));
    }

    private static void awaitRows(Connection connection, String sql, String... expected) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(rows(connection, sql)).containsExactlyInAnyOrder(expected));
    }

    @Test
    void aPipelineSpansTwoNodesAndOutlivesOne() {
        try (Firn first = LocalCluster.open(folder);
                Connection here = first.connect()) {
            try (Firn second = Firn.wrap(
                            () -> Instance.start(TestAccess.instance(first).engine()::startPeer));
                    Connection there = second.connect()) {
                define(here, there);

                there.execute("INSERT INTO readings VALUES (1, 4.5), (2, 1.0), (3, 0), (3, 2.5)");
                here.execute("ALTER DYNAMIC TABLE wettest REFRESH");
                assertThat(rows(there, "SELECT * FROM wettest")).containsExactly("coast|5.5");

                assertThat(here.execute("SHOW NODES").rows())
                        .extracting(row -> row.text("name") + " " + row.text("status") + " " + row.text("is_current"))
                        .containsExactly("node UP true", "peer-1 UP false");
                await().atMost(PATIENCE)
                        .untilAsserted(() -> assertThat(there.execute("SHOW NODES").rows().stream()
                                        // A node that is slow to answer shows no counts.
                                        .flatMap(row -> Stream.ofNullable(row.text("dynamic_tables")))
                                        .mapToInt(Integer::parseInt)
                                        .sum())
                                .isEqualTo(PIPELINE.size()));

                here.executeScript("""
                        BEGIN;
                        INSERT INTO stations VALUES (4, 'hills');
                        INSERT INTO readings VALUES (4, 6.0);
                        COMMIT""");
                there.execute("DELETE FROM readings WHERE station = 2");
                awaitRows(here, "SELECT * FROM by_region", "coast|4.5", "hills|8.5");

                there.execute("ALTER DYNAMIC TABLE by_station SUSPEND");
                assertThat(here.execute("SHOW DYNAMIC TABLES LIKE 'wettest'").rows())
                        .extracting(row -> row.text("scheduling_state"))
                        .containsExactly("SUSPENDED");
                here.execute("ALTER DYNAMIC TABLE by_station RESUME");

                String lastThere =
                        there.execute("SELECT COUNT(*) FROM readings").queryId();
                awaitRows(
                        here,
                        "SELECT rows_produced FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY WHERE query_id = '" + lastThere
                                + "'",
                        "1");
            }

            here.execute("UPDATE readings SET millimetres = 20 WHERE station = 1");
            awaitRows(here, "SELECT * FROM wettest", "coast|20.0");
            for (String table : PIPELINE) {
                assertThat(rows(here, "ALTER DYNAMIC TABLE " + table + " VERIFY"))
                        .singleElement()
                        .asString()
                        .startsWith("0|0|");
            }
            assertThat(rows(here, """
                    SELECT DISTINCT refresh_action
                    FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000))
                    WHERE refresh_trigger <> 'CREATION' AND state = 'SUCCEEDED' AND refresh_action <> 'NO_DATA'""")).containsExactly("INCREMENTAL");
        }
    }

    /** Each statement builds on one that the other node has just acknowledged. */
    private static void define(Connection here, Connection there) {
        here.execute("CREATE TABLE stations (station INT, region VARCHAR)");
        there.execute("INSERT INTO stations VALUES (1, 'coast'), (2, 'coast'), (3, 'hills')");
        there.execute("CREATE TABLE readings (station INT, millimetres NUMBER(6,1))");
        String create = "CREATE DYNAMIC TABLE %s TARGET_LAG = %s REFRESH_MODE = INCREMENTAL AS %s";
        here.execute(create.formatted("wet", "DOWNSTREAM", "SELECT * FROM readings WHERE millimetres > 0"));
        there.execute(create.formatted(
                "by_station", "DOWNSTREAM", "SELECT station, SUM(millimetres) AS rain FROM wet GROUP BY station"));
        here.execute(create.formatted(
                "by_region",
                "'1 second'",
                "SELECT region, SUM(rain) AS rain FROM by_station JOIN stations USING (station) GROUP BY region"));
        there.execute(create.formatted("wettest", "'2 seconds'", "SELECT * FROM by_region ORDER BY rain DESC LIMIT 1"));
    }
}
