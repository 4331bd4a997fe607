package dev.firn.actors.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.planner.catalog.PlanStamp;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RedefinitionRefreshesTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private String table;

    @BeforeEach
    void createTable() {
        rig.table("ORDERS");
        rig.table("PARTS");
        table = rig.dynamicTable("COPY", null, "ORDERS");
    }

    private void redefine(String inputs) {
        rig.redefine(table, new PlanStamp(rig.clock.advance(1), inputs).applyTo(FakeQueries.definition(null, inputs)));
    }

    private boolean isOutdated() {
        try (Snapshot read = rig.read(table)) {
            return read.predates(rig.catalogs().current().byId(table).orElseThrow());
        }
    }

    @Test
    void aReaderLearnsOfTheOldRowsUntilTheLastDefinitionHasBeenRefreshed() {
        CompletableFuture<Void> first = rig.queries.block(table);
        redefine("PARTS");
        Rig.eventually().until(() -> rig.queries.of(table).size() == 2);
        assertThat(isOutdated()).isTrue();

        CompletableFuture<Void> second = rig.queries.block(table);
        redefine("PARTS ORDERS");
        first.complete(null);
        Rig.eventually().until(() -> rig.queries.of(table).size() == 3);
        assertThat(isOutdated()).isTrue();

        second.complete(null);
        rig.awaitIdle(Address.dynamicTable(table));
        assertThat(isOutdated()).isFalse();
    }

    @Test
    void aCrashBeforeTheTableHearsOfItsDefinitionLosesNoRefresh() {
        rig.network = (to, message) -> to.equals(Address.dynamicTable(table)) ? 0 : 1;
        redefine("PARTS");
        rig.restart();
        assertThat(rig.queries.of(table)).hasSize(1);
        rig.network = (to, message) -> 1;
        Rig.eventually().until(() -> rig.queries.of(table).size() == 2);
    }
}
