package dev.firn.actors.client;

import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.DynamicTableMessage.Refreshed;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.time.HybridClock;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Finds a timestamp for a manual refresh, and a later one for as long as scheduled refreshes get there first. */
record ManualRefresh(
        Services services,
        HybridClock clock,
        List<String> tables,
        Trigger trigger,
        @Nullable String payer,
        CompletionStage<?> cancelled) {
    private static final int QUICK_ATTEMPTS = 4;

    List<RefreshRecord> run() {
        CatalogState state = services.catalog().current();
        observeLastWrites(state);
        for (int attempt = 1; ; attempt++) {
            long timestamp = attempt <= QUICK_ATTEMPTS ? clock.next() : awaitCommonTick();
            List<Refreshed> outcomes = attempt(timestamp, state.revision());
            outcomes.forEach(outcome -> clock.observe(outcome.reached()));
            if (outcomes.stream().allMatch(outcome -> outcome.refresh() != null)) {
                return Lists.map(outcomes, outcome -> Objects.requireNonNull(outcome.refresh()));
            }
        }
    }

    /** Stamps can be ahead of this node's clock: after a restart, or when another node's clock is. */
    private void observeLastWrites(CatalogState state) {
        List<CompletableFuture<TableStatus>> statuses = services.graph().upstream(state, tables).stream()
                .filter(input -> input.kind() == Address.Kind.TABLE)
                .map(input -> services.messenger().ask(Address.table(input.id()), TableMessage.Describe::new))
                .toList();
        for (CompletableFuture<TableStatus> status : statuses) {
            clock.observe(Await.answer(status, cancelled).lastStamp());
        }
    }

    /** Just after a tick that all tables share, nothing scheduled can overtake the request for a while. */
    private long awaitCommonTick() {
        CompletableFuture<Done> reached = new CompletableFuture<>();
        var alarm =
                services.clock().at(Ticks.next(Ticks.RETRY_PERIOD, clock.now()), () -> reached.complete(new Done()));
        try {
            Await.answer(services.messenger().whileOpen(reached), cancelled);
        } finally {
            alarm.cancel();
        }
        return clock.next();
    }

    private List<Refreshed> attempt(long timestamp, long revision) {
        String id = CatalogObject.newId();
        boolean orLater = tables.size() == 1;
        List<CompletableFuture<Refreshed>> answers = Lists.map(
                tables,
                table -> services.messenger()
                        .waitFor(
                                Address.dynamicTable(table),
                                replyTo -> new DynamicTableMessage.Refresh(
                                        id, timestamp, orLater, trigger, revision, payer, replyTo)));
        try {
            CompletableFuture<Done> ended = CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                    .handle((all, failure) -> new Done());
            Await.answer(ended, cancelled);
        } catch (SqlException e) {
            answers.forEach(answer -> answer.cancel(false));
            tables.forEach(table ->
                    services.messenger().send(Address.dynamicTable(table), new DynamicTableMessage.Cancel(id)));
            throw e;
        }
        return Lists.map(answers, Await::answer);
    }
}
