package dev.firn.actors.client;

import dev.firn.actors.catalog.replica.CatalogState;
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
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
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

/**
 * Dynamic tables, by id. To create one: draft it, refresh it with the trigger CREATION, and publish it. To alter one,
 * update the catalog.
 */
public final class DynamicTables {
    private final Services services;
    private final Messenger messenger;
    private final HybridClock clock;

    public DynamicTables(Services services, HybridClock clock) {
        this.services = services;
        this.messenger = services.messenger();
        this.clock = clock;
    }

    /**
     * Refreshes the tables and all upstream of them to one timestamp, which covers every write acknowledged so far.
     * It works on suspended tables. If any fails, its problem is thrown once all have ended.
     *
     * @param trigger MANUAL, or CREATION for a first load
     * @return each table's refresh, in the order given
     */
    public List<RefreshRecord> refresh(List<String> tables, Trigger trigger, CompletionStage<?> cancelled) {
        if (trigger == Trigger.SCHEDULED || Set.copyOf(tables).size() < tables.size()) {
            throw new IllegalArgumentException("A client refreshes distinct tables, and not on a schedule.");
        }
        return new ManualRefresh(services, clock, tables, trigger, null, cancelled).run();
    }

    /** A manual refresh in which every table that it reaches runs on the warehouse with that id. */
    public void refreshOn(String warehouse, List<String> tables, CompletionStage<?> cancelled) {
        new ManualRefresh(services, clock, tables, Trigger.MANUAL, warehouse, cancelled).run();
    }

    /**
     * Gives a draft the rows of another table.
     *
     * @param dataTimestamp none if they are only the start of its first load
     * @param suspended whether it starts suspended, as a clone does
     */
    public void adopt(Version version, @Nullable Long dataTimestamp, boolean suspended) {
        messenger.<DynamicTableMessage, Done>call(
                Address.dynamicTable(version.table()),
                replyTo -> new Adopt(version, dataTimestamp, suspended, replyTo));
    }

    /**
     * Commits a change of the rows that are frozen under a condition, and gives its stamp.
     *
     * @param read a version no later than the one from which any rows to delete were read
     */
    public long amend(Version read, Edit change, String frozenWhere) {
        long readAt = change.deleted() == 0 ? Long.MAX_VALUE : read.sequence();
        String condition = DynamicTableMessage.Amend.digest(frozenWhere);
        long revision = services.catalog().cached().revision();
        return clock.observe(Await.answer(messenger.<DynamicTableMessage, LongReply>waitFor(
                        Address.dynamicTable(read.table()),
                        replyTo -> new DynamicTableMessage.Amend(change, readAt, condition, revision, replyTo)))
                .value());
    }

    /** The table's latest version alone. The snapshot's timestamp is its data timestamp. */
    public Snapshot read(String table) {
        return Snapshot.gather(
                messenger, snapshot -> snapshot.askWithFrontier(table).dataTimestamp());
    }

    /** Stops scheduled refreshes of the table and of all downstream of it. */
    public void suspend(String table) {
        setSuspended(table, true);
    }

    /** Undoes a suspension. The table stays suspended while one upstream of it is, as its status says. */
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
            obeyed = clock.observe(messenger.callForLong(
                    Address.dynamicTable(table),
                    replyTo -> new DynamicTableMessage.SetSuspended(suspended, at, replyTo)));
        } while (obeyed > issued);
    }

    /**
     * The status of each table, leaving out any that was dropped meanwhile. A suspension that is inherited from upstream
     * is not stored: it is worked out from the current graph, so it cannot go stale.
     */
    public Map<String, DynamicTableStatus> status(Collection<String> tables) {
        CatalogState state = services.catalog().current();
        Map<String, DynamicTableStatus> own = Await.each(
                Stream.concat(tables.stream(), dynamicUpstream(state, tables))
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
                        ? inherited(state, table, own)
                        : Optional.empty();
                statuses.put(table, inherited.map(status::suspendedBy).orElse(status));
            }
        }
        return statuses;
    }

    private Optional<Suspension> inherited(CatalogState state, String table, Map<String, DynamicTableStatus> own) {
        return dynamicUpstream(state, List.of(table))
                .flatMap(input -> Optional.ofNullable(own.get(input))
                        .map(DynamicTableStatus::suspension)
                        .map(suspension -> suspension.inheritedFrom(input))
                        .stream())
                .findFirst();
    }

    private Stream<String> dynamicUpstream(CatalogState state, Collection<String> tables) {
        return services.graph().upstream(state, tables).stream()
                .filter(input -> input.kind() == Address.Kind.DYNAMIC)
                .map(Address::id);
    }

    private CompletableFuture<DynamicTableStatus> describe(String table) {
        return messenger.ask(Address.dynamicTable(table), DynamicTableMessage.Describe::new);
    }

    /**
     * What VERIFY compares: the table's latest version and the consumed version of each input. The snapshot's
     * timestamp is the data timestamp.
     */
    public Snapshot readWithInputs(String table) {
        return Snapshot.gather(messenger, snapshot -> {
            Frontier frontier = snapshot.askWithFrontier(table);
            CatalogState state = services.catalog().current();
            snapshot.ask(
                    Lists.map(frontier.inputs().keySet(), input -> actorOf(state, input, table)),
                    input -> replyTo -> new ReadMessage.ReadVersion(
                            snapshot.hold(),
                            Objects.requireNonNull(frontier.inputs().get(input.id())),
                            replyTo));
            return frontier.dataTimestamp();
        });
    }

    /** The latest version with its frontier. Its files are not held. */
    public Held frontier(String table) {
        String hold = CatalogObject.newId();
        Address<DynamicTableMessage> actor = Address.dynamicTable(table);
        try {
            return messenger.call(actor, replyTo -> new DynamicTableMessage.ReadFrontier(hold, replyTo));
        } finally {
            messenger.send(actor, new ReadMessage.Release(hold));
        }
    }

    private static Address<ReadMessage> actorOf(CatalogState state, String input, String consumer) {
        return state.find(input)
                .flatMap(Address::ofTable)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "An input of " + state.nameOf(consumer)
                                + " has been dropped or replaced since its last refresh. Refresh it first."));
    }

    /** What each table reads today; nothing if its query does not compile. */
    public Map<String, List<GraphChange.Input>> inputs(Collection<String> tables) {
        CatalogState state = services.catalog().current();
        Map<String, List<GraphChange.Input>> inputs = new HashMap<>();
        tables.forEach(table -> inputs.put(table, GraphChanges.inputs(services, state, table)));
        return inputs;
    }

    /**
     * The latest refreshes that pass the filter, newest first, with any that is running. It has every refresh that was
     * acknowledged before the status was taken.
     *
     * @param since those that ended earlier are left out
     */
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
