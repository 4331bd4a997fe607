package dev.firn.actors.calls;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.WriteLease;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Post;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Mark;
import dev.firn.actors.protocol.Number64;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.Held;
import dev.firn.actors.protocol.ReadMessage.Read;
import dev.firn.actors.protocol.TableChange;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.actors.protocol.TakeOrdinals;
import dev.firn.actors.time.Clock;
import dev.firn.actors.time.HybridClock;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Reads, leases, commits and sequences. */
public final class TableCalls implements Tables {
    private static final int READ_ATTEMPTS = 5;

    private final Services services;
    private final Post post;
    private final HybridClock clock;
    private final Commits commits;

    public TableCalls(Services services, HybridClock clock) {
        this.services = services;
        this.post = services.post();
        this.clock = clock;
        this.commits = new Commits(post, clock);
    }

    @Override
    public Snapshot read(Collection<CatalogObject> tables) {
        List<Address> actors = tables.stream()
                .map(table -> Address.of(table).orElseThrow())
                .distinct()
                .toList();
        for (int attempt = 1; ; attempt++) {
            try {
                return Reading.gather(post, reading -> gather(reading, actors));
            } catch (SqlException e) {
                if (e.code() != ErrorCode.CONFLICT || attempt == READ_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** One base table needs no seal. Several are read at now, and again if one of them has a later stamp. */
    private long gather(Reading reading, List<Address> tables) {
        List<Address> base = Lists.filter(tables, table -> table.kind() == Address.Kind.TABLE);
        long now = clock.now();
        Long at = base.size() > 1 ? now : null;
        long latest = reading.ask(tables, table -> replyTo -> new Read(reading.hold(), at, replyTo)).stream()
                .mapToLong(Held::lastStamp)
                .reduce(now, Math::max);
        if (at != null && latest > now) {
            reading.ask(base, table -> replyTo -> new Read(reading.hold(), latest, replyTo));
        }
        return clock.observe(latest);
    }

    @Override
    public Snapshot readVersion(CatalogObject table, long number) {
        return Reading.gather(post, reading -> {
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
    public TableStatus status(String table) {
        return Await.answer(post.<TableStatus>ask(Address.table(table), TableMessage.Describe::new));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The timer only ends the wait for the lease.
    public WriteLease lock(String table, Duration patience, CompletionStage<?> cancelled) {
        Address actor = Address.table(table);
        String holder = CatalogObject.newId();
        long asked = services.clock().now();
        CompletableFuture<TableMessage.Lease> granted =
                post.waitFor(actor, replyTo -> new TableMessage.Lock(holder, replyTo));
        // However impatient the caller, a free lease needs a moment to be granted.
        long wait = Math.max(Ticks.SECOND, Math.min(Clock.micros(patience), Long.MAX_VALUE / 4));
        var timeout = services.clock().at(asked + wait, () -> granted.completeExceptionally(timedOut(table, patience)));
        try {
            String token = Await.answer(granted, cancelled).token();
            return new Lease(actor, holder, token, post.renew(actor, new TableMessage.RenewLock(holder)));
        } catch (SqlException e) {
            post.send(actor, new TableMessage.Unlock(holder));
            throw e;
        } finally {
            timeout.cancel();
        }
    }

    private SqlException timedOut(String table, Duration patience) {
        return new SqlException(
                ErrorCode.LOCK_TIMEOUT,
                "Another statement or an open transaction has been changing "
                        + services.account().cached().nameOf(table) + " for over " + patience.toSeconds()
                        + " seconds. Commit or roll that back, then try again.");
    }

    @Override
    public long reserve(String table, long positions) {
        return Await.answer(post.<Number64>ask(
                        Address.table(table), replyTo -> new TableMessage.Reserve(positions, replyTo)))
                .value();
    }

    @Override
    public long commit(Map<String, TableChange> changes, long retryKey) {
        return commits.commit(changes, retryKey);
    }

    @Override
    public long takeFromSequence(String sequence, long count) {
        String id = CatalogObject.newId();
        return Await.answer(
                        post.<Number64>ask(Address.sequence(sequence), replyTo -> new TakeOrdinals(id, count, replyTo)))
                .value();
    }

    private final class Lease implements WriteLease {
        private final Address table;
        private final String holder;
        private final String token;
        private final CompletableFuture<?> renewal;

        Lease(Address table, String holder, String token, CompletableFuture<?> renewal) {
            this.table = table;
            this.holder = holder;
            this.token = token;
            this.renewal = renewal;
        }

        @Override
        public String token() {
            return token;
        }

        @Override
        public void close() {
            renewal.cancel(false);
            post.send(table, new TableMessage.Unlock(holder));
        }
    }
}
