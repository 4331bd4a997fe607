package dev.firn.actors.warehouse;

import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.TestProbe;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.Metering;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.WarehouseSettings;
import dev.firn.planner.error.ErrorCode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WarehouseActorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private TestProbe<Reply<WarehouseMessage.Granted>> acquire(String holder, long deadline, boolean lengthy) {
        TestProbe<Reply<WarehouseMessage.Granted>> probe = rig.probe();
        send(new WarehouseMessage.Acquire(
                holder, deadline, lengthy, holder.startsWith("table") ? holder : null, probe.ref()));
        return probe;
    }

    private void send(WarehouseMessage message) {
        rig.messenger().send(Address.warehouse(rig.warehouse()), message);
    }

    private void fill() {
        IntStream.range(0, 4).forEach(i -> acquire("busy" + i, 0, false).receiveMessage());
    }

    private List<Integer> runningAndQueued() {
        WarehouseStatus status = rig.warehouseStatus();
        return List.of(status.running(), status.queued());
    }

    @Test
    void theEarliestDeadlineGetsTheNextSlot() {
        fill();
        acquire("late", 300, false);
        TestProbe<Reply<WarehouseMessage.Granted>> early = acquire("early", 200, false);
        acquire("hurried", 400, false);
        TestProbe<Reply<WarehouseMessage.Granted>> hurried = acquire("hurried", 100, false);

        send(new WarehouseMessage.ReleaseSlot("busy0"));
        hurried.receiveMessage();
        send(new WarehouseMessage.ReleaseSlot("busy1"));
        early.receiveMessage();

        assertThat(runningAndQueued()).containsExactly(4, 1);
    }

    @Test
    void longWorkNeverHoldsEverySlot() {
        IntStream.range(0, 5).forEach(i -> acquire("long" + i, 0, true));
        assertThat(runningAndQueued()).containsExactly(3, 2);

        acquire("short", 999, false).receiveMessage();
    }

    @Test
    void leasesLapseUnlessRenewed() {
        fill();
        rig.clock.advanceSeconds(WarehouseMessage.LEASE_TIME.toSeconds() * 2 / 3);
        send(new WarehouseMessage.Renew("busy0", false, null));
        runningAndQueued();
        rig.clock.advanceSeconds(WarehouseMessage.LEASE_TIME.toSeconds() * 2 / 3);

        assertThat(runningAndQueued()).containsExactly(1, 0);
    }

    @Test
    void leasesAreNotJournaledAndComeBackByRenewal() {
        Address<WarehouseMessage> actor = Address.warehouse(rig.warehouse());
        fill();
        assertThat(rig.events(actor)).as("its start, and being switched on").isEqualTo(2);

        rig.crash(actor);
        send(new WarehouseMessage.Renew("busy0", false, null));

        assertThat(runningAndQueued()).containsExactly(1, 0);
    }

    @Test
    void aLateDuplicateTakesNoSlot() {
        acquire("once", 0, false).receiveMessage();
        send(new WarehouseMessage.ReleaseSlot("once"));
        acquire("once", 0, false);

        assertThat(runningAndQueued()).containsExactly(0, 0);
    }

    @Test
    void resizingServesThoseWhoWait() {
        fill();
        TestProbe<Reply<WarehouseMessage.Granted>> waiting = acquire("waiting", 0, false);

        rig.redefine(rig.warehouse(), new Definition.Warehouse(1, StoredOptions.NONE));

        waiting.receiveMessage();
        assertThat(rig.warehouseStatus().slots()).isEqualTo(8);
    }

    @Test
    void aCancelledQueryLeavesTheQueue() {
        fill();
        CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
        CompletableFuture<Warehouses.Slot> query =
                rig.async(() -> rig.warehouses().acquire(rig.warehouse(), cancelled));
        eventually().until(() -> runningAndQueued().equals(List.of(4, 1)));

        cancelled.complete(true);

        Rig.assertRefused(ErrorCode.CANCELLED, () -> Await.answer(query));
        assertThat(runningAndQueued()).containsExactly(4, 0);
    }

    private void configure(int size, StoredOptions stored) {
        rig.redefine(rig.warehouse(), new Definition.Warehouse(size, stored));
        rig.warehouseStatus();
    }

    /** In seconds of one X-Small cluster. */
    private long billed() {
        return Math.round(3600
                * rig.warehouses().metering(Metering.TOTALS, 0).stream()
                        .mapToDouble(Metering::credits)
                        .sum());
    }

    @Test
    void everyStartCostsAMinuteAndTheRestCountsByTheSecond() {
        configure(0, StoredOptions.NONE.with(OptionKey.AUTO_SUSPEND, 10L));
        rig.clock.advanceSeconds(3000);
        assertThat(rig.warehouseStatus().state()).isEqualTo(WarehouseStatus.State.SUSPENDED);
        assertThat(billed()).isEqualTo(60);

        configure(0, StoredOptions.NONE.with(OptionKey.AUTO_SUSPEND, 100L));
        acquire("query", 0, true).receiveMessage();
        rig.clock.advanceSeconds(7);
        send(new WarehouseMessage.ReleaseSlot("query"));
        assertThat(rig.warehouseStatus().state()).isEqualTo(WarehouseStatus.State.STARTED);
        rig.clock.advanceSeconds(7200);
        assertThat(billed()).isEqualTo(60 + 107);

        rig.restart();
        assertThat(billed()).isEqualTo(60 + 107);
        assertThat(rig.warehouseStatus().state()).isEqualTo(WarehouseStatus.State.SUSPENDED);
    }

    @Test
    void growingCostsAMinuteOfWhatWasAdded() {
        rig.clock.advanceSeconds(100);
        assertThat(billed()).isEqualTo(100);
        configure(2, StoredOptions.NONE);
        rig.clock.advanceSeconds(10);
        rig.warehouses().setRunning(rig.warehouse(), false);

        assertThat(billed()).isEqualTo(110 + 3 * 60);
    }

    @Test
    void workThatRunsTogetherSharesTheCredits() {
        acquire("tableA", 0, false).receiveMessage();
        rig.clock.advanceSeconds(10);
        acquire("tableB", 0, false).receiveMessage();
        rig.clock.advanceSeconds(8);

        assertThat(rig.warehouses().metering(Metering.BY_TABLE, 0).stream()
                        .flatMap(interval -> interval.tables().stream()))
                .extracting(share -> share.table() + " " + Math.round(share.credits() * 3600))
                .containsExactly("tableA 14", "tableB 4");
    }

    @Test
    void withoutAutoResumeASuspendedWarehouseRefusesNewWorkAndFinishesTheOld() {
        configure(0, StoredOptions.NONE.with(OptionKey.AUTO_RESUME, false));
        acquire("begun", 0, false).receiveMessage();

        assertThat(rig.warehouses().setRunning(rig.warehouse(), false)).isTrue();

        Rig.assertRefused(ErrorCode.NO_WAREHOUSE, () -> rig.warehouses().acquire(rig.warehouse(), Rig.NEVER));
        assertThat(rig.warehouseStatus().state()).isEqualTo(WarehouseStatus.State.SUSPENDING);
        send(new WarehouseMessage.ReleaseSlot("begun"));
        assertThat(rig.warehouseStatus().state()).isEqualTo(WarehouseStatus.State.SUSPENDED);
    }

    @Test
    void aQueueStartsAClusterThatStopsOnceItIsNotNeeded() {
        configure(0, StoredOptions.NONE.with(OptionKey.MAX_CLUSTERS, 2L));
        fill();

        assertThat(acquire("fifth", 0, false).receiveMessage().orThrow().cluster())
                .isEqualTo(2);

        assertThat(billed()).isEqualTo(120);
        rig.clock.advanceSeconds(130);
        assertThat(rig.warehouseStatus().clusters()).isEqualTo(1);
    }

    @Test
    void economyLetsAShortQueueWaitUntilItsTimeout() {
        configure(
                0,
                StoredOptions.NONE
                        .with(OptionKey.MAX_CLUSTERS, 2L)
                        .with(OptionKey.SCALING_POLICY, WarehouseSettings.ScalingPolicy.ECONOMY)
                        .with(OptionKey.QUEUED_TIMEOUT, 5L));
        fill();
        TestProbe<Reply<WarehouseMessage.Granted>> waiting = acquire("fifth", 0, false);
        assertThat(runningAndQueued()).containsExactly(4, 1);

        rig.clock.advanceSeconds(5);

        Rig.assertRefused(ErrorCode.TIMEOUT, () -> waiting.receiveMessage().orThrow());
    }
}
