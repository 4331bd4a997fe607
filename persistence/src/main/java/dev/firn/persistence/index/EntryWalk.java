package dev.firn.persistence.index;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.ImmutableLongArray;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;

/** Walks over stretches of an index's entries, and gathers the rows that a reader has. */
final class EntryWalk implements AutoCloseable {
    /** With more deleted entries in a row, that place is compacted. */
    private static final long MOST_SKIPPED = 4096;

    /** The rows found may take so much of the heap as bytes, and a few times that as vectors. */
    private static final long MOST_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 64);

    /**
     * What was found of one stretch.
     *
     * @param rows the place of each among all that were gathered
     * @param peers for each, how often the key had changed before it
     * @param whole false if its limit cut it short
     */
    record Found(ImmutableIntArray rows, ImmutableIntArray peers, boolean whole) {}

    /** What a row takes beside its values. */
    private static final long ROW_BYTES = 64;

    private final IndexSearch search;

    private final IndexEntries entries;

    private final KeyMatch match;
    private final long mostBytes;
    private final ReadOptions options = new ReadOptions().setMaxSkippableInternalKeys(MOST_SKIPPED);
    private final ByteSink values = new ByteSink();
    private final ImmutableLongArray.Builder positions = ImmutableLongArray.builder();

    /** Only ordered stretches can overlap. */
    private final Map<Long, Integer> places = new HashMap<>();

    private RocksIterator cursor;
    private byte[] key = new byte[256];
    private int keyLength;

    /** If the last walk went to its end, that end. No entry lies between it and the cursor. */
    private byte @Nullable [] passed;

    private byte[] value = new byte[256];
    private int rows;
    private long allowance;
    private long visited;

    /** It gives up after {@code allowance} entries, or once it has its part of the bytes that so many shares may take. */
    EntryWalk(IndexSearch search, IndexEntries entries, long allowance, int shares) {
        this.search = search;
        this.entries = entries;
        this.allowance = allowance;
        match = search.match();
        mostBytes = MOST_BYTES / shares;
        cursor = entries.iterator(options);
    }

    boolean gaveUp() {
        return visited > allowance;
    }

    long visited() {
        return visited;
    }

    long bytes() {
        return values.size();
    }

    Found walk(KeyMatch.Stretch stretch, long limit) throws RocksDBException {
        Found found = tryWalk(stretch, limit);
        try {
            if (!cursor.isValid()) {
                cursor.status();
            }
            return found;
        } catch (RocksDBException e) {
            if (e.getStatus() == null || e.getStatus().getCode() != Status.Code.Incomplete) {
                throw e;
            }
        }
        passed = null;
        cursor.close();
        cursor = entries.iterator(options.setMaxSkippableInternalKeys(0));
        found = tryWalk(stretch, limit);
        cursor.status();
        byte[] reached = cursor.isValid() ? cursor.key() : match.backward() ? stretch.from() : stretch.until();
        search.indexes()
                .compact(
                        search.index(),
                        match.backward() ? reached : stretch.from(),
                        match.backward() ? stretch.until() : reached);
        return found;
    }

    private Found tryWalk(KeyMatch.Stretch stretch, long limit) {
        KeyLookup.Unit unit = match.isOrdered() ? match.probes().unit() : null;
        ImmutableIntArray.Builder found = ImmutableIntArray.builder(unit == null ? 0 : 4);
        ImmutableIntArray.Builder peers = ImmutableIntArray.builder(unit == null ? 0 : 4);
        byte[] previous = {};
        int count = 0;
        int groups = 0;
        if (match.backward()) {
            cursor.seekForPrev(stretch.until());
        } else if (!isAtStartOf(stretch)) {
            cursor.seek(stretch.from());
        }
        passed = null;
        for (; isWithin(stretch) && ++visited <= allowance; step()) {
            long position = KeyBytes.position(key, keyLength);
            if (!isLive(position)) {
                continue;
            }
            if (unit == null) {
                gather(position);
                continue;
            }
            boolean ties = count > 0 && Arrays.equals(previous, 0, previous.length, key, 0, keyLength - Long.BYTES);
            if ((unit == KeyLookup.Unit.VALUES ? groups : count) >= limit && (unit == KeyLookup.Unit.ROWS || !ties)) {
                return new Found(found.build(), peers.build(), false);
            }
            if (!ties) {
                previous = Arrays.copyOf(key, keyLength - Long.BYTES);
                groups++;
            }
            count++;
            found.add(gather(position));
            peers.add(groups);
        }
        passed = Arrays.compareUnsigned(stretch.from(), stretch.until()) <= 0 ? stretch.until() : null;
        return new Found(found.build(), peers.build(), true);
    }

    /** Stretches come in order, and the next often starts where the last has left the cursor. That spares a seek. */
    private boolean isAtStartOf(KeyMatch.Stretch stretch) {
        byte[] from = stretch.from();
        return passed != null
                && cursor.isValid()
                && Arrays.compareUnsigned(passed, from) <= 0
                && Arrays.compareUnsigned(from, 0, from.length, key, 0, keyLength) <= 0;
    }

    private void step() {
        if (match.backward()) {
            cursor.prev();
        } else {
            cursor.next();
        }
    }

    private boolean isWithin(KeyMatch.Stretch stretch) {
        if (!cursor.isValid()) {
            return false;
        }
        keyLength = cursor.key(key);
        if (keyLength > key.length) {
            key = cursor.key();
        }
        byte[] end = match.backward() ? stretch.from() : stretch.until();
        return Arrays.compareUnsigned(key, 0, keyLength, end, 0, end.length) < 0 != match.backward();
    }

    private boolean isLive(long position) {
        IndexReader.Presence presence =
                position < search.reach() ? search.reader().presence(position) : IndexReader.Presence.LATER;
        if (presence == IndexReader.Presence.REMOVED) {
            search.index()
                    .coverage
                    .foundDead(position, key, keyLength, search.reader().standpoint());
        }
        return presence == IndexReader.Presence.LIVE;
    }

    /** Takes the row at the cursor unless it has been taken, and gives its place. */
    private int gather(long position) {
        Integer known = match.isOrdered() ? places.putIfAbsent(position, rows) : null;
        if (known != null) {
            return known;
        }
        int length = cursor.value(value);
        if (length > value.length) {
            value = cursor.value();
        }
        values.put(value, 0, length);
        positions.add(position);
        if (values.size() + ROW_BYTES * rows > mostBytes) {
            allowance = 0;
        }
        return rows++;
    }

    /** All that were gathered. */
    VectorTable rows() {
        List<IndexedField> fields = search.fields();
        Map<IndexedField, ColumnVector> vectors =
                RowBytes.read(values, rows, search.index().shape.covered(), fields);
        vectors.put(
                IndexedField.POSITION,
                new LongVector(SqlType.COUNT, positions.build().toArray(), null));
        return new VectorTable(Lists.map(fields, field -> Objects.requireNonNull(vectors.get(field))), rows);
    }

    @Override
    public void close() {
        cursor.close();
        options.close();
    }
}
