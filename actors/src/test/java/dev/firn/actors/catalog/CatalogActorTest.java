package dev.firn.actors.catalog;

import static dev.firn.actors.node.Rig.assertRefused;
import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.actors.catalog.replica.CatalogChange;
import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.CatalogMessage;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CatalogActorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static CatalogObject named(CatalogObject object, String parent, String name) {
        return new CatalogObject(object.id(), parent, name, 0, "ADMIN", null, object.definition());
    }

    @Test
    void aFailedPreconditionChangesNothing() {
        long before = rig.catalogs().current().version();

        assertRefused(
                ErrorCode.ALREADY_EXISTS,
                () -> rig.catalogs().update(catalog -> {
                    throw new SqlException(ErrorCode.ALREADY_EXISTS, "It exists.");
                }));
        rig.catalogs().update(catalog -> catalog);

        assertThat(rig.catalogs().current().version()).isEqualTo(before);
    }

    @Test
    void aChangeRunsAgainIfAnotherNodesCameFirst() {
        CatalogReplica other = new CatalogReplica(
                rig.messenger(),
                rig.journal(),
                new Attachments(new FolderStore(), rig.folder().resolve("catalog")));
        List<Integer> seen = new ArrayList<>();

        Catalog after = rig.catalogs().update(catalog -> {
            if (seen.isEmpty()) {
                other.change(state -> CatalogChange.between(catalog, catalog.with(FakeQueries.table("FIRST"))));
            }
            seen.add(catalog.objects().size());
            return catalog.with(FakeQueries.table("SECOND"));
        });

        assertThat(seen).containsExactly(1, 2);
        assertThat(after.objects()).extracting(CatalogObject::name).containsOnly("WH", "FIRST", "SECOND");
    }

    @Test
    void anUnchangedCatalogIsReadWithoutItsActorAndAChangedOneIsNotMissed() {
        CatalogReplica other = new CatalogReplica(
                rig.messenger(),
                rig.journal(),
                new Attachments(new FolderStore(), rig.folder().resolve("catalog")));
        long revision = other.current().revision();
        AtomicInteger fetches = new AtomicInteger();
        rig.network = (to, message) -> {
            fetches.addAndGet(message instanceof CatalogMessage.Fetch ? 1 : 0);
            return 1;
        };

        assertThat(other.current().revision()).isEqualTo(revision);
        assertThat(fetches).hasValue(0);
        rig.table("ORDERS");
        assertThat(other.current().catalog().objects())
                .extracting(CatalogObject::name)
                .contains("ORDERS");
    }

    @Test
    void aResentChangeAppliesOnce() {
        rig.network = (to, message) -> 2;
        long before = rig.catalogs().current().version();

        rig.table("ORDERS");

        assertThat(rig.catalogs().current().version()).isEqualTo(before + 1);
    }

    @Test
    void largeDefinitionsAndLongLogsSurviveARestartInBoundedSpace() throws IOException {
        CatalogObject huge = FakeQueries.object(
                "HUGE", new Definition.Database(StoredOptions.NONE.with(OptionKey.CONFIG, "x".repeat(300_000))));
        rig.add(huge);
        for (int i = 0; i < 320; i++) {
            rig.add(FakeQueries.object(
                    "D" + i, new Definition.Database(StoredOptions.NONE.with(OptionKey.CONFIG, "y".repeat(1000)))));
        }
        Catalog before = rig.catalogs().current();

        rig.restart();

        assertThat(rig.catalogs().current().objects()).containsExactlyInAnyOrderElementsOf(before.objects());
        assertThat(rig.catalogs().current().version()).isEqualTo(before.version());
        assertThat(rig.journal().eventsBefore(Address.CATALOG.toString(), Long.MAX_VALUE, 1000))
                .hasSizeLessThan(210)
                .allMatch(event -> event.payload().length <= Message.MAX_BYTES);
        try (Stream<Path> files = Files.list(rig.folder().resolve("catalog"))) {
            assertThat(files).hasSize(1);
        }
    }

    @Test
    void aSwapDropsNeitherTable() {
        CatalogObject left = FakeQueries.table("LEFT");
        CatalogObject right = FakeQueries.table("RIGHT");
        rig.insert(rig.add(left));
        rig.add(right);

        Catalog after = rig.catalogs()
                .update(catalog -> catalog.with(named(left, Catalog.ACCOUNT, "RIGHT"))
                        .with(named(right, Catalog.ACCOUNT, "LEFT")));

        assertThat(after.byId(left.id()).orElseThrow().name()).isEqualTo("RIGHT");
        assertThat(after.byId(right.id()).orElseThrow().name()).isEqualTo("LEFT");
        assertThat(rig.version(left.id()).rows()).isEqualTo(1);
    }

    @Test
    void droppingAParentErasesItsTablesOnceNobodyReadsThem() {
        String schema = rig.add(FakeQueries.object("S", new Definition.Schema(StoredOptions.NONE)));
        String table = rig.add(named(FakeQueries.table("T"), schema, "T"));
        rig.insert(table);

        try (Snapshot reading = rig.read(table)) {
            rig.drop(schema);
            eventually()
                    .until(() -> rig.sent(Address.table(table), Lifecycle.Retire.class)
                                    .size()
                            > 1);
            assertRefused(ErrorCode.NOT_FOUND, () -> rig.insert(table));
            assertThat(rig.storage.dropped).isEmpty();
        }

        eventually().until(() -> rig.storage.dropped.contains(table) && rig.events(Address.table(table)) == 0);
    }

    @Test
    void aDropIsFinishedAfterACrashAndNoLateMessageRevivesTheTable() {
        String table = rig.table("T");
        rig.insert(table);
        rig.network = (to, message) -> message instanceof Lifecycle.Retire ? 0 : 1;
        rig.drop(table);

        rig.restart();
        rig.network = (to, message) -> 1;

        eventually().until(() -> rig.storage.dropped.contains(table) && rig.events(Address.table(table)) == 0);
        assertRefused(ErrorCode.NOT_FOUND, () -> rig.insert(table));
        assertThat(rig.events(Address.table(table))).isZero();
    }

    @Test
    void aDraftIsUnseenUntilItIsPublished() {
        CatalogObject table = FakeQueries.table("T");
        long version = rig.catalogs().current().version();
        try (Catalogs.Draft draft = rig.catalogs().draft(table)) {
            rig.insert(table.id());
            assertThat(rig.catalogs().current().byId(table.id())).isEmpty();
            assertThat(rig.catalogs().current().version()).isEqualTo(version);
            rig.add(table);
        }

        assertThat(rig.version(table.id()).rows()).isEqualTo(1);
    }

    @Test
    void draftsThatAreClosedOrWhoseNodeDiedAreErased() {
        CatalogObject closed = FakeQueries.table("CLOSED");
        CatalogObject orphan = FakeQueries.table("ORPHAN");
        try (Catalogs.Draft draft = rig.catalogs().draft(closed)) {
            rig.insert(closed.id());
        }
        rig.catalogs().draft(orphan);
        rig.insert(orphan.id());

        rig.restart();

        eventually().untilAsserted(() -> assertThat(rig.storage.dropped).contains(closed.id(), orphan.id()));
        eventually().until(() -> rig.events(Address.table(orphan.id())) == 0);
    }

    @Test
    void cyclesAreRefusedByName() {
        rig.table("BASE");
        String first = rig.dynamicTable("FIRST", null, "BASE");
        rig.dynamicTable("SECOND", null, "FIRST");

        assertThatThrownBy(() -> rig.dynamicTable("FIRST", null, "SECOND"))
                .hasMessageContaining("FIRST reads SECOND reads FIRST");
        assertRefused(ErrorCode.CYCLE, () -> rig.redefine(first, FakeQueries.definition(null, "FIRST")));
        assertRefused(
                ErrorCode.CYCLE,
                () -> rig.catalogs()
                        .update(catalog ->
                                catalog.with(named(catalog.byId(first).orElseThrow(), Catalog.ACCOUNT, "BASE"))));
    }
}
