package dev.firn.persistence.index;

import com.google.common.collect.Maps;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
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
                            version -> new IndexFiller(indexing, feed, index, entries).fill(version, () -> {
                                cancellation.check();
                                with(index, same -> {});
                                makeRoom(index);
                            }));
            entries.filled();
            with(index, same -> {});
            makeRoom(index);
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
        if (index.entries == null || index.coverage.last().position() == 0) {
            if (!index.is(IndexStatus.State.REFUSED)) {
                drop(index);
            }
            return;
        }
        Lists.filter(
                        of(index.shape.table()),
                        other -> other.is(IndexStatus.State.READY) && index.shape.outdates(other.shape))
                .forEach(this::drop);
        index.usedAtNanos = System.nanoTime();
        index.state = IndexStatus.State.READY;
    }

    /** Has an index catch up, or be built afresh if most of its entries are of rows that are gone. */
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
        boolean wasteful = index.rows.get() > 2 * kept + settings.localRows();
        if (wasteful) {
            want(index.shape, 0, 0);
        }
        if (!wasteful || kept > 0) {
            new IndexFiller(indexing, feed, index, entries).fill(version, () -> {});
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
        } catch (SqlException e) {
            if (e.code().causedByData() && index.is(IndexStatus.State.BUILDING)) {
                // The message could quote a row, and an index's status is shown to those who only monitor its table.
                refuse(index, "Its key cannot be computed for every row.");
            } else {
                LOG.debug("An index of table {} is dropped", index.shape.table(), e);
                drop(index);
            }
        } catch (RocksDBException | RuntimeException e) {
            lost(index, e);
        } finally {
            entries.leave();
        }
    }

    void lost(KeyIndex index, Exception cause) {
        if (!index.dropped.isCancelled()) {
            LOG.warn("An index of table {} failed, and is built again when it is needed", index.shape.table(), cause);
        }
        drop(index);
    }

    /** Drops the longest unused. A build needs its own size again to compact, and displaces none that was used since it began. */
    private synchronized void makeRoom(@Nullable KeyIndex building) {
        List<KeyIndex> built = new ArrayList<>(Lists.filter(all(), index -> index.entries != null));
        long taken = Lists.sum(built, index -> index.bytes);
        long over = built.isEmpty() ? 0 : taken + (building == null ? 0 : building.bytes) - folder.budget(taken);
        Map<KeyIndex, Long> used = Maps.toMap(built, index -> index.usedAtNanos);
        built.sort(Comparator.comparing(used::get));
        for (int left = built.size(); (over > 0 || left > MOST_BUILT) && left > 0; left--) {
            KeyIndex index = built.get(built.size() - left);
            over -= index.bytes;
            if (index.equals(building)) {
                throw new IndexFiller.Refusal(
                        "The indexes in use leave it no room. Raise firn.index.disk-mb, or free the disk.");
            }
            drop(index);
        }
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
        makeRoom(null);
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
