package dev.firn.loadtests.exact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.index.IndexSettings;
import dev.firn.persistence.refresh.Verifier;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.version.RefreshOutcome;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A change to a hierarchy reads the rows that descend from it, though no order of the files serves its keys. */
class RecursionCostTest {
    /** Node 1 is the root, and the children of node n are 4n - 2 to 4n + 1. */
    private static final int NODES = 20_000;

    private static final String WALK = """
            WITH RECURSIVE w (id, name, depth, path) AS (
              SELECT id, name, 0, 'top' FROM nodes WHERE parent IS NULL
              UNION ALL SELECT n.id, n.name, depth + 1, path || '/' || n.id FROM w JOIN nodes n ON n.parent = w.id %s)
            SELECT * FROM w""";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "LEFT JOIN nodes twin ON twin.id = -n.id WHERE twin.id IS NULL",
                "WHERE NOT EXISTS (SELECT 1 FROM nodes twin WHERE twin.id = -w.id)"
            })
    void aChangeCostsItsDescendants(String more, @TempDir Path folder) {
        Path store = folder.resolve("store");
        try (Executor executor = new Executor(ExecutorSettings.defaults(store, folder.resolve("scratch")))) {
            Workbench bench = new Workbench(
                    executor,
                    store,
                    new Tuning(122_880, 8, 1000, Width.NARROW, 8192, 1024),
                    Instant.EPOCH,
                    IndexSettings.EAGER);
            String nodes =
                    "SELECT (n + 1)::INT AS id, NULLIF(FLOOR((n + 3) / 4), 0)::INT AS parent, 'a'::VARCHAR AS name"
                            + " FROM (SELECT SEQ4() * 7919 % " + NODES + " AS n FROM TABLE(GENERATOR(ROWCOUNT => "
                            + NODES + ")))";
            bench.createTable("nodes", nodes);
            bench.write("INSERT INTO nodes " + nodes);
            bench.createDynamicTable("d", WALK.formatted(more), RefreshMode.INCREMENTAL);

            for (int pass = 0; pass < 3; pass++) {
                long leaf =
                        read(bench, "INSERT INTO nodes VALUES (" + (900_000 + pass) + ", " + (7000 + pass) + ", 'b')");
                // Every node descends from the root, but none takes its name.
                long root = read(bench, "UPDATE nodes SET name = name || 'c' WHERE id = 1");
                long subtree = read(bench, "UPDATE nodes SET parent = 9 WHERE id = " + (200 + pass));
                // By now the indexes are built. They may lack the newest rows, which are read too.
                if (pass == 2) {
                    assertThat(leaf).isLessThan(200);
                    assertThat(root).isLessThan(50);
                    assertThat(subtree).as("for 85 nodes").isLessThan(85 * 6);
                }
            }
            assertThat(bench.verify("d")).isEqualTo(new Verifier.Verdict(0, 0, List.of()));
            bench.close();
        }
    }

    private static long read(Workbench bench, String change) {
        bench.write(change);
        RefreshOutcome outcome = bench.refresh("d").orElseThrow();
        assertThat(outcome.action()).isEqualTo(RefreshOutcome.Action.INCREMENTAL);
        bench.tendIndexes();
        return outcome.statistics().rowsRead();
    }
}
