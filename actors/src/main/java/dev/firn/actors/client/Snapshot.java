package dev.firn.actors.client;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.Held;
import dev.firn.persistence.version.Pin;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.PlanStamp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Versions of some tables, whose files stay in place until this is closed. */
public final class Snapshot implements AutoCloseable {
    private final Messenger messenger;
    private final String hold = CatalogObject.newId();
    private final Map<String, Version> versions = new LinkedHashMap<>();
    private final Map<Address<? super ReadMessage>, CompletableFuture<?>> redeliveries = new LinkedHashMap<>();
    private final Map<String, PlanStamp> stamps = new HashMap<>();
    private long timestamp;

    private Snapshot(Messenger messenger) {
        this.messenger = messenger;
    }

    /** Gathers a snapshot, and lets go of what it has if that fails. The function gives its timestamp. */
    static Snapshot gather(Messenger messenger, ToLongFunction<Snapshot> gathering) {
        Snapshot snapshot = new Snapshot(messenger);
        try {
            snapshot.timestamp = gathering.applyAsLong(snapshot);
            return snapshot;
        } catch (RuntimeException e) {
            snapshot.close();
            throw e;
        }
    }

    String hold() {
        return hold;
    }

    /** Asks the tables all at once, and keeps the versions that they name. */
    List<Held> ask(
            Collection<Address<ReadMessage>> tables,
            Function<Address<ReadMessage>, Messenger.Question<ReadMessage, Held>> question) {
        Map<Address<ReadMessage>, CompletableFuture<Held>> asked = new LinkedHashMap<>();
        for (Address<ReadMessage> table : tables) {
            CompletableFuture<Held> answer = messenger.ask(table, question.apply(table));
            asked.put(table, answer);
            replaceRedelivery(table, answer);
        }
        List<Held> answers = new ArrayList<>();
        asked.forEach((table, answer) -> answers.add(await(table, answer)));
        return answers;
    }

    /** Reads a dynamic table's latest version, and gives its frontier. */
    Frontier askWithFrontier(String table) {
        Address<DynamicTableMessage> actor = Address.dynamicTable(table);
        CompletableFuture<Held> answer =
                messenger.ask(actor, replyTo -> new DynamicTableMessage.ReadFrontier(hold, replyTo));
        replaceRedelivery(actor, answer);
        return Objects.requireNonNull(await(actor, answer).frontier());
    }

    private Held await(Address<? super ReadMessage> table, CompletableFuture<Held> answer) {
        Held held = Await.answer(answer);
        versions.put(table.id(), held.version());
        Optional.ofNullable(held.builtUnder()).ifPresent(stamp -> stamps.put(table.id(), stamp));
        replaceRedelivery(
                table,
                messenger.renew(
                        table, new ReadMessage.RenewHold(hold, held.version().pin())));
        return held;
    }

    private void replaceRedelivery(Address<? super ReadMessage> table, CompletableFuture<?> redelivery) {
        CompletableFuture<?> earlier = redeliveries.put(table, redelivery);
        if (earlier != null) {
            earlier.cancel(false);
        }
    }

    /** Keeps the versions and the changes after them, but no longer the files in which they lie today. */
    public synchronized void releaseFiles() {
        for (Address<? super ReadMessage> table : List.copyOf(redeliveries.keySet())) {
            Pin pin = Objects.requireNonNull(versions.get(table.id())).pin().withoutFiles();
            replaceRedelivery(table, messenger.renew(table, new ReadMessage.RenewHold(hold, pin)));
        }
    }

    /** The instant at which the base tables were read. */
    public long timestamp() {
        return timestamp;
    }

    /** The versions by table id. */
    public Map<String, Version> versions() {
        return Collections.unmodifiableMap(versions);
    }

    /** Whether this is a dynamic table whose version here was built for an earlier definition. */
    public boolean predates(CatalogObject table) {
        PlanStamp rows = stamps.get(table.id());
        return rows != null
                && table.definition() instanceof DynamicTableDefinition dynamic
                && PlanStamp.of(dynamic).filter(stamp -> stamp.outdates(rows)).isPresent();
    }

    @Override
    public synchronized void close() {
        redeliveries.forEach((table, redelivery) -> {
            redelivery.cancel(false);
            messenger.send(table, new ReadMessage.Release(hold));
        });
        redeliveries.clear();
    }
}
