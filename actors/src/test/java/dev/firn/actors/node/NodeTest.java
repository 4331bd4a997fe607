package dev.firn.actors.node;

import static dev.firn.actors.node.FakeQueries.dynamicTable;
import static dev.firn.actors.node.FakeQueries.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.protocol.TableWrite;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.time.Clock;
import dev.firn.actors.time.SystemClock;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.time.Ticks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real nodes, with sharding, the network and the machine's clock. */
class NodeTest {
    private Journal commits;
    private final FakeStorage storage = new FakeStorage(() -> commits);
    private final FakeQueries queries = new FakeQueries(() -> System.currentTimeMillis() * 1000, storage);

    @TempDir
    Path folder;

    @BeforeEach
    void openJournal() {
        commits = Journal.open(folder.resolve("journal"));
    }

    @AfterEach
    void closeJournal() {
        commits.close();
    }

    private Node start(String name) {
        return Node.start(Rig.settings(folder, folder.resolve(name)), queries, storage, null);
    }

    @Test
    void timeGoesOnAfterARunUnderAClockThatWasFarAhead() {
        long future = SystemClock.machineTime() + Clock.micros(Duration.ofDays(365));
        try (Journal journal = Journal.open(folder.resolve("journal"))) {
            new Register(journal, "clock").update(value -> value.put("reached", future));
        }
        long last;
        try (Node node = start("a")) {
            Rig.eventually().until(() -> node.now() > future + Ticks.SECOND / 10);
            last = node.now();
        }
        try (Journal journal = Journal.open(folder.resolve("journal"))) {
            assertThat(new Register(journal, "clock").read().path("reached").asLong())
                    .isGreaterThanOrEqualTo(last);
        }
    }

    @Test
    void scheduledTablesWakeUnaskedAfterARestart() {
        CatalogObject orders = table("ORDERS");
        CatalogObject totals = dynamicTable("TOTALS", 1L, "ORDERS");
        try (Node node = start("a")) {
            node.catalogs()
                    .update(catalog -> catalog.with(orders)
                            .with(totals)
                            .with(FakeQueries.object("WH", new Definition.Warehouse(0, StoredOptions.NONE))));
            node.dynamicTables().refresh(List.of(totals.id()), Trigger.CREATION, new CompletableFuture<>());
        }
        try (Node node = start("a")) {
            node.tables().commit(Map.of(orders.id(), TableWrite.of(FakeQueries.row(node.now()))));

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
