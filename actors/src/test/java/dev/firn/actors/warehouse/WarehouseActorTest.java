package dev.firn.actors.warehouse;

import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.TestProbe;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WarehouseActorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private TestProbe<Reply<Done>> acquire(String holder, long deadline, boolean lengthy) {
        TestProbe<Reply<Done>> probe = rig.probe();
        send(new WarehouseMessage.Acquire(holder, deadline, lengthy, probe.ref()));
        return probe;
    }

    private void send(Message message) {
        rig.post().send(Address.warehouse(rig.warehouse()), message);
    }

    private void fill() {
        IntStream.range(0, 4).forEach(i -> acquire("busy" + i, 0, false).receiveMessage());
    }

    private List<Integer> runningAndQueued() {
        WarehouseStatus status = rig.warehouses().status(rig.warehouse());
        return List.of(status.running(), status.queued());
    }

    @Test
    void theEarliestDeadlineGetsTheNextSlot() {
        fill();
        acquire("late", 300, false);
        TestProbe<Reply<Done>> early = acquire("early", 200, false);
        acquire("hurried", 400, false);
        TestProbe<Reply<Done>> hurried = acquire("hurried", 100, false);

        send(new WarehouseMessage.Vacate("busy0"));
        hurried.receiveMessage();
        send(new WarehouseMessage.Vacate("busy1"));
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
        send(new WarehouseMessage.Renew("busy0", false));
        runningAndQueued();
        rig.clock.advanceSeconds(WarehouseMessage.LEASE_TIME.toSeconds() * 2 / 3);

        assertThat(runningAndQueued()).containsExactly(1, 0);
    }

    @Test
    void leasesAreNotJournaledAndComeBackByRenewal() {
        Address actor = Address.warehouse(rig.warehouse());
        fill();
        assertThat(rig.events(actor)).isEqualTo(1);

        rig.crash(actor);
        send(new WarehouseMessage.Renew("busy0", false));

        assertThat(runningAndQueued()).containsExactly(1, 0);
    }

    @Test
    void aLateDuplicateTakesNoSlot() {
        acquire("once", 0, false).receiveMessage();
        send(new WarehouseMessage.Vacate("once"));
        acquire("once", 0, false);

        assertThat(runningAndQueued()).containsExactly(0, 0);
    }

    @Test
    void resizingServesThoseWhoWait() {
        fill();
        TestProbe<Reply<Done>> waiting = acquire("waiting", 0, false);

        rig.redefine(rig.warehouse(), new Definition.Warehouse(1, Map.of()));

        waiting.receiveMessage();
        assertThat(rig.warehouses().status(rig.warehouse()).slots()).isEqualTo(8);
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

    @Test
    void usageIsKeptAcrossARestart() {
        Address actor = Address.warehouse(rig.warehouse());
        try (Warehouses.Slot slot = rig.warehouses().acquire(rig.warehouse(), Rig.NEVER)) {
            rig.clock.advanceSeconds(7);
        }
        runningAndQueued();
        rig.clock.advanceSeconds(60);
        eventually().until(() -> rig.events(actor) == 2);

        rig.crash(actor);

        assertThat(rig.warehouses().status(rig.warehouse()).usedMicros()).isEqualTo(7 * Ticks.SECOND);
    }
}
