package dev.firn.actors.dynamic;

import static dev.firn.actors.node.Rig.NEVER;
import static dev.firn.actors.node.Rig.assertRefused;
import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.Action;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.actors.protocol.Trigger;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ManualRefreshTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private String orders;
    private String staged;
    private String totals;

    @BeforeEach
    void createPipeline() {
        orders = rig.table("ORDERS");
        staged = rig.dynamicTable("STAGED", null, "ORDERS");
        totals = rig.dynamicTable("TOTALS", null, "STAGED");
    }

    @Test
    void seesAWriteWhoseStampIsAheadOfTheClock() {
        rig.restart();
        rig.insert(orders);
        rig.restart();

        RefreshRecord refresh = rig.refresh(totals);

        assertThat(refresh.dataTimestamp()).isGreaterThan(rig.clock.now() + Ticks.SECOND);
        assertThat(rig.queries.last(totals).reflects()).isEqualTo(Map.of(orders, Set.of(2L)));
        assertThat(rig.history(totals)).last().isEqualTo(refresh);
        assertThat(rig.refresh(totals).action()).isEqualTo(Action.NO_DATA);
    }

    @Test
    void aRestartedTableAnswersAWatchForATimestampThatItHasReached() {
        long reached = rig.refresh(totals).dataTimestamp();
        rig.restart();

        CatalogObject table = rig.catalogs().current().byId(totals).orElseThrow();
        CompletableFuture<?> watch = rig.tables().watch(table, Long.MAX_VALUE, reached);

        Rig.eventually().until(watch::isDone);
        assertThat(watch).isCompleted();
    }

    @Test
    void costsOneEventForEachTableThatWorksAndNoneElsewhere() {
        rig.insert(orders);
        rig.refresh(totals);
        rig.insert(orders);
        List<Address<?>> actors = List.of(
                Address.CATALOG,
                Address.warehouse(rig.warehouse()),
                Address.table(orders),
                Address.dynamicTable(staged),
                Address.dynamicTable(totals));
        List<Long> before = Lists.map(actors, rig::events);

        rig.refresh(totals);

        assertThat(Lists.zip(actors, before, (actor, events) -> rig.events(actor) - events))
                .containsExactly(0L, 0L, 0L, 1L, 1L);
    }

    @Test
    void severalTablesShareOneTimestampAndRefreshASharedInputOnce() {
        String counts = rig.dynamicTable("COUNTS", null, "STAGED ORDERS");
        rig.insert(orders);

        List<RefreshRecord> refreshes = rig.dynamicTables().refresh(List.of(totals, counts), Trigger.MANUAL, NEVER);

        assertThat(refreshes.get(0).dataTimestamp()).isEqualTo(refreshes.get(1).dataTimestamp());
        assertThat(rig.queries.of(staged)).hasSize(2);
        assertThat(rig.queries.last(counts).reflects()).isEqualTo(Map.of(orders, Set.of(2L)));
    }

    @Test
    void thoseThatArriveDuringOneShareTheNext() {
        CompletableFuture<Void> gate = rig.queries.block(totals);
        rig.insert(orders);
        CompletableFuture<RefreshRecord> first = rig.async(() -> rig.refresh(totals));
        eventually().until(() -> rig.queries.of(totals).size() == 2);
        rig.insert(orders);
        List<CompletableFuture<RefreshRecord>> later =
                List.of(rig.async(() -> rig.refresh(totals)), rig.async(() -> rig.refresh(totals)));
        eventually()
                .until(() -> rig.sent(Address.dynamicTable(totals), DynamicTableMessage.Refresh.class).stream()
                                .map(DynamicTableMessage.Refresh::id)
                                .distinct()
                                .count()
                        == 4);
        rig.status(totals);

        gate.complete(null);

        assertThat(later.get(0).join()).isEqualTo(later.get(1).join()).isNotEqualTo(first.join());
        assertThat(rig.queries.last(totals).reflects()).isEqualTo(Map.of(orders, Set.of(3L)));
    }

    @Test
    void batchesWaitInTheInboxAndALostOneIsOnlyMissing() {
        rig.insert(orders);
        rig.network = (to, message) -> message instanceof DynamicTableMessage.Pushed ? 0 : 1;
        rig.insert(orders);
        rig.tables().status(orders);
        rig.network = (to, message) -> 2;
        rig.insert(orders);

        rig.refresh(staged);

        assertThat(rig.queries.last(staged).batches())
                .extracting(ChangeBatch::version)
                .containsExactly(2L, 4L);
        assertThat(rig.queries.last(staged).task().inputs().get(orders).target().number())
                .isEqualTo(4);
    }

    @Test
    void cancellingStopsTheWorkUpstreamAndLeavesNothingStalled() {
        CompletableFuture<Void> gate = rig.queries.block(staged);
        rig.insert(orders);
        CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
        CompletableFuture<?> refresh =
                rig.async(() -> rig.dynamicTables().refresh(List.of(totals), Trigger.MANUAL, cancelled));
        eventually().until(() -> rig.queries.of(staged).size() == 2);

        // A question that is resent just then could overtake its withdrawal.
        rig.network = (to, message) -> message instanceof ReadMessage.ReadAt ? 0 : 1;
        cancelled.complete(true);

        assertRefused(ErrorCode.CANCELLED, () -> Await.answer(refresh));
        eventually().until(() -> rig.status(staged).last().state() == State.CANCELLED);
        assertThat(rig.status(totals).last().state()).isEqualTo(State.CANCELLED);
        assertThat(rig.warehouseStatus().running()).isZero();
        rig.network = (to, message) -> 1;
        gate.complete(null);
        assertThat(rig.refresh(totals).action()).isEqualTo(Action.INCREMENTAL);
    }

    @Test
    void aRefreshOutlivesTheCrashOfAnyActorOnItsWay() {
        for (Address<?> victim : List.of(
                Address.dynamicTable(staged), Address.dynamicTable(totals), Address.warehouse(rig.warehouse()))) {
            CompletableFuture<Void> gate = rig.queries.block(staged);
            int runs = rig.queries.of(staged).size();
            rig.insert(orders);
            CompletableFuture<RefreshRecord> refresh = rig.async(() -> rig.refresh(totals));
            eventually().until(() -> rig.queries.of(staged).size() > runs);

            rig.crash(victim);
            gate.complete(null);

            assertThat(refresh.join().state()).isEqualTo(State.SUCCEEDED);
            assertThat(rig.queries.last(totals).reflects())
                    .isEqualTo(Map.of(orders, Set.of(rig.version(orders).number())));
        }
    }

    @Test
    void aReplacedInputOrAChangedQueryReinitializesThoughNoRowMoved() {
        String replacement = rig.table("ORDERS");
        assertThat(rig.refresh(staged).action()).isEqualTo(Action.REINITIALIZE);
        assertThat(rig.queries.last(staged).task().inputs()).containsOnlyKeys(replacement);

        rig.redefine(totals, FakeQueries.definition(null, "STAGED ORDERS"));
        assertThat(rig.refresh(totals).action()).isEqualTo(Action.REINITIALIZE);
    }

    @Test
    void aSelectNeverPullsAndVerifyGetsTheConsumedVersions() {
        rig.insert(orders);
        long timestamp = rig.refresh(staged).dataTimestamp();
        rig.insert(orders);

        assertThat(rig.version(staged).number()).isEqualTo(3);
        try (Snapshot snapshot = rig.dynamicTables().readWithInputs(staged)) {
            assertThat(snapshot.timestamp()).isEqualTo(timestamp);
            assertThat(snapshot.versions().get(orders).number()).isEqualTo(2);
        }
    }

    @Test
    void aTableThatWasNeverLoadedCannotBeRead() {
        String empty = rig.add(FakeQueries.dynamicTable("EMPTY", 60L, "ORDERS"));
        assertRefused(ErrorCode.NOT_INITIALIZED, () -> rig.version(empty));

        rig.ended(empty, rig.clock.advanceSeconds(48));

        assertThat(rig.version(empty).rows()).isEqualTo(1);
    }

    @Test
    void droppingATableEndsItsRefresh() {
        CompletableFuture<Void> gate = rig.queries.block(totals);
        rig.insert(orders);
        CompletableFuture<RefreshRecord> refresh = rig.async(() -> rig.refresh(totals));
        eventually().until(() -> rig.queries.of(totals).size() == 2);

        rig.drop(totals);

        assertRefused(ErrorCode.NOT_FOUND, () -> Await.answer(refresh));
        eventually().until(() -> rig.storage.dropped.contains(totals));
        assertThat(gate).isNotDone();
        assertThat(rig.warehouseStatus().running()).isZero();
    }
}
