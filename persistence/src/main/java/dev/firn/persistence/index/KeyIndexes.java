package dev.firn.persistence.index;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.vector.BeyondInline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's indexes: it builds one once scans have cost about as much, keeps it up to date while it is used, and drops it
 * when it is idle, damaged or in the way. None of that holds up a lookup, which scans instead.
 */
public final class KeyIndexes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KeyIndexes.class);

    /** Longer than a week, for the sake of weekly jobs. */
    private static final Duration IDLE = Duration.ofDays(8);

    /** For how long a wish that no scan renews is remembered, and a refusal in any case. */
    private static final Duration REMEMBERED = Duration.ofDays(1);

    /** Each holds a few files open. */
    private static final int MOST_BUILT = 256;

    /** These say nothing against building the index again. */
    private static final Set<ErrorCode> PASSING =
            Set.of(ErrorCode.CANCELLED, ErrorCode.UNAVAILABLE, ErrorCode.NOT_INITIALIZED);

    private static final int MOST_FOR_A_TABLE = 64;
    private static final long MOST_UNWRITTEN_BYTES = 512 << 10;

    @FunctionalInterface
    private interface Work {
        void run(IndexEntries entries) throws RocksDBException;
    }

    private final Indexing indexing;
    private final IndexSettings settings;
    private final IndexFeed feed;
    private final IndexFolder folder;

    /** Lookups read it without the lock. */
    private final Map<String, List<KeyIndex>> byTable = new ConcurrentHashMap<>();

    private boolean closed;

    public KeyIndexes(Indexing indexing, IndexFeed feed) {
        this.indexing = indexing;
        this.feed = feed;
        settings = indexing.settings();
        folder = new IndexFolder(indexing.folder(), settings);
        for (KeyIndex kept : folder.restore()) {
            add(kept);
            with(kept, entries -> {});
        }
    }

    public IndexSettings settings() {
        return settings;
    }

    IndexedTables tables() {
        return indexing.tables();
    }

    public List<IndexStatus> status() {
        return Lists.map(all(), KeyIndex::status);
    }

    private List<KeyIndex> all() {
        return Lists.flatMap(byTable.values(), indexes -> indexes);
    }

    List<KeyIndex> of(String table) {
        return byTable.getOrDefault(table, List.of());
    }

    private void add(KeyIndex index) {
        byTable.merge(index.shape.table(), List.of(index), Lists::concat);
    }

    /** Notes that a scan has read so many rows, of a part that has so many, for want of an index. */
    void want(IndexShape shape, long scanned, long rows) {
        due(shape, scanned, rows).ifPresent(index -> indexing.builds().accept(() -> build(index)));
    }

    /** Builds an index on the caller's thread, unless there is one already. */
    public void require(IndexShape shape, Cancellation cancellation) {
        if (of(shape.table()).stream()
                .noneMatch(index -> index.is(IndexStatus.State.READY) && index.shape.outdates(shape))) {
            due(shape, 0, 0).ifPresent(index -> build(index, cancellation));
        }
    }

    private synchronized Optional<KeyIndex> due(IndexShape shape, long scanned, long rows) {
        List<KeyIndex> alike = Lists.filter(of(shape.table()), index -> index.shape.hasKeyOf(shape));
        KeyIndex index =
                Lists.find(alike, other -> !other.is(IndexStatus.State.READY)).orElse(null);
        if (closed || (index == null && of(shape.table()).size() >= MOST_FOR_A_TABLE)) {
            return Optional.empty();
        }
        if (index == null) {
            // It will replace one with the same key, and so must serve that one's readers too.
            index = new KeyIndex(alike.isEmpty() ? shape : shape.covering(alike.get(0).shape), settings.grace());
            add(index);
        }
        index.scans.increment();
        if (!index.is(IndexStatus.State.WANTED)) {
            return Optional.empty();
        }
        index.shape = index.shape.covering(shape);
        index.usedAtNanos = System.nanoTime();
        index.scanned += scanned;
        if (index.scanned < rows * settings.scansBeforeBuild()) {
            return Optional.empty();
        }
        index.state = IndexStatus.State.BUILDING;
        return Optional.of(index);
    }

    private void build(KeyIndex index) {
        build(index, index.dropped);
    }

    private void build(KeyIndex index, Cancellation cancellation) {
        if (!open(index)) {
            return;
        }
        with(index, entries -> {
            indexing.tables()
                    .reading(
                            index.shape.table(),
                            version -> new IndexFiller(indexing, feed, index, entries).fill(version, rows -> {
                                cancellation.check();
                                with(index, same -> {});
                                makeRoom(index, rows);
                            }));
            // In one sorted run, a lookup reads one block.
            entries.compact(null, null);
            with(index, same -> {});
            makeRoom(index, index.rows.get());
        });
        finish(index);
    }

    private synchronized boolean open(KeyIndex index) {
        try {
            if (!index.dropped.isCancelled()) {
                index.entries = folder.create();
            }
        } catch (IOException | RocksDBException | UnsatisfiedLinkError e) {
            LOG.warn("Cannot make an index in {}", indexing.folder(), e);
            refuse(index, "It could not be written: " + e.getMessage());
        }
        return index.entries != null;
    }

    private synchronized void finish(KeyIndex index) {
        IndexEntries built = index.entries;
        if (built == null || index.coverage.last().position() == 0) {
            if (!index.is(IndexStatus.State.REFUSED)) {
                drop(index);
            }
            return;
        }
        try {
            index.entries = folder.reopen(built);
        } catch (IOException | RocksDBException e) {
            lost(index, e);
            return;
        }
        Lists.filter(
                        of(index.shape.table()),
                        other -> other.is(IndexStatus.State.READY) && index.shape.outdates(other.shape))
                .forEach(this::drop);
        index.usedAtNanos = System.nanoTime();
        index.state = IndexStatus.State.READY;
    }

    /** Has an index catch up, or be built afresh if it lacks most rows, or most of its entries are of rows that are gone. */
    void tend(KeyIndex index) {
        if (!index.tending.compareAndSet(false, true)) {
            return;
        }
        indexing.upkeep().accept(() -> {
            with(index, entries -> {
                List<byte[]> dead = index.coverage.purge();
                entries.remove(dead);
                index.rows.addAndGet(-dead.size());
                indexing.tables().reading(index.shape.table(), version -> catchUp(index, entries, version));
            });
            index.tending.set(false);
        });
    }

    private void catchUp(KeyIndex index, IndexEntries entries, Version version) {
        long position = index.coverage.last().position();
        List<Slice> live = feed.image(version).layout().live(index.shape.part());
        long kept = Lists.sum(Lists.filter(live, slice -> slice.first() < position), Slice::rows);
        if (index.rows.get() > 2 * kept + settings.localRows()) {
            if (kept == 0) {
                // The table was written afresh, and may be again before another index has paid for itself.
                drop(index);
                return;
            }
            want(index.shape, 0, 0);
        }
        if (Lists.sum(live, Slice::rows) > 2 * kept + settings.localRows() + settings.mostBehind()) {
            // A build is quicker for so many rows, minds the disk budget, and holds up no other index's upkeep.
            want(index.shape, 0, 0);
        } else {
            new IndexFiller(indexing, feed, index, entries).fill(version, rows -> {});
        }
    }

    /** Clears away the marks that purged entries have left between two keys, over which a lookup had to step. */
    void compact(KeyIndex index, byte[] from, byte[] to) {
        if (index.tending.compareAndSet(false, true)) {
            indexing.upkeep().accept(() -> {
                with(index, entries -> entries.compact(from, to));
                index.tending.set(false);
            });
        }
    }

    /** Works on an index's entries, if it still has them, and measures them afterwards. No failure passes on. */
    private void with(KeyIndex index, Work work) {
        IndexEntries entries = index.entries;
        if (entries == null || !entries.enter()) {
            return;
        }
        try {
            work.run(entries);
            index.bytes = entries.storedBytes();
        } catch (IndexFiller.Refusal refusal) {
            refuse(index, String.valueOf(refusal.getMessage()));
        } catch (BeyondInline | OutOfMemoryError e) {
            refuse(index, "Its rows are too long.");
        } catch (SqlException e) {
            if (e.code().causedByData() && index.is(IndexStatus.State.BUILDING)) {
                // The message could quote a row, and an index's status is shown to those who only monitor its table.
                refuse(index, "Its key cannot be computed for every row.");
            } else if (e.code().causedByData() || PASSING.contains(e.code())) {
                drop(index);
            } else {
                lost(index, e);
            }
        } catch (RocksDBException | RuntimeException e) {
            lost(index, e);
        } finally {
            entries.leave();
        }
    }

    /** A build that has failed would mostly fail again, so it is not tried again at once. */
    void lost(KeyIndex index, Exception cause) {
        if (index.dropped.isCancelled()) {
            return;
        }
        LOG.warn("An index of table {} failed, so lookups scan instead", index.shape.table(), cause);
        if (index.is(IndexStatus.State.BUILDING)) {
            refuse(index, "Its build failed, as the log describes.");
        } else {
            drop(index);
        }
    }

    /**
     * Drops the longest unused of those that have been idle since a build began, if that makes room for it. It will grow
     * with its rows, and then needs its size again to compact.
     */
    private synchronized void makeRoom(KeyIndex building, long rows) {
        double growth = Math.max(1, (double) rows / Math.max(1, building.rows.get()));
        long needed = (long) (building.bytes * (2 * growth - 1));
        if (!evict(needed, index -> !index.equals(building) && index.usedAtNanos - building.usedAtNanos < 0)) {
            throw new IndexFiller.Refusal(
                    "The indexes in use leave it no room. Raise firn.index.disk-mb, or free the disk.");
        }
    }

    /** Makes room for so many more bytes. False if the idle indexes do not take enough, and then none is dropped. */
    private synchronized boolean evict(long needed, Predicate<KeyIndex> idle) {
        List<KeyIndex> built = Lists.filter(all(), index -> index.entries != null);
        long taken = Lists.sum(built, index -> index.bytes);
        long over = built.isEmpty() ? 0 : taken + needed - Math.max(0, folder.budget(taken));
        Map<KeyIndex, Long> used = Maps.toMap(Lists.filter(built, idle), index -> index.usedAtNanos);
        List<KeyIndex> victims = new ArrayList<>();
        for (KeyIndex index : ImmutableList.sortedCopyOf(Comparator.comparing(used::get), used.keySet())) {
            if (over > 0 || built.size() - victims.size() > MOST_BUILT) {
                over -= index.bytes;
                victims.add(index);
            }
        }
        boolean fits = over <= 0 && built.size() - victims.size() <= MOST_BUILT;
        if (fits) {
            victims.forEach(this::drop);
        }
        return fits;
    }

    private synchronized void refuse(KeyIndex index, String reason) {
        discard(index);
        index.reason = reason;
        index.usedAtNanos = System.nanoTime();
        index.state = IndexStatus.State.REFUSED;
    }

    private static void discard(KeyIndex index) {
        index.dropped.cancel();
        Optional.ofNullable(index.entries).ifPresent(entries -> entries.close(false));
        index.entries = null;
        index.rows.set(0);
        index.bytes = 0;
    }

    synchronized void drop(KeyIndex index) {
        discard(index);
        byTable.computeIfPresent(index.shape.table(), (table, indexes) -> {
            List<KeyIndex> rest = Lists.minus(indexes, List.of(index));
            return rest.isEmpty() ? null : rest;
        });
    }

    public void drop(String table) {
        of(table).forEach(this::drop);
    }

    /** Drops the idle and those of dropped tables, and frees the write budget of those that have gone quiet. */
    public void dropExpired() {
        for (KeyIndex index : all()) {
            Duration patience = index.entries == null ? REMEMBERED : IDLE;
            if (System.nanoTime() - index.usedAtNanos > patience.toNanos()
                    || !indexing.tables().exists(index.shape.table())) {
                drop(index);
            } else if (index.is(IndexStatus.State.READY)) {
                indexing.upkeep()
                        .accept(() -> with(index, entries -> {
                            if (entries.unwrittenBytes() > MOST_UNWRITTEN_BYTES) {
                                entries.flush();
                            }
                        }));
            }
        }
        evict(0, index -> true);
    }

    /** Ends the builds under way, and starts no more. */
    public synchronized void stop() {
        closed = true;
        Lists.filter(all(), index -> !index.is(IndexStatus.State.READY)).forEach(this::drop);
    }

    /** No upkeep may be running. */
    @Override
    public synchronized void close() {
        stop();
        for (KeyIndex index : all()) {
            Optional.ofNullable(index.entries).ifPresent(entries -> folder.keep(index, entries));
        }
        byTable.clear();
        folder.close();
    }
}
