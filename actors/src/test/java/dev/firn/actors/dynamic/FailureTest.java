package dev.firn.actors.dynamic;

import static dev.firn.actors.node.Rig.assertRefused;
import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.actors.protocol.Suspension;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FailureTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private String orders;
    private String staged;
    private String totals;

    @BeforeEach
    void createPipeline() {
        orders = rig.table("ORDERS");
        staged = rig.dynamicTable("STAGED", 60L, "ORDERS");
        totals = rig.dynamicTable("TOTALS", 60L, "STAGED");
        rig.insert(orders);
    }

    /** Moves to the next tick, and gives how it ended for both tables. */
    private List<State> tick() {
        long tick = rig.clock.advance(Ticks.next(48 * Ticks.SECOND, rig.clock.now()) - rig.clock.now());
        return List.of(rig.ended(staged, tick).state(), rig.ended(totals, tick).state());
    }

    private String suspension(String table) {
        Suspension suspension = rig.status(table).suspension();
        return suspension == null ? "ACTIVE" : suspension.code();
    }

    @Test
    void aFailureKeepsTheLastVersionTellsTheConsumersAndHeals() {
        rig.queries.failing.add(staged);

        assertThat(tick()).containsExactly(State.FAILED, State.UPSTREAM_FAILED);
        assertThat(rig.status(totals).last().problem().message()).contains("STAGED", "Division by zero");
        assertThat(rig.version(staged).number()).isEqualTo(2);

        rig.queries.failing.clear();
        assertThat(tick()).containsExactly(State.SUCCEEDED, State.SUCCEEDED);
    }

    @Test
    void fiveScheduledFailuresInARowSuspendUntilARefreshSucceeds() {
        rig.queries.failing.add(staged);
        for (int i = 0; i < 4; i++) {
            tick();
            assertRefused(ErrorCode.DIVISION_BY_ZERO, () -> rig.refresh(staged));
        }
        rig.restart();
        assertThat(suspension(totals)).isEqualTo("ACTIVE");

        rig.ended(staged, rig.clock.advance(Ticks.RETRY_PERIOD));

        assertThat(suspension(staged)).isEqualTo("SUSPENDED_DUE_TO_ERRORS");
        assertThat(suspension(totals)).isEqualTo("UPSTREAM_SUSPENDED_DUE_TO_ERRORS");
        rig.queries.failing.clear();
        // Off the tick, or a repeated answer to its failed refresh could be taken for the manual one's.
        rig.clock.advance(1);
        rig.refresh(totals);
        assertThat(suspension(totals)).isEqualTo("ACTIVE");
    }

    @Test
    void anySuccessResetsTheCount() {
        for (int round = 0; round < 2; round++) {
            rig.queries.failing.add(staged);
            rig.insert(orders);
            IntStream.range(0, 4).forEach(i -> tick());
            rig.queries.failing.clear();
            rig.refresh(staged);
        }

        assertThat(suspension(staged)).isEqualTo("ACTIVE");
    }

    @Test
    void afterAFailureTheTableRestsForItsRunTimeAndAnswersAtOnce() {
        rig.queries.failing.add(staged);
        CompletableFuture<Void> gate = rig.queries.block(staged);
        long slow = rig.clock.advanceSeconds(48);
        eventually().until(() -> rig.queries.of(staged).size() == 2);
        rig.clock.advanceSeconds(40);
        gate.complete(null);
        rig.ended(totals, slow);

        assertThat(tick()).containsExactly(State.SKIPPED, State.UPSTREAM_FAILED);
        assertThat(rig.queries.of(staged)).hasSize(2);
        assertThat(tick()).containsExactly(State.FAILED, State.UPSTREAM_FAILED);
    }

    @Test
    void suspendSpreadsDownstreamAndResumeRevivesAllButThoseSuspendedThemselves() {
        String report = rig.dynamicTable("REPORT", null, "TOTALS");
        rig.dynamicTables().suspend(staged);
        assertThat(suspension(report)).isEqualTo("UPSTREAM_USER_SUSPENDED");
        rig.dynamicTables().suspend(report);
        rig.dynamicTables().resume(totals);
        assertThat(suspension(totals)).isEqualTo("UPSTREAM_USER_SUSPENDED");

        rig.insert(orders);
        assertThat(rig.ended(totals, rig.clock.advanceSeconds(48)).reason()).contains("STAGED is suspended");
        rig.clock.advanceSeconds(15);
        rig.dynamicTables().resume(staged);
        assertThat(List.of(suspension(totals), suspension(report))).containsExactly("ACTIVE", "USER_SUSPENDED");

        assertThat(rig.ended(totals, rig.clock.advance(Ticks.RETRY_PERIOD)).state())
                .isEqualTo(State.SUCCEEDED);
    }

    @Test
    void aConsumerOfASuspendedTableStopsPullingItsOtherInputs() {
        String side = rig.dynamicTable("SIDE", null, "ORDERS");
        String joined = rig.dynamicTable("JOINED", 60L, "SIDE STAGED");
        rig.dynamicTables().suspend(staged);
        rig.ended(joined, rig.clock.advanceSeconds(48));

        long tick = rig.clock.advanceSeconds(48);
        eventually()
                .until(() -> rig.sent(Address.dynamicTable(joined), InputAnswer.Suspended.class).stream()
                        .anyMatch(answer -> answer.timestamp() == tick));

        assertThat(rig.history(joined)).hasSize(2);
        assertThat(rig.sent(Address.dynamicTable(side), ReadMessage.ReadAt.class))
                .noneMatch(read -> read.timestamp() == tick);
    }

    @Test
    void aLateDuplicateOfSuspendDoesNotUndoResume() {
        rig.dynamicTables().suspend(staged);
        DynamicTableMessage suspend = rig.sent(Address.dynamicTable(staged), DynamicTableMessage.SetSuspended.class)
                .get(0);
        rig.dynamicTables().resume(staged);

        rig.messenger().send(Address.dynamicTable(staged), suspend);

        assertThat(suspension(staged)).isEqualTo("ACTIVE");
    }

    @Test
    void aDroppedInputFailsTheRefreshThoughNothingElseMoved() {
        tick();
        rig.drop(orders);

        assertThat(tick()).containsExactly(State.FAILED, State.UPSTREAM_FAILED);
        assertThat(rig.status(staged).last().problem().message()).contains("ORDERS does not exist");
    }

    @Test
    void aMissingWarehouseFailsOnlyARefreshThatHasWork() {
        tick();
        rig.drop(rig.warehouse());
        assertThat(tick()).containsExactly(State.SUCCEEDED, State.SUCCEEDED);

        rig.insert(orders);

        assertRefused(ErrorCode.WAREHOUSE_MISSING, () -> rig.refresh(staged));
        assertRefused(ErrorCode.UPSTREAM_FAILED, () -> rig.refresh(totals));
    }
}
