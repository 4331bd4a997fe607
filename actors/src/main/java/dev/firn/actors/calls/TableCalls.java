package dev.firn.actors.calls;

import com.google.common.collect.Maps;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.WriteLease;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Mark;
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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Reads, leases, commits and sequences. */
public final class TableCalls implements Tables {
    private static final int READ_ATTEMPTS = 5;

    private final Messenger post;
    private final HybridClock clock;
    private final Commits commits;
    private final WriteLeases leases;

    public TableCalls(Services services, HybridClock clock) {

        this.post = services.post();
        this.clock = clock;
        this.commits = new Commits(services, clock);
        this.leases = new WriteLeases(services);
    }

    @Override
    public Snapshot read(Collection<CatalogObject> tables) {
        return read(tables, false);
    }

    @Override
    public Snapshot readSealed(Collection<CatalogObject> tables) {
        return read(tables, true);
    }

    private Snapshot read(Collection<CatalogObject> tables, boolean sealed) {
        List<Address> actors = tables.stream()
                .map(table -> Address.of(table).orElseThrow())
                .distinct()
                .toList();
        for (int attempt = 1; ; attempt++) {
            try {
                return SnapshotRead.gather(post, reading -> gather(reading, actors, sealed));
            } catch (SqlException e) {
                if (e.code() != ErrorCode.CONFLICT || attempt == READ_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** One base table needs no seal. Several are read at now, and again if one of them has a later stamp. */
    private long gather(SnapshotRead reading, List<Address> tables, boolean sealed) {
        List<Address> base = Lists.filter(tables, table -> table.kind() == Address.Kind.TABLE);
        long now = clock.now();
        Long at = sealed || base.size() > 1 ? now : null;
        List<Held> answers = askAt(reading, tables, at);
        long latest = answers.stream().mapToLong(Held::lastStamp).reduce(now, Math::max);
        if (at != null && latest > now) {
            answers = askAt(reading, base, latest);
        }
        if (base.size() > 1 && answers.stream().anyMatch(Held::provisional)) {
            confirm(reading, base, latest);
        }
        return clock.observe(latest);
    }

    /** A transaction that one table has shown is decided, so all its tables show it when they are asked again. */
    private static void confirm(SnapshotRead reading, List<Address> tables, long instant) {
        Map<String, Long> first = Map.copyOf(Maps.transformValues(reading.versions(), Version::number));
        askAt(reading, tables, instant);
        if (!first.equals(Maps.transformValues(reading.versions(), Version::number))) {
            throw new SqlException(ErrorCode.CONFLICT, "The tables changed while they were read. Read them again.");
        }
    }

    private static List<Held> askAt(SnapshotRead reading, List<Address> tables, @Nullable Long at) {
        return reading.ask(tables, table -> replyTo -> new Read(reading.hold(), at, replyTo));
    }

    @Override
    public Snapshot readVersion(CatalogObject table, long number) {
        return SnapshotRead.gather(post, reading -> {
            reading.ask(
                    List.of(Address.of(table).orElseThrow()),
                    actor -> replyTo -> new ReadMessage.ReadVersion(reading.hold(), number, replyTo));
            return clock.now();
        });
    }

    @Override
    public CompletableFuture<?> watch(CatalogObject table, long version, long dataTimestamp) {
        String watcher = CatalogObject.newId();
        return post.<Done>waitFor(
                Address.of(table).orElseThrow(),
                replyTo -> new ReadMessage.Watch(watcher, version, dataTimestamp, replyTo));
    }

    @Override
    public Mark.Reached reached(String table, String producer) {
        return Await.answer(
                post.<Mark.Reached>ask(Address.table(table), replyTo -> new TableMessage.ReadMark(producer, replyTo)));
    }

    @Override
    public void adopt(Version version, long stamp) {
        Await.answer(
                post.<Done>ask(Address.table(version.table()), replyTo -> new Adopt(version, stamp, false, replyTo)));
    }

    @Override
    public void inherit(String clone, String note, String source, long instant) {
        Optional<String> last = Optional.of("");
        while (last.isPresent()) {
            String after = last.get();
            TableMessage.Marks page = Await.answer(post.<TableMessage.Marks>ask(
                    Address.table(source), replyTo -> new TableMessage.ReadMarks(instant, after, replyTo)));
            last = page.reached().keySet().stream().max(Comparator.naturalOrder());
            if (last.isPresent() || (after.isEmpty() && !note.isEmpty())) {
                Await.answer(
                        post.<Done>ask(Address.table(clone), replyTo -> new TableMessage.Inherit(note, page, replyTo)));
            }
        }
    }

    @Override
    public TableStatus status(String table) {
        return Await.answer(post.<TableStatus>ask(Address.table(table), TableMessage.Describe::new));
    }

    @Override
    public WriteLease lock(String table, List<String> held, Duration patience, CompletionStage<?> cancelled) {
        return leases.take(table, held, patience, cancelled);
    }

    @Override
    public long reserve(String table, long positions) {
        return Await.answer(post.<LongReply>ask(
                        Address.table(table), replyTo -> new TableMessage.Reserve(positions, replyTo)))
                .value();
    }

    @Override
    public long commit(Map<String, TableWrite> changes) {
        return commits.commit(changes);
    }

    @Override
    public long takeFromSequence(String sequence, long count) {
        String id = CatalogObject.newId();
        return Await.answer(post.<LongReply>ask(
                        Address.sequence(sequence), replyTo -> new TakeOrdinals(id, count, replyTo)))
                .value();
    }
}
