package dev.firn.actors.client;

import com.google.common.collect.Maps;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Consumers;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetPage;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.Held;
import dev.firn.actors.protocol.ReadMessage.Read;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.actors.protocol.TakeOrdinals;
import dev.firn.actors.time.HybridClock;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Reads of stored tables, writes to base tables, and sequences. All are named by id. */
public final class Tables {
    private static final int READ_ATTEMPTS = 5;

    private final Messenger messenger;
    private final HybridClock clock;
    private final Commits commits;
    private final WriteLeases leases;

    public Tables(Services services, HybridClock clock) {

        this.messenger = services.messenger();
        this.clock = clock;
        this.commits = new Commits(services, clock);
        this.leases = new WriteLeases(services);
    }

    /**
     * Reads base tables at one timestamp, with every write acknowledged so far, and dynamic tables at their latest
     * versions. A dynamic table that was never loaded gives NOT_INITIALIZED. Time travel within the retention period
     * starts from these versions too.
     */
    public Snapshot read(Collection<CatalogObject> tables) {
        return read(tables, false);
    }

    /** The same, and no later commit is stamped at or before the snapshot's timestamp. */
    public Snapshot readSealed(Collection<CatalogObject> tables) {
        return read(tables, true);
    }

    private Snapshot read(Collection<CatalogObject> tables, boolean sealed) {
        List<Address<ReadMessage>> actors = tables.stream()
                .map(table -> Address.ofTable(table).orElseThrow())
                .distinct()
                .toList();
        for (int attempt = 1; ; attempt++) {
            try {
                return Snapshot.gather(messenger, snapshot -> gather(snapshot, actors, sealed));
            } catch (SqlException e) {
                if (e.code() != ErrorCode.CONFLICT || attempt == READ_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** One base table needs no seal. Several are read at now, and again if one of them has a later stamp. */
    private long gather(Snapshot snapshot, List<Address<ReadMessage>> tables, boolean sealed) {
        List<Address<ReadMessage>> base = Lists.filter(tables, table -> table.kind() == Address.Kind.TABLE);
        long now = clock.now();
        Long at = sealed || base.size() > 1 ? now : null;
        List<Held> answers = askAt(snapshot, tables, at);
        long latest = answers.stream().mapToLong(Held::lastStamp).reduce(now, Math::max);
        if (at != null && latest > now) {
            answers = askAt(snapshot, base, latest);
        }
        if (base.size() > 1 && answers.stream().anyMatch(Held::provisional)) {
            confirm(snapshot, base, latest);
        }
        return clock.observe(latest);
    }

    /**
     * A standby's seal can be lost, so this reads again and compares. A transaction that one table has shown is
     * decided, so all its tables show it the second time.
     */
    private static void confirm(Snapshot snapshot, List<Address<ReadMessage>> tables, long instant) {
        Map<String, Long> first = Map.copyOf(Maps.transformValues(snapshot.versions(), Version::number));
        askAt(snapshot, tables, instant);
        if (!first.equals(Maps.transformValues(snapshot.versions(), Version::number))) {
            throw new SqlException(ErrorCode.CONFLICT, "The tables changed while they were read. Read them again.");
        }
    }

    private static List<Held> askAt(Snapshot snapshot, List<Address<ReadMessage>> tables, @Nullable Long at) {
        return snapshot.ask(tables, table -> replyTo -> new Read(snapshot.hold(), at, replyTo));
    }

    /**
     * Holds a version of a table of either kind, and all later ones, or fails with HISTORY_EXPIRED. The number may be
     * too high: see {@link Version#latest}.
     */
    public Snapshot readVersion(CatalogObject table, long number) {
        return Snapshot.gather(messenger, snapshot -> {
            snapshot.ask(
                    List.of(Address.ofTable(table).orElseThrow()),
                    actor -> replyTo -> new ReadMessage.ReadVersion(snapshot.hold(), number, replyTo));
            return clock.now();
        });
    }

    /** Completes once the table has that version or that data timestamp. It does not block; complete it to give up. */
    public CompletableFuture<?> watch(CatalogObject table, long version, long dataTimestamp) {
        String watcher = CatalogObject.newId();
        return messenger.<ReadMessage, Done>waitFor(
                Address.ofTable(table).orElseThrow(),
                replyTo -> new ReadMessage.Watch(watcher, version, dataTimestamp, replyTo));
    }

    /** An offset of a base table or a stream, with every commit acknowledged so far. */
    public Offset offset(String table, String name) {
        return messenger.call(Address.table(table), replyTo -> new TableMessage.ReadOffset(name, replyTo));
    }

    /** The offsets that a base table had at a sealed instant, by name. Some may be {@link Offset#isUncertain}. */
    public Map<String, Offset> offsetsAt(String table, long instant) {
        NavigableMap<String, Offset> offsets = new TreeMap<>();
        OffsetPage page;
        do {
            String after = offsets.isEmpty() ? "" : offsets.lastKey();
            page = messenger.call(
                    Address.table(table), replyTo -> new TableMessage.ReadOffsets(instant, after, replyTo));
            offsets.putAll(page.offsets());
        } while (!page.offsets().isEmpty());
        return offsets;
    }

    /** Gives the draft of a base table its first version, which is a clone's. */
    public void adopt(Version version, long stamp) {
        messenger.<TableMessage, Done>call(
                Address.table(version.table()), replyTo -> new Adopt(version, stamp, false, replyTo));
    }

    public Consumers consumers(String table) {
        return messenger.call(Address.table(table), TableMessage.ReadConsumers::new);
    }

    /** Gives the draft of a base table the versions and the consumers of the one that it is to replace. */
    public void succeed(Version version, long stamp, Consumers consumers) {
        messenger.<TableMessage, Done>call(
                Address.table(version.table()),
                replyTo -> new TableMessage.Succeed(version, stamp, consumers, replyTo));
    }

    /** Puts an empty state in place of a locked base table's damaged one, or fails with CONFLICT if a write came first. */
    public void restart(Version empty) {
        messenger.<TableMessage, Done>call(
                Address.table(empty.table()), replyTo -> new TableMessage.Restart(empty, replyTo));
    }

    /** Gives the draft of a clone its first offsets. */
    public void inherit(String clone, Map<String, Offset> offsets) {
        Iterator<Map.Entry<String, Offset>> remaining = offsets.entrySet().iterator();
        while (remaining.hasNext()) {
            OffsetPage page = OffsetPage.take(remaining);
            messenger.<TableMessage, Done>call(
                    Address.table(clone), replyTo -> new TableMessage.Inherit(page, replyTo));
        }
    }

    /** A base table's size. */
    public TableStatus status(String table) {
        return messenger.call(Address.table(table), TableMessage.Describe::new);
    }

    /**
     * Waits for the write lease, or fails with LOCK_TIMEOUT. Take it before reading the rows to change.
     *
     * @param held the tables whose leases the caller keeps while it waits. A wait that closes a cycle gives CONFLICT
     */
    public WriteLease lock(String table, List<String> held, Duration timeout, CompletionStage<?> cancelled) {
        return leases.take(table, held, timeout, cancelled);
    }

    /**
     * Commits changes to any number of base tables atomically and durably. A lost lease or an unexpected offset gives
     * CONFLICT.
     *
     * @return the commit stamp
     */
    public long commit(Map<String, TableWrite> changes) {
        return commits.commit(changes);
    }

    /**
     * Takes ordinals of a sequence, which is a catalog object or a draft; the one behind AUTOINCREMENT has its table as
     * parent. They count from 0 and are never given twice. A value is start + ordinal * increment.
     *
     * @return the first of {@code count} consecutive ordinals
     */
    public long takeFromSequence(String sequence, long count) {
        String id = CatalogObject.newId();
        return messenger.callForLong(Address.sequence(sequence), replyTo -> new TakeOrdinals(id, count, replyTo));
    }
}
