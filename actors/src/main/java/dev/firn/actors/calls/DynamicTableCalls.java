package dev.firn.actors.calls;

import dev.firn.actors.account.CatalogState;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.dynamic.RefreshHistory;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.Held;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.time.HybridClock;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Manual refreshes, suspension, status and history. */
public final class DynamicTableCalls implements DynamicTables {
    private final Services services;
    private final Messenger post;
    private final HybridClock clock;

    public DynamicTableCalls(Services services, HybridClock clock) {
        this.services = services;
        this.post = services.post();
        this.clock = clock;
    }

    @Override
    public List<RefreshRecord> refresh(List<String> tables, Trigger trigger, CompletionStage<?> cancelled) {
        if (trigger == Trigger.SCHEDULED || Set.copyOf(tables).size() < tables.size()) {
            throw new IllegalArgumentException("A client refreshes distinct tables, and not on a schedule.");
        }
        return new ManualRefresh(services, clock, tables, trigger, null, cancelled).run();
    }

    @Override
    public void refreshOn(String warehouse, List<String> tables, CompletionStage<?> cancelled) {
        new ManualRefresh(services, clock, tables, Trigger.MANUAL, warehouse, cancelled).run();
    }

    @Override
    public void adopt(Version version, @Nullable Long dataTimestamp, boolean suspended) {
        Await.answer(post.<Done>ask(
                Address.dynamicTable(version.table()),
                replyTo -> new Adopt(version, dataTimestamp, suspended, replyTo)));
    }

    @Override
    public long amend(Version read, Written change, String frozenWhere) {
        long readAt = change.edit().deleted() == 0 ? Long.MAX_VALUE : read.sequence();
        String condition = DynamicTableMessage.Amend.digest(frozenWhere);
        long revision = services.account().cached().revision();
        return clock.observe(Await.answer(post.<LongReply>waitFor(
                        Address.dynamicTable(read.table()),
                        replyTo -> new DynamicTableMessage.Amend(change, readAt, condition, revision, replyTo)))
                .value());
    }

    @Override
    public Snapshot read(String table) {
        return SnapshotRead.gather(post, reading -> frontier(reading, table).dataTimestamp());
    }

    private static Frontier frontier(SnapshotRead reading, String table) {
        Held own = reading.ask(
                        List.of(Address.dynamicTable(table)),
                        actor -> replyTo -> new DynamicTableMessage.ReadFrontier(reading.hold(), replyTo))
                .get(0);
        return Objects.requireNonNull(own.frontier());
    }

    @Override
    public void suspend(String table) {
        setSuspended(table, true);
    }

    @Override
    public void resume(String table) {
        setSuspended(table, false);
    }

    /** The table answers with the time of the last request that it obeyed, which another node's clock may have set. */
    private void setSuspended(String table, boolean suspended) {
        long obeyed;
        long issued;
        do {
            long at = clock.next();
            issued = at;
            obeyed = clock.observe(Await.answer(post.<LongReply>ask(
                            Address.dynamicTable(table),
                            replyTo -> new DynamicTableMessage.SetSuspended(suspended, at, replyTo)))
                    .value());
        } while (obeyed > issued);
    }

    /** An inherited suspension is stored nowhere: it follows from the graph as it is now, so it cannot go stale. */
    @Override
    public Map<String, DynamicTableStatus> status(Collection<String> tables) {
        CatalogState account = services.account().current();
        Map<String, DynamicTableStatus> own = Await.each(
                Stream.concat(tables.stream(), dynamicUpstream(account, tables))
                        .distinct()
                        .toList(),
                this::describe);
        boolean anySuspended = own.values().stream().anyMatch(status -> status.suspension() != null);

        Map<String, DynamicTableStatus> statuses = new LinkedHashMap<>();
        for (String table : tables) {
            DynamicTableStatus status = own.get(table);
            if (status != null) {
                Optional<Suspension> inherited = anySuspended
                                && (status.suspension() == null
                                        || status.suspension().cloned())
                        ? inherited(account, table, own)
                        : Optional.empty();
                statuses.put(table, inherited.map(status::suspendedBy).orElse(status));
            }
        }
        return statuses;
    }

    private Optional<Suspension> inherited(CatalogState account, String table, Map<String, DynamicTableStatus> own) {
        return dynamicUpstream(account, List.of(table))
                .flatMap(input -> Optional.ofNullable(own.get(input))
                        .map(DynamicTableStatus::suspension)
                        .map(suspension -> suspension.inheritedFrom(input))
                        .stream())
                .findFirst();
    }

    private Stream<String> dynamicUpstream(CatalogState account, Collection<String> tables) {
        return services.graph().upstream(account, tables).stream()
                .filter(input -> input.kind() == Address.Kind.DYNAMIC)
                .map(Address::id);
    }

    private CompletableFuture<DynamicTableStatus> describe(String table) {
        return post.ask(Address.dynamicTable(table), DynamicTableMessage.Describe::new);
    }

    @Override
    public Snapshot readWithInputs(String table) {
        return SnapshotRead.gather(post, reading -> {
            Frontier frontier = frontier(reading, table);
            CatalogState account = services.account().current();
            reading.ask(
                    Lists.map(frontier.inputs().keySet(), input -> actorOf(account, input, table)),
                    input -> replyTo -> new ReadMessage.ReadVersion(
                            reading.hold(),
                            Objects.requireNonNull(frontier.inputs().get(input.id())),
                            replyTo));
            return frontier.dataTimestamp();
        });
    }

    @Override
    public Held frontier(String table) {
        String hold = CatalogObject.newId();
        Address actor = Address.dynamicTable(table);
        try {
            return Await.answer(post.<Held>ask(actor, replyTo -> new DynamicTableMessage.ReadFrontier(hold, replyTo)));
        } finally {
            post.send(actor, new ReadMessage.Release(hold));
        }
    }

    private static Address actorOf(CatalogState account, String input, String consumer) {
        return account.find(input)
                .flatMap(Address::of)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "An input of " + account.nameOf(consumer)
                                + " has been dropped or replaced since its last refresh. Refresh it first."));
    }

    @Override
    public Map<String, List<GraphChange.Input>> inputs(Collection<String> tables) {
        CatalogState account = services.account().current();
        Map<String, List<GraphChange.Input>> inputs = new HashMap<>();
        tables.forEach(table -> inputs.put(table, GraphChanges.inputs(services, account, table)));
        return inputs;
    }

    @Override
    public List<RefreshRecord> history(
            String table, DynamicTableStatus status, long since, Predicate<RefreshRecord> filter, int limit) {
        List<RefreshRecord> ended = RefreshHistory.read(services.journal(), table, clock.now(), since, filter, limit);
        Optional<RefreshRecord> stillExecuting = Optional.ofNullable(status.executing())
                .filter(filter)
                .filter(running -> ended.stream().noneMatch(done -> Objects.equals(done.queryId(), running.queryId())));
        return Stream.concat(stillExecuting.stream(), ended.stream())
                .limit(limit)
                .toList();
    }
}
