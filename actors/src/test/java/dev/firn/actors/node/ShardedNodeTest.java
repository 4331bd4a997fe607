package dev.firn.actors.node;

import static dev.firn.actors.node.FakeQueries.dynamicTable;
import static dev.firn.actors.node.FakeQueries.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.protocol.TableChange;
import dev.firn.actors.protocol.Trigger;
import dev.firn.cluster.ClusterSettings;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real nodes, with sharding, the network and the machine's clock. */
class ShardedNodeTest {
    private final FakeStorage storage = new FakeStorage();
    private final FakeQueries queries = new FakeQueries(() -> System.currentTimeMillis() * 1000, storage);

    @TempDir
    Path folder;

    private Node start(String name, ClusterSettings.Endpoint... seeds) {
        return Node.start(NodeSettings.inFolder(folder, folder.resolve(name), List.of(seeds)), queries, storage);
    }

    @Test
    void scheduledTablesWakeUnaskedAfterARestart() {
        CatalogObject orders = table("ORDERS");
        CatalogObject totals = dynamicTable("TOTALS", 1L, "ORDERS");
        try (Node node = start("a")) {
            node.catalogs()
                    .update(catalog -> catalog.with(orders)
                            .with(totals)
                            .with(FakeQueries.object("WH", new Definition.Warehouse(0, Map.of()))));
            node.dynamicTables().refresh(List.of(totals.id()), Trigger.CREATION, new CompletableFuture<>());
        }
        try (Node node = start("a")) {
            node.tables().commit(Map.of(orders.id(), TableChange.of(FakeQueries.row(node.now()))));

            Rig.eventually().until(() -> queries.last(totals.id()).reflects().equals(Map.of(orders.id(), Set.of(2L))));
            assertThat(queries.last(totals.id())
                            .task()
                            .inputs()
                            .get(orders.id())
                            .consumed())
                    .isEqualTo(1);
        }
    }
}
