package dev.firn.actors.dynamic;

import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.Action;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.actors.time.ManualClock;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SchedulingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private String orders;

    @BeforeEach
    void createTable() {
        orders = rig.table("ORDERS");
    }

    /** Waits for the end of a refresh without asking the table, which would make it write. */
    private void awaitRelease(String table, long timestamp) {
        eventually()
                .until(() -> rig.sent(Address.table(orders), ReadMessage.Release.class)
                        .contains(new ReadMessage.Release(ReadAt.hold(table, timestamp))));
    }

    private Set<String> slotClaims() {
        return Set.copyOf(Lists.map(
                rig.sent(Address.warehouse(rig.warehouse()), WarehouseMessage.Acquire.class),
                WarehouseMessage.Acquire::holder));
    }

    @Test
    void ticksComeOnMultiplesOfThePeriodAndCarryTheDeadline() {
        rig.clock.advanceSeconds(10);
        String totals = rig.dynamicTable("TOTALS", 60L, "ORDERS");
        long loaded = rig.status(totals).dataTimestamp();
        rig.insert(orders);

        long tick = rig.clock.advanceSeconds(38);

        assertThat(rig.ended(totals, tick))
                .extracting(RefreshRecord::trigger, RefreshRecord::action, RefreshRecord::previousTimestamp)
                .containsExactly(Trigger.SCHEDULED, Action.INCREMENTAL, loaded);
        assertThat(rig.sent(Address.table(orders), ReadAt.class))
                .last()
                .extracting(ReadAt::timestamp, ReadAt::deadline)
                .containsExactly(tick, loaded + 60 * Ticks.SECOND);
    }

    @Test
    void aChainOfOneSecondLagsShowsAWriteAtTheNextTickFromItsInboxes() {
        List<String> chain = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            chain.add(rig.dynamicTable("T" + i, 1L, i == 0 ? "ORDERS" : "T" + (i - 1)));
        }
        rig.insert(orders);

        long tick = rig.clock.advance(375_000);

        for (String table : chain) {
            assertThat(rig.ended(table, tick).state()).isEqualTo(State.SUCCEEDED);
            assertThat(rig.queries.last(table).reflects()).isEqualTo(Map.of(orders, Set.of(2L)));
            assertThat(rig.queries.last(table).batches()).hasSize(1);
        }
    }

    @Test
    void aSmallRefreshTakesSixMessagesAndOneSync() {
        String totals = rig.dynamicTable("TOTALS", 1L, "ORDERS");
        List<Address<?>> actors =
                List.of(Address.dynamicTable(totals), Address.table(orders), Address.warehouse(rig.warehouse()));
        actors.forEach(rig::awaitIdle);
        rig.sent.clear();
        rig.insert(orders);
        long events = Lists.sum(actors, rig::events);
        long writes = rig.services().metrics().journalWrites();
        awaitRelease(totals, rig.clock.advance(375_000));
        actors.forEach(rig::awaitIdle);
        // The push; a question, its answer and a release; a claim and a release of the slot. Resent ones count once.
        assertThat(List.copyOf(rig.sent).stream()
                        .filter(sent -> actors.contains(sent.to()))
                        .map(Rig.Sent::message)
                        .filter(message -> !(message instanceof Lifecycle || message instanceof TableMessage.Write))
                        .map(message -> message instanceof WarehouseMessage.Acquire claim ? claim.holder() : message)
                        .distinct())
                .hasSize(6);
        assertThat(Lists.sum(actors, rig::events)).isEqualTo(events + 1);
        assertThat(rig.services().metrics().journalWrites()).isEqualTo(writes + 1);
    }

    @Test
    void aDownstreamTableRefreshesOnlyWhenPulled() {
        String staged = rig.dynamicTable("STAGED", null, "ORDERS");
        rig.insert(orders);
        rig.clock.advanceSeconds(48 * 100);
        assertThat(rig.history(staged)).hasSize(1);

        rig.dynamicTable("TOTALS", 60L, "STAGED");
        rig.insert(orders);
        long tick = rig.clock.advanceSeconds(48);

        rig.ended(staged, tick);
        assertThat(rig.history(staged))
                .extracting(RefreshRecord::trigger)
                .containsExactly(Trigger.CREATION, Trigger.CREATION, Trigger.SCHEDULED);
    }

    @Test
    void noDataTakesNoSlotAndNoEventUntilItIsShownAndIsKeptAsOneRun() {
        String totals = rig.dynamicTable("TOTALS", 1L, "ORDERS");
        Address<DynamicTableMessage> actor = Address.dynamicTable(totals);
        long events = rig.events(actor);
        Set<String> claims = slotClaims();
        List<Long> ticks = new ArrayList<>();

        for (int i = 0; i < 10; i++) {
            ticks.add(rig.clock.advance(375_000));
            awaitRelease(totals, ticks.get(i));
        }

        assertThat(rig.events(actor)).isEqualTo(events);
        assertThat(slotClaims()).isEqualTo(claims).hasSize(1);
        assertThat(rig.queries.of(totals)).hasSize(1);
        assertThat(rig.status(totals).dataTimestamp()).isEqualTo(ticks.get(9));
        assertThat(rig.events(actor)).isLessThanOrEqualTo(events + 2);

        rig.restart();
        assertThat(rig.status(totals).dataTimestamp()).isEqualTo(ticks.get(9));
        assertThat(rig.history(totals))
                .filteredOn(refresh -> refresh.action() == Action.NO_DATA)
                .extracting(RefreshRecord::dataTimestamp)
                .isEqualTo(ticks);
    }

    @Test
    void aTickThatMeetsARunningRefreshIsSkippedAndMadeUpFor() {
        String totals = rig.dynamicTable("TOTALS", 60L, "ORDERS");
        CompletableFuture<Void> gate = rig.queries.block(totals);
        rig.insert(orders);
        long slow = rig.clock.advanceSeconds(48);
        eventually().until(() -> rig.queries.of(totals).size() == 2);
        assertThat(rig.history(totals)).last().extracting(RefreshRecord::state).isEqualTo(State.EXECUTING);

        RefreshRecord skipped = rig.ended(totals, rig.clock.advanceSeconds(48));
        assertThat(skipped.state()).isEqualTo(State.SKIPPED);
        assertThat(skipped.reason()).contains("still running");

        gate.complete(null);
        rig.ended(totals, slow);
        assertThat(rig.ended(totals, rig.clock.advance(Ticks.RETRY_PERIOD)).state())
                .isEqualTo(State.SUCCEEDED);
    }

    @Test
    void atAShortLagOneTickWaitsForARunningRefresh() {
        String totals = rig.dynamicTable("TOTALS", 2L, "ORDERS");
        CompletableFuture<Void> gate = rig.queries.block(totals);
        rig.insert(orders);
        rig.clock.advance(Ticks.RETRY_PERIOD);
        eventually().until(() -> rig.queries.of(totals).size() == 2);
        rig.status(totals);

        long waiting = rig.clock.advance(Ticks.RETRY_PERIOD);
        eventually()
                .until(() -> rig.sent(Address.table(orders), ReadAt.class).stream()
                        .anyMatch(read -> read.timestamp() == waiting));
        rig.status(totals);
        assertThat(rig.ended(totals, rig.clock.advance(Ticks.RETRY_PERIOD)).state())
                .isEqualTo(State.SKIPPED);

        gate.complete(null);
        assertThat(rig.ended(totals, waiting).state()).isEqualTo(State.SUCCEEDED);
    }

    @Test
    void waitingForInputsIsNotRunningAndABusyInputForwardsAtOnceAndServesInOrder() {
        String staged = rig.dynamicTable("STAGED", null, "ORDERS");
        String totals = rig.dynamicTable("TOTALS", 60L, "STAGED");
        CompletableFuture<Void> gate = rig.queries.block(staged);
        List<Long> ticks = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            rig.insert(orders);
            long tick = rig.clock.advanceSeconds(48);
            ticks.add(tick);
            eventually()
                    .until(() -> rig.sent(Address.dynamicTable(staged), InputAnswer.class).stream()
                            .anyMatch(answer -> answer.timestamp() == tick));
        }
        assertThat(rig.ended(totals, rig.clock.advanceSeconds(48)).reason()).contains("waiting for their inputs");

        gate.complete(null);

        rig.ended(totals, ticks.get(2));
        assertThat(rig.queries.of(totals).subList(1, 4))
                .extracting(started -> started.reflects().get(orders))
                .containsExactly(Set.of(2L), Set.of(3L), Set.of(4L));
    }

    @Test
    void consumersHearOfTwoSlowRunsInARowAndNotOfOne() {
        String staged = rig.dynamicTable("STAGED", null, "ORDERS");
        String totals = rig.dynamicTable("TOTALS", 60L, "STAGED");
        List<Long> reported = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            CompletableFuture<Void> gate = rig.queries.block(staged);
            rig.insert(orders);
            long tick = rig.clock.advanceSeconds(i == 0 ? 48 : 18);
            int runs = i + 2;
            eventually().until(() -> rig.queries.of(staged).size() == runs);
            rig.network = (to, message) -> message instanceof ReadAt read && read.timestamp() > tick ? 0 : 1;
            rig.clock.advanceSeconds(i == 0 ? 30 : 23);
            gate.complete(null);
            rig.ended(totals, tick);
            rig.network = (to, message) -> 1;
            List<InputAnswer.Available> answers = rig.sent(Address.dynamicTable(totals), InputAnswer.Available.class);
            reported.add(answers.get(answers.size() - 1).longestRun());
        }

        assertThat(reported).containsExactly(0L, 23 * Ticks.SECOND);
    }

    @Test
    void anInputAnswersForAnEarlierInstantOnlyIfNothingChangedSince() {
        String staged = rig.dynamicTable("STAGED", null, "ORDERS");
        String totals = rig.dynamicTable("TOTALS", 60L, "STAGED");
        Address<DynamicTableMessage> late = Address.dynamicTable(staged);

        for (boolean changed : List.of(false, true)) {
            rig.network = (to, message) -> to.equals(late) && message instanceof ReadAt ? 0 : 1;
            long tick = rig.clock.advance(Ticks.next(48 * Ticks.SECOND, rig.clock.now()) - rig.clock.now());
            eventually().until(() -> rig.sent(late, ReadAt.class).stream().anyMatch(read -> read.timestamp() == tick));
            rig.clock.advance(1000);
            if (changed) {
                rig.insert(orders);
            }
            rig.refresh(staged);
            rig.network = (to, message) -> 1;

            assertThat(rig.ended(totals, tick).state()).isEqualTo(changed ? State.SKIPPED : State.SUCCEEDED);
        }

        long retry = rig.clock.advance(Ticks.RETRY_PERIOD - 1000);
        assertThat(rig.ended(totals, retry).action()).isEqualTo(Action.INCREMENTAL);
    }

    @Test
    void theClockCallsForWorkThoughNoInputMoved() {
        String recent = rig.dynamicTable("RECENT", 60L, "ORDERS CLOCK");
        String totals = rig.dynamicTable("TOTALS", 60L, "RECENT");
        rig.queries.unchanging.add(recent);

        long tick = rig.clock.advanceSeconds(48);

        assertThat(rig.ended(recent, tick).action()).isEqualTo(Action.INCREMENTAL);
        assertThat(rig.ended(totals, tick).action()).isEqualTo(Action.NO_DATA);
        assertThat(rig.sent(Address.dynamicTable(totals), InputAnswer.Available.class))
                .last()
                .extracting(InputAnswer.Available::since)
                .isEqualTo(tick);
    }

    @Test
    void aShorterLagTakesEffectAtOnce() {
        String totals = rig.dynamicTable("TOTALS", 86_400L, "ORDERS");
        rig.clock.advanceSeconds(3000);

        rig.redefine(totals, FakeQueries.definition(60L, "ORDERS"));
        rig.status(totals);

        assertThat(rig.ended(totals, rig.clock.advance(Ticks.RETRY_PERIOD)).lagSeconds())
                .isEqualTo(60);
    }

    @Test
    void anOverdueTableWakesUnaskedAfterARestartAndGoesOnIncrementally() {
        String totals = rig.dynamicTable("TOTALS", 3600L, "ORDERS");
        rig.insert(orders);
        rig.network = (to, message) -> to.kind() == Address.Kind.DYNAMIC ? 0 : 1;
        rig.restart();
        rig.clock.advanceSeconds(4000);
        rig.network = (to, message) -> 1;

        eventually().until(() -> {
            rig.clock.advance(100_000);
            return rig.queries.of(totals).size() == 2;
        });

        assertThat(rig.queries.last(totals).task().inputs().get(orders).consumed())
                .isEqualTo(1);
        assertThat(rig.clock.now()).isLessThan(ManualClock.START + 6144 * Ticks.SECOND);
    }
}
