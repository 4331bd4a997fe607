package dev.firn.actors.calls;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.Held;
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
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** A snapshot being gathered, and then held: one hold, of one name, on each of its tables. */
final class SnapshotRead implements Snapshot {
    private final Messenger post;
    private final String hold = CatalogObject.newId();
    private final Map<String, Version> versions = new LinkedHashMap<>();
    private final Map<Address, CompletableFuture<?>> errands = new LinkedHashMap<>();
    private final Map<String, PlanStamp> stamps = new HashMap<>();
    private long timestamp;

    private SnapshotRead(Messenger post) {
        this.post = post;
    }

    /** Gathers a snapshot, and lets go of what it has if that fails. The function gives its timestamp. */
    static Snapshot gather(Messenger post, ToLongFunction<SnapshotRead> gathering) {
        SnapshotRead reading = new SnapshotRead(post);
        try {
            reading.timestamp = gathering.applyAsLong(reading);
            return reading;
        } catch (RuntimeException e) {
            reading.close();
            throw e;
        }
    }

    String hold() {
        return hold;
    }

    /** Asks the tables all at once, and keeps the versions that they name. */
    List<Held> ask(Collection<Address> tables, Function<Address, Messenger.Question<Held>> question) {
        Map<Address, CompletableFuture<Held>> asked = new LinkedHashMap<>();
        for (Address table : tables) {
            CompletableFuture<Held> answer = post.ask(table, question.apply(table));
            asked.put(table, answer);
            replaceErrand(table, answer);
        }
        List<Held> answers = new ArrayList<>();
        asked.forEach((table, answer) -> {
            Held held = Await.answer(answer);
            answers.add(held);
            versions.put(table.id(), held.version());
            Optional.ofNullable(held.builtUnder()).ifPresent(stamp -> stamps.put(table.id(), stamp));
            replaceErrand(table, post.renew(table, new ReadMessage.Keep(hold, held.keepFrom())));
        });
        return answers;
    }

    private void replaceErrand(Address table, CompletableFuture<?> errand) {
        CompletableFuture<?> earlier = errands.put(table, errand);
        if (earlier != null) {
            earlier.cancel(false);
        }
    }

    @Override
    public long timestamp() {
        return timestamp;
    }

    @Override
    public Map<String, Version> versions() {
        return Collections.unmodifiableMap(versions);
    }

    @Override
    public boolean predates(CatalogObject table) {
        PlanStamp rows = stamps.get(table.id());
        return rows != null
                && table.definition() instanceof DynamicTableDefinition dynamic
                && PlanStamp.of(dynamic).filter(stamp -> stamp.outdates(rows)).isPresent();
    }

    @Override
    public synchronized void close() {
        errands.forEach((table, errand) -> {
            errand.cancel(false);
            post.send(table, new ReadMessage.Release(hold));
        });
        errands.clear();
    }
}
