package dev.firn.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.Undropping;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
        String table = rig.add(FakeQueries.object(
                "T", new Definition.Table(List.of(), 0, List.of(), Retention.DEFAULT, StoredOptions.NONE)));
        rig.insert(table);

        drop(table);
        Rig.assertRefused(ErrorCode.NOT_FOUND, () -> rig.insert(table));

        rig.catalogs().update(catalog -> Undropping.restore(catalog, table));

        assertThat(rig.version(table).rows()).isEqualTo(1);
        drop(table);
        assertThat(rig.storage.dropped).isEmpty();
        rig.clock.advanceSeconds(86_400);
        Rig.eventually().until(() -> rig.storage.dropped.contains(table));
        assertThat(rig.catalogs().current().dropped()).isEmpty();
    }

    @Test
    void aCopyOfARefusedWriteDoesNotApplyAfterUndrop() {
        String table = rig.add(FakeQueries.object(
                "T", new Definition.Table(List.of(), 0, List.of(), Retention.DEFAULT, StoredOptions.NONE)));
        Address<TableMessage> actor = Address.table(table);
        drop(table);
        Rig.assertRefused(ErrorCode.NOT_FOUND, () -> rig.insert(table));
        TableMessage.Write refused = rig.sent(actor, TableMessage.Write.class).get(0);
        rig.catalogs().update(catalog -> Undropping.restore(catalog, table));

        Rig.assertRefused(
                ErrorCode.CONFLICT,
                () -> rig.messenger()
                        .<TableMessage, LongReply>call(
                                actor,
                                replyTo -> new TableMessage.Write(
                                        refused.id(), refused.change(), 0, refused.catalog(), replyTo)));

        assertThat(rig.version(table).rows()).isZero();
        rig.insert(table);
        assertThat(rig.version(table).rows()).isEqualTo(1);
    }

    @Test
    void everyReplacedTableIsKeptForItsWholeRetention() {
        for (int i = 0; i < 12; i++) {
            drop(rig.add(FakeQueries.object(
                    "T", new Definition.Table(List.of(), 0, List.of(), Retention.DEFAULT, StoredOptions.NONE))));
        }

        assertThat(rig.catalogs().current().dropped())
                .hasSize(12)
                .allMatch(dropped -> dropped.until() - dropped.at() == 86_400 * Ticks.SECOND);
    }

    @Test
    void aWriteThatWasResentAcrossADropSaysThatItMayBeThere() {
        String table = rig.add(FakeQueries.object(
                "T", new Definition.Table(List.of(), 0, List.of(), Retention.DEFAULT, StoredOptions.NONE)));
        rig.network = (to, message) -> message instanceof TableMessage.Write ? 0 : 1;
        CompletableFuture<Long> write = rig.async(() -> rig.insert(table));
        Rig.eventually()
                .until(() ->
                        rig.sent(Address.table(table), TableMessage.Write.class).size() > 1);
        drop(table);
        rig.network = (to, message) -> 1;

        assertThatThrownBy(write::join).hasMessageContaining("look whether the write is there");
    }

    @Test
    void aWriteThatWaitedAcrossAnUndropDoesNotApplyOnceRefused() {
        String table = rig.add(FakeQueries.object(
                "T", new Definition.Table(List.of(), 0, List.of(), Retention.DEFAULT, StoredOptions.NONE)));
        String other = rig.table("OTHER");
        Address<TableMessage> actor = Address.table(table);
        // The write waits behind an undecided transaction, and the actor hears of the drop too late to stop.
        rig.network = (to, message) ->
                message instanceof CoordinatorMessage.Decide || message instanceof Lifecycle.StopIfDropped ? 0 : 1;
        CompletableFuture<Long> transaction =
                rig.async(() -> rig.tables().commit(Map.of(table, rig.row(), other, rig.row())));
        Rig.eventually()
                .until(() -> List.copyOf(rig.sent).stream()
                        .anyMatch(one -> one.message() instanceof CoordinatorMessage.Decide));
        CompletableFuture<Long> write = rig.async(() -> rig.insert(table));
        Rig.eventually().until(() -> !rig.sent(actor, TableMessage.Write.class).isEmpty());
        rig.awaitIdle(actor);
        drop(table);
        rig.catalogs().update(catalog -> Undropping.restore(catalog, table));
        int copies = rig.sent(actor, TableMessage.Write.class).size();
        Rig.eventually().until(() -> rig.sent(actor, TableMessage.Write.class).size() > copies);

        rig.network = (to, message) -> 1;
        transaction.join();

        assertThatThrownBy(write::join).hasMessageContaining("nothing was written");
        rig.insert(table);
        assertThat(rig.version(table).rows()).isEqualTo(2);
    }
}
