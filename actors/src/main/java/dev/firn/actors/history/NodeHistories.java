package dev.firn.actors.history;

import com.google.common.collect.ImmutableList;
import dev.firn.actors.entity.Histories;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.AppendHistory;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.HistoryLog;
import dev.firn.actors.time.Clock;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers a node's entries into batches for the logs' actors, and reads the logs from the journal. */
// The callbacks here only keep count of other futures, which are told apart by identity.
@SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
public final class NodeHistories implements Histories {
    private static final Logger LOG = LoggerFactory.getLogger(NodeHistories.class);
    private static final int MAX_UNCONFIRMED = 256;
    private static final int PAGE = 128;

    /** How far the clocks of two nodes are taken to differ at most. */
    private static final long SKEW = 60 * Ticks.SECOND;

    private static final class Gathered {
        final List<byte[]> entries = new ArrayList<>();
        int bytes;
    }

    private final Messenger messenger;
    private final Journal journal;
    private final Clock clock;
    private final Map<HistoryLog<?>, Gathered> gathered = new LinkedHashMap<>();
    private final Set<CompletableFuture<Done>> unconfirmed = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean due = new AtomicBoolean();

    public NodeHistories(Messenger messenger, Journal journal, Clock clock) {
        this.messenger = messenger;
        this.journal = journal;
        this.clock = clock;
    }

    @Override
    public <T> void add(HistoryLog<T> log, T entry) {
        byte[] bytes = Cbor.encode(Objects.requireNonNull(entry));
        if (bytes.length > HistoryLog.MAX_ENTRY_BYTES) {
            LOG.warn(
                    "An entry of {} bytes is too large for the history of {}, and is left out",
                    bytes.length,
                    log.name());
            return;
        }
        gather(log, bytes);
        if (!due.getAndSet(true)) {
            clock.at(clock.now() + Ticks.SECOND, () -> {
                due.set(false);
                flush();
            });
        }
    }

    private synchronized void gather(HistoryLog<?> log, byte[] entry) {
        Gathered batch = gathered.get(log);
        if (batch != null && batch.bytes + entry.length > HistoryLog.MAX_ENTRY_BYTES) {
            send(log, batch);
            gathered.remove(log);
        }
        batch = gathered.computeIfAbsent(log, key -> new Gathered());
        batch.entries.add(entry);
        batch.bytes += entry.length;
    }

    private void send(HistoryLog<?> log, Gathered batch) {
        if (unconfirmed.size() >= MAX_UNCONFIRMED) {
            LOG.warn("The history of {} is not being written, and loses {} entries", log.name(), batch.entries.size());
            return;
        }
        String id = CatalogObject.newId();
        CompletableFuture<Done> written = messenger.ask(
                Address.history(log.name()),
                replyTo -> new AppendHistory(id, log.format(), Clock.micros(log.retention()), batch.entries, replyTo));
        unconfirmed.add(written);
        written.whenComplete((done, failure) -> {
            if (failure != null && messenger.isClosed()) {
                // The batch stays unconfirmed, so that no flush reports as written what a stopping node never sent.
                return;
            }
            unconfirmed.remove(written);
            if (failure != null) {
                LOG.warn(
                        "The history of {} may have lost {} entries: {}",
                        log.name(),
                        batch.entries.size(),
                        Problems.of(failure).text());
            }
        });
    }

    @Override
    public synchronized CompletableFuture<Done> flush() {
        gathered.forEach(this::send);
        gathered.clear();
        return CompletableFuture.allOf(unconfirmed.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> new Done());
    }

    @Override
    public <T> List<T> read(HistoryLog<T> log, long since, Predicate<T> filter, int limit) {
        // If the latest entries cannot be written, the others can still be read.
        flush().exceptionally(unwritten -> new Done()).join();
        long oldest = Math.max(Math.max(0, since) - SKEW, clock.now() - Clock.micros(log.retention()));
        return HistoryActor.TYPE
                .eventsNewestFirst(journal, Address.history(log.name()), PAGE, PAGE)
                .map(HistoryActor.Batch.class::cast)
                .takeWhile(batch -> batch.at() >= oldest)
                .flatMap(batch -> entriesNewestFirst(log, batch))
                .filter(filter)
                .limit(limit)
                .toList();
    }

    private static <T> Stream<T> entriesNewestFirst(HistoryLog<T> log, HistoryActor.Batch batch) {
        if (batch.format() != log.format()) {
            throw JournalEntry.unknown(log.name() + "/" + batch.format());
        }
        return ImmutableList.copyOf(batch.entries()).reverse().stream().map(entry -> Cbor.decode(entry, log.type()));
    }
}
