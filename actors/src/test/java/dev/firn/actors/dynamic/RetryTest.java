package dev.firn.actors.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a table that failures have suspended comes back by itself. */
class RetryTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final List<String> tables = new ArrayList<>();
    private String orders;
    private String typed;
    private String totals;

    /** ORDERS, then two DOWNSTREAM tables, then TYPED, which is suspended, then TOTALS. */
    private void suspendTyped(@Nullable Long lagSeconds, String inputs, ErrorCode failure) {
        orders = rig.table("ORDERS");
        tables.add(rig.dynamicTable("RAW", null, "ORDERS"));
        tables.add(rig.dynamicTable("CLEAN", null, "RAW"));
        typed = rig.dynamicTable("TYPED", lagSeconds, inputs);
        totals = rig.dynamicTable("TOTALS", 60L, "TYPED");
        tables.addAll(List.of(typed, totals));
        rig.queries.failure = failure;
        rig.queries.failing.add(typed);
        rig.insert(orders);
        assertThat(runsIn(5)).isEqualTo(5);
        assertThat(state(totals)).isEqualTo("UPSTREAM_SUSPENDED_DUE_TO_ERRORS");
    }

    /** Moves through so many ticks of 48 seconds, and counts the refreshes of TYPED that run. */
    private int runsIn(int ticks) {
        int before = rig.queries.of(typed).size();
        for (int i = 0; i < ticks; i++) {
            pass(Ticks.next(48 * Ticks.SECOND, rig.clock.now()) - rig.clock.now());
        }
        return rig.queries.of(typed).size() - before;
    }

    private void pass(long micros) {
        awaitIdle();
        rig.clock.advance(micros);
        awaitIdle();
    }

    private void awaitIdle() {
        for (int sweep = 0; sweep < 2; sweep++) {
            tables.forEach(table -> rig.awaitIdle(Address.dynamicTable(table)));
        }
    }

    private String state(String table) {
        Suspension suspension = rig.status(table).suspension();
        return suspension == null ? "ACTIVE" : suspension.code();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(longs = 60)
    void itRunsOnlyAfterAChangeFarUpstreamAndThenRevivesItsConsumers(@Nullable Long lagSeconds) {
        suspendTyped(lagSeconds, "CLEAN", ErrorCode.DIVISION_BY_ZERO);
        int entries = rig.history(typed).size();
        assertThat(runsIn(3)).isZero();
        rig.restart();
        rig.add(FakeQueries.table("UNRELATED"));
        assertThat(runsIn(2)).isZero();
        assertThat(rig.history(typed)).hasSize(entries);

        rig.insert(orders);
        assertThat(runsIn(3)).isOne();
        assertThat(state(typed)).isEqualTo("SUSPENDED_DUE_TO_ERRORS");

        rig.crash(Address.dynamicTable(typed));
        rig.queries.failing.clear();
        rig.insert(orders);
        assertThat(runsIn(1)).isOne();
        assertThat(state(totals)).isEqualTo("ACTIVE");
        assertThat(rig.queries.reflectedBy(rig.version(totals)))
                .containsEntry(orders, Set.of(rig.version(orders).number()));
    }

    @Test
    void underSteadyWritesItBacksOffToAMinute() {
        suspendTyped(60L, "CLEAN", ErrorCode.DIVISION_BY_ZERO);
        List<Integer> runs = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            rig.insert(orders);
            runs.add(runsIn(1));
        }
        assertThat(runs).containsExactly(1, 1, 1, 1, 1, 1, 0, 1, 0, 1);
    }

    @Test
    void aUsersSuspendOverridesTheOneForErrors() {
        suspendTyped(60L, "CLEAN", ErrorCode.DIVISION_BY_ZERO);
        rig.dynamicTables().suspend(typed);
        rig.queries.failing.clear();
        rig.insert(orders);
        assertThat(runsIn(2)).isZero();
        assertThat(state(typed)).isEqualTo("USER_SUSPENDED");
    }

    @Test
    void aUsersSuspendDuringARetryOutlastsItsSuccess() {
        suspendTyped(60L, "CLEAN", ErrorCode.DIVISION_BY_ZERO);
        rig.queries.failing.clear();
        rig.insert(orders);
        CompletableFuture<Void> gate = rig.queries.block(typed);
        long tick = rig.clock.advanceSeconds(48);
        Rig.eventually().until(() -> rig.queries.last(typed).task().dataTimestamp() == tick);
        rig.dynamicTables().suspend(typed);
        gate.complete(null);
        assertThat(rig.ended(typed, tick).state()).isEqualTo(RefreshRecord.State.SUCCEEDED);
        assertThat(state(typed)).isEqualTo("USER_SUSPENDED");
    }

    @Test
    void aQueryThatReadsTheClockIsTriedAsTimePasses() {
        suspendTyped(60L, "CLEAN CLOCK", ErrorCode.DIVISION_BY_ZERO);
        rig.queries.failing.clear();
        assertThat(runsIn(1)).isOne();
        assertThat(state(totals)).isEqualTo("ACTIVE");
    }

    @Test
    void aFailureOfTheMachineIsTriedEverMoreRarelyAndAfterARestartOrANewSetting() {
        suspendTyped(60L, "CLEAN", ErrorCode.OUT_OF_RESOURCES);
        assertThat(runsIn(10)).as("after 1, 2 and 4 minutes").isEqualTo(3);
        rig.restart();
        assertThat(runsIn(2)).isOne();
        rig.queries.failing.clear();
        rig.redefine(rig.warehouse(), new Definition.Warehouse(1, StoredOptions.NONE));
        assertThat(runsIn(1)).isOne();
        assertThat(state(totals)).isEqualTo("ACTIVE");
    }

    @Test
    void aMissingNameIsLookedUpAgainOnlyWhenItAppears() {
        suspendTyped(60L, "CLEAN", ErrorCode.DIVISION_BY_ZERO);
        rig.queries.failing.clear();
        rig.redefine(typed, FakeQueries.definition(60L, "PARTS"));
        runsIn(1);
        assertThat(rig.status(typed).suspension().problem().message()).contains("PARTS does not exist");

        int entries = rig.history(typed).size();
        rig.queries.bound.clear();
        rig.table("UNRELATED");
        runsIn(2);
        assertThat(rig.history(typed)).hasSize(entries);
        assertThat(rig.queries.bound).isEmpty();

        rig.table("PARTS");
        assertThat(runsIn(1)).isOne();
        assertThat(state(totals)).isEqualTo("ACTIVE");
    }
}
