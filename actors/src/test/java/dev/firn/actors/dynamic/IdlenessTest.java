package dev.firn.actors.dynamic;

import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Lags;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.Action;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with a lag of 100 ms, while nothing changes and when something does again. */
class IdlenessTest {
    private static final double LAG = 0.1;
    private static final long MINUTE = 60 * Ticks.SECOND;

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<Address<?>> actors = new ArrayList<>();
    private String orders;

    @BeforeEach
    void createTable() {
        orders = rig.table("ORDERS");
        actors.add(Address.table(orders));
    }

    private String dynamicTable(String name, @Nullable Double lag, String inputs) {
        String table = rig.dynamicTable(name, lag, inputs);
        actors.add(Address.dynamicTable(table));
        return table;
    }

    /** Two tables of the given lag, and the leaf that reads them. */
    private String chain(@Nullable Double upstreamLag) {
        dynamicTable("A", upstreamLag, "ORDERS");
        dynamicTable("B", upstreamLag, "A");
        String leaf = dynamicTable("LEAF", LAG, "B");
        pass(Ticks.IDLE_PERIOD);
        return leaf;
    }

    /** Leaves out the node's own upkeep, which runs on real time, and this test's questions. */
    private List<Message> messages() {
        return List.copyOf(rig.sent).stream()
                .filter(sent -> actors.contains(sent.to()) && !(sent.message() instanceof Lifecycle))
                .map(Rig.Sent::message)
                .distinct()
                .toList();
    }

    private void settle() {
        for (int before = -1; before != messages().size(); ) {
            before = messages().size();
            actors.forEach(rig::awaitIdle);
        }
    }

    /** Lets time pass, and stops at every alarm. */
    private void pass(long micros) {
        long end = rig.clock.now() + micros;
        settle();
        while (rig.clock.now() < end) {
            rig.clock.advance(Math.min(end, rig.clock.nextAlarm().orElse(end)) - rig.clock.now());
            settle();
        }
    }

    private boolean shows(String table, long version) {
        return rig.queries.last(table).reflects().equals(Map.of(orders, Set.of(version)));
    }

    private Lags.Day lags(String table) {
        DynamicTableStatus status = rig.status(table);
        return status.lags().total(rig.clock.now(), status.idleUntil()).orElseThrow();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(doubles = {LAG, 3600})
    void anIdleChainTicksFiveTimesAMinuteAndShowsTheNextWriteWithinItsLag(@Nullable Double upstreamLag) {
        String leaf = chain(upstreamLag);
        // The checkpoints of the first loads.
        pass(MINUTE);
        rig.sent.clear();
        long events = Lists.sum(actors, rig::events);
        pass(MINUTE);
        // A question, an answer and a release for each of the three inputs. An input may be asked again, to hurry it.
        assertThat(messages()).hasSizeBetween(5 * 3 * 3, 5 * 3 * 4);
        assertThat(Lists.sum(actors, rig::events) - events).as("seals").isEqualTo(5);

        pass(5_010_000);
        rig.insert(orders);
        pass(Ticks.SHORTEST_PERIOD);
        assertThat(shows(leaf, 2)).isTrue();
        rig.sent.clear();
        pass(5 * Ticks.SECOND);
        assertThat(messages()).isEmpty();
        assertThat(lags(leaf).above()).isZero();
        assertThat(lags(leaf).greatest()).isBetween(0.001, LAG);
        assertThat(rig.history(leaf)).hasSizeLessThan(16);
    }

    @Test
    void anIdleTableIsNeverReportedLate() {
        String staged = dynamicTable("STAGED", null, "ORDERS");
        String leaf = dynamicTable("LEAF", LAG, "STAGED");
        pass(7 * Ticks.SECOND);
        assertThat(rig.services().metrics().tables()).hasSize(2).allMatch(table -> table.isIdleAt(rig.clock.now()));
        for (String table : List.of(staged, leaf)) {
            assertThat(rig.status(table).dataTimestamp())
                    .isEqualTo(Ticks.latest(Ticks.SHORTEST_PERIOD, rig.clock.now()));
        }
        assertThat(lags(leaf).greatest()).isLessThan(LAG);
    }

    @Test
    void anInputThatDoesNotAnswerMakesTheTableLateAndHoldsUpNoStatus() {
        String leaf = dynamicTable("LEAF", LAG, "ORDERS");
        pass(Ticks.SECOND);
        rig.network = (to, message) -> message instanceof ReadMessage.ReadAt ? 0 : 1;
        CompletableFuture<DynamicTableStatus> status = rig.async(() -> rig.status(leaf));
        eventually().until(() -> {
            rig.clock.advance(10_000);
            return status.isDone();
        });
        rig.clock.advance(Ticks.IDLE_PERIOD);
        assertThat(rig.services().metrics().tables()).noneMatch(table -> table.isIdleAt(rig.clock.now()));
    }

    @ParameterizedTest
    @ValueSource(classes = {DynamicTableMessage.Pushed.class, DynamicTableMessage.Stale.class})
    void aLostNoticeCostsAnIdlePeriodAndCountsAsLag(Class<?> lost) {
        String leaf = chain(null);
        pass(Ticks.SECOND);
        rig.network = (to, message) -> lost.isInstance(message) ? 0 : 1;
        rig.insert(orders);
        pass(Ticks.SECOND);
        assertThat(shows(leaf, 2)).isFalse();
        pass(Ticks.IDLE_PERIOD - Ticks.SECOND);
        assertThat(shows(leaf, 2)).isTrue();
        assertThat(lags(leaf).above()).isGreaterThan(10);
    }

    @Test
    void aRestartedInputStillWakesItsConsumer() {
        String leaf = chain(null);
        pass(2 * Ticks.SECOND);
        rig.crash(actors.get(1));
        rig.insert(orders);
        pass(Ticks.SHORTEST_PERIOD);
        assertThat(shows(leaf, 2)).isTrue();
    }

    @Test
    void aReplacedInputEndsTheIdleTime() {
        String leaf = chain(null);
        CatalogObject replacement = FakeQueries.table("ORDERS");
        rig.catalogs().update(catalog -> catalog.without(orders).with(replacement));
        actors.set(0, Address.table(replacement.id()));
        orders = replacement.id();
        eventually()
                .until(() ->
                        rig.services().metrics().tables().stream().noneMatch(table -> table.isIdleAt(rig.clock.now())));
        rig.insert(orders);
        pass(Ticks.SHORTEST_PERIOD);
        assertThat(shows(leaf, 2)).isTrue();
    }

    @Test
    void aTableThatFollowsTheClockKeepsItsConsumersTicking() {
        String recent = dynamicTable("RECENT", null, "ORDERS CLOCK");
        dynamicTable("LEAF", LAG, "RECENT");
        rig.queries.unchanging.add(recent);
        int before = rig.queries.of(recent).size();
        pass(10 * Ticks.SHORTEST_PERIOD);
        assertThat(rig.queries.of(recent)).hasSize(before + 10);
    }

    @Test
    void whoeverWaitsForADataTimestampGetsATick() {
        String leaf = chain(null);
        pass(Ticks.SECOND);
        CompletableFuture<?> reached =
                rig.tables().watch(rig.catalogs().current().byId(leaf).orElseThrow(), Long.MAX_VALUE, rig.clock.now());
        pass(Ticks.SHORTEST_PERIOD);
        eventually().until(reached::isDone);
        assertThat(rig.history(leaf)).last().extracting(RefreshRecord::action).isEqualTo(Action.NO_DATA);
    }

    @Test
    void aTableBelowASuspendedOneAsksNoMoreOftenThanAtALagOfASecond() {
        String leaf = chain(null);
        String suspended = actors.get(2).id();
        rig.dynamicTables().suspend(suspended);
        rig.insert(orders);
        pass(Ticks.RETRY_PERIOD);
        rig.sent.clear();
        pass(3 * Ticks.SECOND);
        assertThat(messages()).filteredOn(ReadMessage.ReadAt.class::isInstance).hasSize(8);
        rig.dynamicTables().resume(suspended);
        pass(Ticks.SHORTEST_PERIOD);
        assertThat(shows(leaf, 2)).isTrue();
    }
}
