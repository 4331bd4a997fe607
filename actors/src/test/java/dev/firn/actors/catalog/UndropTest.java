package dev.firn.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.Undropping;
import dev.firn.planner.error.ErrorCode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UndropTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private void drop(String table) {
        rig.catalogs().update(catalog -> Undropping.follow(catalog, catalog.without(table), rig.clock.now()));
    }

    @Test
    void aDroppedTableTakesNoWritesAndKeepsItsFilesForItsRetention() {
        String table = rig.add(
                FakeQueries.object("T", new Definition.Table(List.of(), 0, List.of(), Retention.DEFAULT, Map.of())));
        rig.insert(table);

        drop(table);
        Rig.assertRefused(ErrorCode.NOT_FOUND, () -> rig.insert(table));
        // This is refused behind any resent copy of the write, which the restored table would take.
        Rig.assertRefused(ErrorCode.NOT_FOUND, () -> rig.tables().status(table));
        rig.catalogs().update(catalog -> Undropping.restore(catalog, table));

        assertThat(rig.version(table).rows()).isEqualTo(1);
        drop(table);
        assertThat(rig.storage.dropped).isEmpty();
        rig.clock.advanceSeconds(86_400);
        Rig.eventually().until(() -> rig.storage.dropped.contains(table));
        assertThat(rig.catalogs().current().dropped()).isEmpty();
    }
}
